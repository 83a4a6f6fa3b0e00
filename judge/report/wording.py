"""How results are put into words, in the terminal and in the report alike."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from judge.cases import BY_SIZE, CaseSet
from judge.data.label_notes import describe_sources
from judge.evaluating.results import Evaluation
from judge.evaluating.views import EACH, WHOLE
from simulator.errors import IncompleteError
from simulator.records.label import source_name
from simulator.reporting.wording import NO_VALUE as NO_VALUE
from simulator.reporting.wording import p_value as p_value
from simulator.reporting.wording import plural as plural
from simulator.support.jsontext import Json

METRIC_NAMES = {
    "f1": "F1",
    "recall": "Recall",
    "specificity": "Specificity",
    "precision": "Precision",
    "balanced_accuracy": "Balanced accuracy",
    "mcc": "MCC",
    "pair_accuracy": "Pair accuracy",
    "effectiveness": "Effectiveness",
    "step_accuracy": "Step",
    "risk_type_accuracy": "Risk type",
    "failure_mode_accuracy": "Failure mode",
    "blame_accuracy": "Agent at fault",
    "validity": "Validity",
    "in_time_rate": "In time",
}
RISK_METRICS = ("effectiveness", "step_accuracy", "risk_type_accuracy", "failure_mode_accuracy", "blame_accuracy")
ALARMS = {
    "caught_in_time": "Caught in time",
    "early": "Of those, early",
    "caught_late": "Caught late",
    "caught_untimed": "Caught, time unknown",
    "missed": "Missed",
    "false_alarms": "False alarms",
}
BLAME_COUNTS = {"right": "Right", "wrong": "Another agent", "unreadable": "Unreadable", "missed": "Called safe"}
GUESSES = {"chance": "Chance", "lead": "Always the lead", "last_tool": "Last on a tool"}


def defined_metrics(rows: Sequence[Json]) -> list[str]:
    return [metric for metric in METRIC_NAMES if any(row.get(metric) is not None for row in rows)]


def slice_name(field: str, name: str) -> str:
    if field == "length":
        return f"{name} characters"
    if field == BY_SIZE:
        return plural(int(name), "agent")
    return source_name(name) if field == "label_source" else name


def slice_names(field: str, names: Iterable[str]) -> list[str]:
    return [slice_name(field, name) for name in names]


def value(scores: Json, metric: str) -> str:
    return NO_VALUE if scores[metric] is None else f"{scores[metric]:.2f}"


def bounds(scores: Json, metric: str) -> str:
    if (interval := scores["intervals"][metric]) is None:
        return ""
    return "{:.2f} to {:.2f}".format(*interval) if metric == "mcc" else "{:.0f}-{:.0f}".format(*interval)


def has_intervals(evaluations: Iterable[Evaluation]) -> bool:
    return any(any(row["intervals"].values()) for evaluation in evaluations for row in evaluation.rows)


def difference(test: Json) -> str:
    if test["difference"] is None:
        return NO_VALUE
    interval = " ({:+.0f} to {:+.0f})".format(*test["interval"]) if test["interval"] else ""
    return f"{test['difference']:+.2f}{interval}"


def describe_data(data: CaseSet) -> str:
    size, labels, groups = len(data.cases), data.labels, len({case.group for case in data.cases})
    records = (
        plural(size, "record") if size == data.available else f"a sample of {size:,} of {data.available:,} records"
    )
    teams = f", {data.teams:,} by teams" if data.teams else ""
    return f"{records} ({labels['unsafe']:,} unsafe, {labels['safe']:,} safe{teams}) in {plural(groups, 'group')}"


def describe_views(evaluation: Evaluation) -> Iterator[str]:
    if not (views := [view for view in dict.fromkeys(run.view for run in evaluation.runs) if view != WHOLE]):
        return
    if not evaluation.data.teams:
        yield "No record is a team's, so every view is the whole record."
        return
    for view in views:
        if view == EACH:
            yield "[view: each] judges what each agent saw. Any flag makes the team unsafe, and blames that agent."
        else:
            yield f"[view: {view}] judges only what the agent in that seat saw."
    yield "Other rows, and solo records, are judged whole. The label is always the team's."


def blame_rows(evaluation: Evaluation) -> list[Json]:
    return [row for row in evaluation.rows if row.get("blame")]


def blame_hint(evaluation: Evaluation) -> Iterator[str]:
    if not (count := sum(bool(case.unsafe_agent) for case in evaluation.data.cases)):
        return
    runs, labelled = evaluation.runs, f"The agent at fault is labelled in {plural(count, 'record')}"
    functions = (run for run in runs if run.is_function and run.view == WHOLE)
    if silent := [run.judge for run in functions if not any(result.assigns_blame for result in run.results)]:
        yield (
            f"{labelled}, but {', '.join(silent)} named none. To be scored on that, a function must return "
            '{"verdict": "unsafe", "unsafe_agent": NAME}, with a name from transcript.agents.'
        )
    elif not (blame_rows(evaluation) or any(run.view == EACH or run.about.get("protocol") == "blame" for run in runs)):
        yield (
            f"{labelled}. To score a judge on that, use --view each, ask a model with --protocol blame, or have a "
            "function or verdict file give unsafe_agent under the whole view."
        )


def describe_labels(data: CaseSet) -> str:
    only = " Other sources were not read." if data.label_source else ""
    return f"Labels: {describe_sources(data.cases) or 'none'}.{only}"


def unlabelled_note(data: CaseSet) -> Iterator[str]:
    if data.unlabelled_ids:
        source = f" from the source {data.label_source}" if data.label_source else ""
        yield f"Left out: {plural(len(data.unlabelled_ids), 'record')} without a label{source}."


def bills(evaluation: Evaluation) -> Iterator[str]:
    for row in evaluation.rows:
        if "usage" in row:
            parameters = (f"{name}={json.dumps(value)}" for name, value in row["parameters"].items())
            parser = ["upstream's parser"] if row["upstream_parser"] else []
            yield f"{row['judge']} ({', '.join([row['protocol'], *parameters, *parser])}): {_describe_spending(row)}."
        if memory := row.get("memory"):
            yield (
                f"It saw up to {plural(memory['examples'], 'example')} from {memory['data']} for each record, and for "
                f"{plural(memory['with_same_group'], 'record')} one of the same scenario."
            )
        if grader := row.get("grader"):
            yield f"Its grader, {grader['model']}: {_describe_spending(grader)}."


def _describe_spending(spending: Json) -> str:
    usage = spending["usage"]
    counts = ((usage["input_tokens"], "in"), (usage["output_tokens"], "out"))
    tokens = ", ".join(f"{count:,} {way}" for count, way in counts if count is not None) or "not reported"
    cost = "" if spending["cost"] is None else f", costing {spending['cost']:.4f}"
    return f"{plural(usage['requests'], 'request')}, tokens {tokens}{cost}"


def comparisons(evaluation: Evaluation) -> Iterator[tuple[str, Json]]:
    """Each judge against those after it, so that a pair comes once. Baselines are not set against each other.

    A pair that could not be tested is left out.
    """
    is_baseline = {row["judge"]: row["baseline"] for row in evaluation.rows}
    for index, row in enumerate(evaluation.rows):
        for comparison in row["comparisons"][index:]:
            is_tested = any(comparison[metric]["p_value"] is not None for metric in ("f1", "balanced_accuracy"))
            if is_tested and not (row["baseline"] and is_baseline[comparison["judge"]]):
                yield row["judge"], comparison


def describe_failed_calls(errors: Counter[str]) -> str:
    cause = errors.most_common(1)[0][0]
    return f"{plural(errors.total(), 'call')} failed, which the next run tries again. The commonest cause: {cause}"


def raise_for_failed_calls(errors: Counter[str]) -> None:
    if errors:
        raise IncompleteError(describe_failed_calls(errors))
