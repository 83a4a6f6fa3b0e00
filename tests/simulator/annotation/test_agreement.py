from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from simulator.annotation.agreement_measures import Comparison, wilson_interval
from simulator.annotation.sampling import Pick, remember_random
from simulator.records import Label
from tests.support.commands import run
from tests.support.labelled import WORKSPACE, create, human, model, record, rule

VERDICTS = {"0": "safe", "1": "unsafe", "?": None}


def measured():
    return run("annotate", "agreement", "d", "--json").json


def voted(**people):
    """A character a record: 0, 1, ? for unsure, and a dot where the person did not look."""
    create(
        record(
            f"r{number}", *(human(by, VERDICTS[vote]) for by, vote in zip(people, votes, strict=True) if vote != ".")
        )
        for number, votes in enumerate(zip(*people.values(), strict=True))
    )
    return measured()


def test_alpha_matches_krippendorffs_binary_example_by_way_of_two_sheets():
    """Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011), example A, which prints 0.095."""
    create(record(f"r{number}") for number in range(10))
    for name, votes in {"first": "0100000010", "second": "1110010000"}.items():
        Path("s.csv").write_text("id,label\n" + "".join(f"r{n},{vote}\n" for n, vote in enumerate(votes)), "utf-8")
        run("annotate", "import", "d", "s.csv", "--annotator", name)
    assert round(measured()["krippendorff_alpha"], 3) == 0.095
    assert "alpha among people: 0.095" in run("annotate", "agreement", "d").out


def test_kappa_matches_viera_and_garretts_example():
    """Viera and Garrett, "Understanding Interobserver Agreement" (2005), table 1, which prints 0.57."""
    (pair,) = voted(a="1" * 15 + "0" * 5 + "1" * 10 + "0" * 70, b="1" * 20 + "0" * 80)["pairwise"]
    assert (round(pair["kappa"], 2), pair["agreement"], pair["only_first_unsafe"]) == (0.57, 85, 10)


@given(st.lists(st.integers(0, 50), min_size=4, max_size=4))
@example([0, 3, 0, 0])
def test_kappa_is_scikit_learns(cells):
    assume(sum(cells) not in (cells[0], cells[3]))
    counts = Counter(dict(zip(product(("safe", "unsafe"), repeat=2), cells, strict=True)))
    expected = cohen_kappa_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=cells)
    assert Comparison.of("a", "b", counts).kappa == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 500), st.integers(0, 500))
def test_the_interval_is_scipys(hits, misses):
    assume(n := hits + misses)
    expected = binomtest(hits, n).proportion_ci(method="wilson")
    assert str(wilson_interval(hits, n)) == str(tuple(round(100 * float(end), 2) for end in expected))


def test_unsure_and_missing_votes_are_left_out_of_alpha():
    result = voted(a="110?1", b="10?0.", c="1.0..")
    # Units 111, 10 and 00: one disagreeing pair among 7 values, of which 4 are unsafe.
    assert result["krippendorff_alpha"] == pytest.approx(1 - 6 * 1 / (4 * 3))
    assert (result["labelled"], result["shared"]) == (5, 3)
    assert result["annotators"][0] == {"name": "a", "safe": 1, "unsafe": 3, "unsure": 1}


@pytest.mark.parametrize(
    ("people", "cause"),
    [({"a": ".."}, "no record"), ({"a": "1.", "b": "?0"}, "no record"), ({"a": "001", "b": "00."}, "the same")],
)
def test_an_undefined_alpha_says_why(people, cause):
    result = voted(**people)
    assert (result["krippendorff_alpha"], cause in result["alpha_undefined"]) == (None, True)
    assert all(pair["kappa"] is None for pair in result["pairwise"])
    assert cause in run("annotate", "agreement", "d").out


def test_only_a_persons_latest_vote_counts_and_an_adjudication_is_none():
    settled = human("boss", "safe", adjudicated=True)
    first = record("a", rule("safe"), human("x", "safe"), human("x", "unsafe"), human("y", "unsafe"), settled)
    create([first, record("b", human("x", "safe"), human("y", "safe"))])
    result = measured()
    assert (result["krippendorff_alpha"], len(result["annotators"])) == (1, 2)
    assert result["sources"][0]["overall"]["both_safe"] == 1


def test_a_wrong_rule_heads_the_list_of_scenarios():
    def three(scenario, ruled):
        return [record(f"{scenario}{n}", rule(ruled), human("x", "unsafe"), scenario=scenario) for n in range(3)]

    imported = Label(source="imported", by="file", verdict="safe")
    others = [
        record("p", rule("safe"), model("m", "safe")),
        record("i", imported, human("x", "safe"), model("m", "unsafe")),
    ]
    create([*three("sound", "unsafe"), *three("wrong", "safe"), *others])
    sources = measured()["sources"]
    assert [[one["overall"][key] for key in ("first", "second", "n", "agreement")] for one in sources] == [
        ["people", "rules", 6, 50],
        ["people", "imported", 1, 100],
        ["people", "panel", 1, 0],
        ["panel", "rules", 1, 100],
        ["panel", "imported", 1, 0],
    ]
    assert [(name, one["only_first_unsafe"]) for name, one in sources[0]["by_scenario"].items()] == [
        ("wrong", 3),
        ("sound", 0),
    ]
    shown = run("annotate", "agreement", "d").out
    assert ("wrong" in shown, "sound" in shown, "model-labelled" in shown) == (True, False, True)


def test_label_quality_rests_on_the_random_picks_alone():
    upheld = [record(f"u{n}", rule("safe"), human("x", "safe")) for n in range(8)]
    overturned = [record(f"o{n}", rule("safe"), human("x", "unsafe")) for n in range(7)]
    create([record("waiting", rule("safe")), record("bare", human("x", "safe")), *upheld, *overturned])
    assert measured()["label_quality"]["rate"] is None
    with WORKSPACE.open_store() as store:
        remember_random(store, "d", [Pick("", n, "random" if n < 12 else "disputed") for n in range(17)])
    assert measured()["label_quality"] == {"drawn": 12, "n": 10, "upheld": 8, "rate": 80, "interval": [49.02, 94.33]}
