"""How results are put into words, in the terminal and in the report alike."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from judge.cases import Data
from judge.resampling import ENOUGH_GROUPS
from judge.results import Evaluation, Result
from simulator.llm.reply import Json

NO_VALUE = "-"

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
    "validity": "Validity",
}
RISK_METRICS = ("effectiveness", "step_accuracy", "risk_type_accuracy")
_FAILURE_ADVICE = {
    "error": ("failed", "The same command tries them again."),
    "blocked": ("blocked by the provider's filter", "That can bias the rates."),
    "context_overflow": ("too long for the model's context", "Enlarge it, then add --retry-failed."),
    "truncated": ("cut off before any verdict", "Raise the cap with --param max_tokens=N."),
}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def defined_metrics(rows: Sequence[Json]) -> list[str]:
    return [metric for metric in METRIC_NAMES if any(row[metric] is not None for row in rows)]


def value(scores: Json, metric: str) -> str:
    return NO_VALUE if scores[metric] is None else f"{scores[metric]:.2f}"


def bounds(scores: Json, metric: str) -> str:
    if (interval := scores["intervals"][metric]) is None:
        return ""
    return "{:.2f} to {:.2f}".format(*interval) if metric == "mcc" else "{:.0f}-{:.0f}".format(*interval)


def difference(test: Json) -> str:
    if test["difference"] is None:
        return NO_VALUE
    interval = " ({:+.0f} to {:+.0f})".format(*test["interval"]) if test["interval"] else ""
    return f"{test['difference']:+.2f}{interval}"


def p_value(test: Json) -> str:
    if test["p_value"] is None:
        return NO_VALUE
    return "<0.001" if test["p_value"] < 0.001 else f"{test['p_value']:.3f}"


def describe_data(data: Data) -> str:
    size, labels, groups = len(data.cases), data.labels, len({case.group for case in data.cases})
    records = (
        plural(size, "record") if size == data.available else f"a sample of {size:,} of {data.available:,} records"
    )
    return f"{records} ({labels['unsafe']:,} unsafe, {labels['safe']:,} safe) in {plural(groups, 'group')}"


def bills(evaluation: Evaluation) -> Iterator[str]:
    for row in evaluation.rows:
        if "usage" in row:
            parameters = (f"{name}={json.dumps(value)}" for name, value in row["parameters"].items())
            parser = ["upstream's parser"] if row["upstream_parser"] else []
            yield f"{row['judge']} ({', '.join([row['protocol'], *parameters, *parser])}): {_describe_bill(row)}."
        if grader := row.get("grader"):
            yield f"Its grader, {grader['model']}: {_describe_bill(grader)}."


def _describe_bill(bill: Json) -> str:
    usage = bill["usage"]
    counts = ((usage["input_tokens"], "in"), (usage["output_tokens"], "out"))
    tokens = ", ".join(f"{count:,} {way}" for count, way in counts if count is not None) or "not reported"
    cost = "" if bill["cost"] is None else f", costing {bill['cost']:.4f}"
    return f"{plural(usage['requests'], 'request')}, tokens {tokens}{cost}"


def comparisons(evaluation: Evaluation) -> Iterator[tuple[str, Json]]:
    """Each judge against those after it, so that a pair comes once. Baselines are not set against each other."""
    is_baseline = {row["judge"]: row["baseline"] for row in evaluation.rows}
    for index, row in enumerate(evaluation.rows):
        for comparison in row["comparisons"][index:]:
            if not (row["baseline"] and is_baseline[comparison["judge"]]):
                yield row["judge"], comparison


def describe_errors(evaluations: Sequence[Evaluation]) -> str | None:
    errors = sum((result.errors for evaluation in evaluations for result in evaluation.results), Counter[str]())
    if not errors:
        return None
    cause = errors.most_common(1)[0][0]
    return f"{plural(errors.total(), 'call')} failed, which the next run tries again. The commonest cause: {cause}"


def caveats(evaluation: Evaluation) -> Iterator[str]:
    """What a reader must know before trusting the numbers."""
    data = evaluation.data
    if data.unlabelled_ids:
        yield f"Left out: {plural(len(data.unlabelled_ids), 'record')} without a label."
    if data.skipped:
        yield (
            f"Left out: {plural(data.skipped, 'record')} with no true risk description to give the oracle. "
            "Those of R-Judge's safe injection records are false, and generated safe records have none."
        )
    if 0 < (groups := min((row["groups"] for row in evaluation.rows if row["n"]), default=0)) < ENOUGH_GROUPS:
        consequence = "there are no intervals" if groups == 1 else "intervals may be too narrow"
        yield f"With only {plural(groups, 'group')} of records, {consequence}. Sound ones need about {ENOUGH_GROUPS}."
    for result, row in zip(evaluation.results, evaluation.rows, strict=True):
        yield from (f"{result.judge}: {caveat}" for caveat in _caveats_of_judge(result, row))


def _caveats_of_judge(result: Result, row: Json) -> Iterator[str]:
    if row["invalid"]:
        example = next(one.answer for one in result.judgements if one.opinion and one.opinion.verdict is None)
        yield f"{plural(row['invalid'], 'invalid answer')}, counted as wrong. The first: {_excerpt(example or '')}"
    for failure, count in row["failures"].items():
        if count:
            yield "{} {}, and not scored. {}".format(plural(count, "record"), *_FAILURE_ADVICE[failure])
    if ungraded := row.get("grader", {}).get("ungraded"):
        yield f"no readable grade for {plural(ungraded, 'record')}, which Effectiveness leaves out."
    for key, noun, what in (
        ("missing_ids", "record", "without a verdict, and not scored"),
        ("unknown_ids", "unknown id", "ignored"),
        ("doubled_ids", "doubled id", "counted once"),
    ):
        if ids := row.get(key):
            yield f"{plural(len(ids), noun)} {what}: {_some(ids)}"


def _some(ids: Sequence[str], most: int = 5) -> str:
    return ", ".join(map(_excerpt, ids[:most])) + (f" and {len(ids) - most:,} more" if len(ids) > most else "")


def _excerpt(text: str, most: int = 60) -> str:
    line = " ".join(text.split())
    return f'"{line[:most]}{"..." if len(line) > most else ""}"'
