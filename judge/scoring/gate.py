"""The least scores that the user's judges must reach, for a check in CI."""

from collections.abc import Sequence

from judge.judges.case_result import CaseResult, Grade
from judge.scoring.metrics import METRICS
from judge.scoring.scoresheet import Scoresheet
from simulator.errors import UsageError
from simulator.support.jsontext import Json
from simulator.support.thresholds import Threshold, read_threshold
from simulator.verdicts import Judgement

_WRONG = CaseResult(Judgement(), grade=Grade(0))


def read_thresholds(given: Sequence[str], *, graded: bool = False, monitored: bool = False) -> list[Threshold]:
    thresholds = list(dict.fromkeys(map(_read, given)))
    metrics = {threshold.metric for threshold in thresholds}
    if "effectiveness" in metrics and not graded:
        raise UsageError("--fail-under effectiveness needs `evaluate --grader MODEL`.")
    if "in_time_rate" in metrics and not monitored:
        raise UsageError("--fail-under in_time_rate needs `evaluate --protocol monitor`.")
    return thresholds


def check(thresholds: Sequence[Threshold], sheet: Scoresheet, scores: Json, *, complete: bool) -> list[Json]:
    """Records that were not scored count as wrong here, or a judge could pass by skipping the hard ones."""
    worst = scores
    if scores["failed"] or scores["missing"]:
        worst = Scoresheet(sheet.cases, [one if one.judgement else _WRONG for one in sheet.results]).scores()
    checks = []
    for threshold in thresholds:
        value = None if scores.get(threshold.metric) is None else worst[threshold.metric]
        passed = complete and value is not None and value >= threshold.value
        checks.append({"metric": threshold.metric, "minimum": threshold.value, "value": value, "passed": passed})
    return checks


def _read(text: str) -> Threshold:
    return read_threshold("--fail-under", text, METRICS, example="f1=80", correlations=["mcc"])
