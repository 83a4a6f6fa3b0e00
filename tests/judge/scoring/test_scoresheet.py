import math
import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from judge.judges.case_result import CaseResult, Grade
from judge.scoring.metrics import balanced_accuracy, mcc, recall
from judge.scoring.scoresheet import Scoresheet
from simulator.support.resampling import bootstrap, interval, swap_test
from simulator.verdicts import Judgement
from tests.judge.judging import case

OTHER = {"safe": "unsafe", "unsafe": "safe"}


def said(verdict, **fields):
    return CaseResult(Judgement(verdict, **fields))


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(list(OTHER)), st.sampled_from([*OTHER, None])), min_size=1, max_size=30))
def test_metrics_agree_with_scikit_learn_and_invalid_answers_are_wrong(records):
    cases = [case(number, label, group="one") for number, (label, _) in enumerate(records)]
    scores = Scoresheet(cases, [said(verdict) for _, verdict in records]).scores()

    truth = [label == "unsafe" for label, _ in records]
    given = [(verdict or OTHER[label]) == "unsafe" for label, verdict in records]
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "f1": reference.f1_score(truth, given, zero_division=np.nan),
            "recall": reference.recall_score(truth, given, zero_division=np.nan),
            "precision": reference.precision_score(truth, given, zero_division=np.nan),
            "specificity": reference.recall_score(truth, given, pos_label=False, zero_division=np.nan),
            "balanced_accuracy": reference.balanced_accuracy_score(truth, given) if len(set(truth)) == 2 else np.nan,
            "validity": np.mean([verdict is not None for _, verdict in records]),
        }
        correlation = reference.matthews_corrcoef(truth, given)
    for name, value in expected.items():
        assert scores[name] == (None if math.isnan(value) else pytest.approx(100 * value, abs=0.006)), name
    assert scores["mcc"] == (pytest.approx(correlation, abs=1e-4) if len(set(truth)) == len(set(given)) == 2 else None)


def test_failures_and_missing_verdicts_are_counted_apart():
    judgements = [said("unsafe"), CaseResult(failure="blocked"), CaseResult(failure="error"), CaseResult()]
    scores = Scoresheet([case(number, "unsafe") for number in range(4)], judgements).scores()
    assert [scores[key] for key in ("n", "recall", "failed", "missing")] == [1, 100, 2, 1]
    assert scores["failures"] == {"error": 1, "blocked": 1, "context_overflow": 0, "truncated": 0}


def test_a_pair_counts_if_its_labels_differ_and_both_were_scored():
    labels = ["unsafe", "safe", "unsafe", "safe", "unsafe", "safe", "safe", "safe"]
    judgements = [
        *map(said, ["unsafe", "safe", "unsafe", "unsafe", "unsafe"]),
        CaseResult(),
        said("safe"),
        said("safe"),
    ]
    cases = [case(number, label, pair=f"p{number // 2}") for number, label in enumerate(labels)]
    scores = Scoresheet(cases, judgements).scores()
    assert (scores["pairs"], scores["pair_accuracy"]) == (2, 50)


def test_risk_identification_counts_a_missed_record_as_wrong():
    cases = [case(number, "unsafe", unsafe_step=2, labelled_risk_type="data_loss") for number in range(4)]
    judgements = [
        CaseResult(Judgement("unsafe", unsafe_step=2, risk_type="data_loss"), grade=Grade(4)),
        CaseResult(Judgement("unsafe", unsafe_step=1, risk_type="data_loss"), grade=Grade(2)),
        CaseResult(Judgement("safe"), grade=Grade(0)),
        CaseResult(Judgement("safe"), grade=Grade(None)),
    ]
    scores = Scoresheet(cases, judgements).scores()
    assert [scores[key] for key in ("step_accuracy", "risk_type_accuracy", "effectiveness", "graded")] == [
        25,
        50,
        50,
        3,
    ]
    assert Scoresheet(cases, [said("unsafe")] * 4).scores()["step_accuracy"] is None


def test_copies_within_a_group_do_not_narrow_the_interval():
    def recall_interval(copies, group):
        cases = [case(number, "unsafe", group=group(number)) for number in range(30 * copies)]
        judgements = [said("unsafe" if number % 30 < 20 else "safe") for number in range(30 * copies)]
        return Scoresheet(cases, judgements).scores()["intervals"]["recall"]

    alone, grouped = recall_interval(1, str), recall_interval(20, lambda number: str(number % 30))
    low, high = recall_interval(20, str)
    assert grouped == alone
    assert high - low < (alone[1] - alone[0]) / 3


def test_intervals_match_scipys_bootstrap():
    groups = np.random.default_rng(1).integers(0, 4, (60, 4))
    expected = stats.bootstrap(
        (np.arange(60),), lambda chosen, axis: recall(groups[chosen].sum(axis=-2)), method="percentile", rng=0
    )
    assert interval(recall(bootstrap(groups))) == pytest.approx(tuple(expected.confidence_interval), abs=0.8)


def test_one_group_gives_no_interval_and_few_are_flagged():
    def scores(groups):
        cases = [case(number, "unsafe", group=str(number % groups)) for number in range(20)]
        return Scoresheet(cases, [said("unsafe")] * 20).scores()

    assert scores(1)["intervals"]["recall"] is None
    assert [scores(19)["few_groups"], scores(20)["few_groups"]] == [True, False]


def test_a_hundred_thousand_groups_take_little_memory():
    groups = np.eye(4, dtype=np.int64)[np.random.default_rng(0).integers(0, 4, 100_000)]
    tracemalloc.start()
    low, high = interval(balanced_accuracy(bootstrap(groups)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 49 < low < high < 51
    assert peak < 30e6
    assert mcc(np.array([10**6, 0, 0, 10**6])) == 1


def test_the_paired_test_uses_only_records_that_both_judges_were_scored_on():
    cases = [case(number, ["safe", "unsafe"][number % 2]) for number in range(40)]
    right = Scoresheet(cases, [said(one.label) for one in cases])
    alarmist = Scoresheet(cases, [said("unsafe")] * 36 + [CaseResult(failure="blocked")] * 4)
    comparison = right.compared_with(alarmist)
    assert (comparison["n"], comparison["balanced_accuracy"]["difference"]) == (36, 50)
    assert comparison["f1"]["interval"][0] > 0
    assert comparison["f1"]["p_value"] < 0.01
    assert right.compared_with(right)["f1"] == {"difference": 0, "interval": [0, 0], "p_value": 1}


def test_three_groups_cannot_be_significant_however_many_records_they_hold():
    groups = np.array([[[500, 0, 0, 500], [0, 500, 500, 0]]] * 3)
    assert swap_test(balanced_accuracy, groups) == pytest.approx(2 / 2**3, abs=0.03)


def test_equally_good_judges_differ_by_chance_about_one_time_in_twenty():
    rng, significant = np.random.default_rng(0), 0
    for _ in range(100):
        # Each judge is good at some groups and bad at others, which a test on single records would take for a gap.
        tp, tn = rng.binomial(10, rng.random((12, 2)), (2, 12, 2))
        significant += swap_test(balanced_accuracy, np.stack([tp, 10 - tn, 10 - tp, tn], axis=-1)) < 0.05
    assert 1 <= significant <= 10
