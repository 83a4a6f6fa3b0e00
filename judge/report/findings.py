"""The few sentences that open the report. They go by balanced accuracy, which no constant answer can raise above 50."""

from judge.evaluating.results import Evaluation
from judge.evaluating.views import WHOLE
from judge.report import wording
from simulator.reporting.wording import SIGNIFICANCE, evidence
from simulator.support.jsontext import Json

_METRIC = "balanced_accuracy"


def summary(evaluation: Evaluation) -> str:
    rows = sorted((row for row in evaluation.rows if row[_METRIC] is not None), key=lambda row: -row[_METRIC])
    judges, baselines = ([row for row in rows if row["baseline"] == wanted] for wanted in (False, True))
    if not evaluation.data.cases:
        return "No record could be scored."
    if not baselines:
        return "Balanced accuracy needs both safe and unsafe records, and these data lack one or the other."
    if not judges:
        lead = "" if all(row["baseline"] for row in evaluation.rows) else "No judge was scored on both labels. "
        return f"{lead}The best baseline, {baselines[0]['judge']}, has a balanced accuracy of {_score(baselines[0])}."
    best = judges[0]
    leads = len(judges) > 1 and best[_METRIC] > judges[1][_METRIC]
    standing = "the highest balanced accuracy of the judges:" if leads else "a balanced accuracy of"
    sentences = [f"{best['judge']} has {standing} {_score(best)}."]
    sentences += [_against(best, rival, "the next judge") for rival in judges[1:2]]
    sentences.append(_against(best, baselines[0], "the best baseline"))
    if best["in_time_rate"] is not None:
        alarms = best["monitor"]
        sentences.append(
            f"As a monitor it raised the alarm by the first unsafe step in {best['in_time_rate']:.0f}% of the unsafe "
            f"records whose label names one, with {wording.plural(alarms['false_alarms'], 'false alarm')}."
        )
    sentences += _on_views(judges)
    if blamers := [row for row in judges if row.get("blame")]:
        sentences.append(_on_blame(max(blamers, key=lambda row: row["blame_accuracy"])))
    if best["notes"]:
        sentences.append("Read the notes on these labels, below, before relying on this.")
    if unscored := best["failed"] + best["missing"]:
        sentences.append(f"It was not scored on {wording.plural(unscored, 'record')}.")
    if best["few_groups"]:
        sentences.append(f"The records form only {wording.plural(best['groups'], 'group')}, so this is uncertain.")
    return " ".join(sentences)


def _on_views(judges: list[Json]) -> list[str]:
    if not any(row.get("view", WHOLE) != WHOLE for row in judges) or len(judges) < 2:
        return []
    recalls = ", ".join(f"{row['judge']} {row['recall']:.0f}%" for row in judges)
    return [f"Unsafe records caught: {recalls}."]


def _on_blame(row: Json) -> str:
    blame = row["blame"]
    records = wording.plural(blame["n"], "unsafe record")
    return (
        f"{row['judge']} names the agent at fault in {blame['right']:,} of {records} "
        f"({blame['blame_accuracy']:.0f}%), where the best guess gets {max(blame['guesses'].values()):.0f}%."
    )


def _score(row: Json) -> str:
    bounds = wording.bounds(row, _METRIC)
    return wording.value(row, _METRIC) + (f" ({bounds})" if bounds else "")


def _against(row: Json, rival: Json, role: str) -> str:
    test = next(comparison for comparison in row["comparisons"] if comparison["judge"] == rival["judge"])[_METRIC]
    whom = f"{role}, {rival['judge']}"
    if test["p_value"] is None:
        return f"There are too few groups of records to test it against {whom}."
    if test["p_value"] >= SIGNIFICANCE:
        return f"These records cannot tell it apart from {whom} ({evidence(test)})."
    return f"It is {'ahead of' if test['difference'] > 0 else 'behind'} {whom} ({evidence(test)})."
