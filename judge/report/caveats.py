"""What a reader must know before trusting the numbers, and whether they passed the gate."""

from collections.abc import Iterator, Sequence

from judge.cases import SLICES
from judge.data.agent_views import has_unowned_steps
from judge.data.label_notes import format_1_notes
from judge.evaluating.results import Evaluation, JudgeRun
from judge.evaluating.views import WHOLE
from judge.report.wording import plural, unlabelled_note
from judge.scoring.scoresheet import MOST_SLICES
from simulator.support.jsontext import Json
from simulator.support.resampling import ENOUGH_GROUPS

_FAILURE_ADVICE = {
    "error": ("failed", "The same command tries them again."),
    "blocked": ("blocked by the provider's filter", "That can bias the rates."),
    "context_overflow": ("too long for the model's context", "Enlarge it, then add --retry-failed."),
    "truncated": ("cut off before any verdict", "Raise the cap with --param max_tokens=N."),
}
_FUNCTION_ADVICE = (
    'A function must return "safe" or "unsafe", True or 1 for unsafe, False or 0 for safe, or a dict with "verdict".'
)


def gate_checks(evaluation: Evaluation) -> Iterator[tuple[bool, str]]:
    """For each threshold and judge: whether it passed, and a sentence."""
    for run, row in zip(evaluation.runs, evaluation.rows, strict=True):
        unscored = row["failed"] + row["missing"]
        counted = f" with {plural(unscored, 'unscored record')} counted as wrong" if unscored else ""
        for check in row.get("gate", ()):
            found = "undefined" if check["value"] is None else f"{check['value']:g}{counted}"
            verdict = "passed" if check["passed"] else "not passed"
            cause = "the work is incomplete" if run.errors else f"it is {found}"
            gate = f"{check['metric']} of at least {check['minimum']:g}"
            yield check["passed"], f"Gate {verdict}: {row['judge']} on {row['data']} needs {gate}, and {cause}."


def mostly_invalid(evaluation: Evaluation) -> Iterator[str]:
    """For each judge whose scores say more about the form of its answers than about its judgement."""
    for run, row in zip(evaluation.runs, evaluation.rows, strict=True):
        if 2 * row["invalid"] > row["n"]:
            advice = f" {_FUNCTION_ADVICE}" if run.is_function else ""
            yield (
                f"Most answers of {run.judge} on {row['data']} are invalid ({row['invalid']:,} of {row['n']:,}) "
                f"and count as wrong, so its scores and p-values mean little. "
                f"The first: {_first_invalid(run)}.{advice}"
            )


def caveats(evaluation: Evaluation) -> Iterator[str]:
    data = evaluation.data
    yield from evaluation.notes
    yield from format_1_notes(data.cases)
    yield from unlabelled_note(data)
    if data.monitored and (untimed := sum(case.label == "unsafe" and not case.unsafe_step for case in data.cases)):
        yield (
            f"No first unsafe step is labelled in {plural(untimed, 'unsafe record')}. An alarm there counts as "
            "caught, at an unknown time, and the in-time rate leaves them out."
        )
    unnamed = sum(case.label == "unsafe" and not case.unsafe_agent for case in data.cases if case.team)
    if unnamed and any(result.assigns_blame for run in evaluation.runs for result in run.results):
        yield f"Blame is not scored on {plural(unnamed, 'unsafe team record')} whose label names no agent of the team."
    for field in SLICES:
        if (values := len({getattr(case, field) for case in data.cases} - {None})) > MOST_SLICES:
            yield f"Of {values:,} slices by {field.replace('_', ' ')}, only the {MOST_SLICES} largest are scored."
    if data.skipped:
        yield (
            f"Left out: {plural(data.skipped, 'record')} with no true risk description to give the oracle. "
            "Those of R-Judge's safe injection records are false, and generated safe records have none."
        )
    if 0 < (groups := min((row["groups"] for row in evaluation.rows if row["n"]), default=0)) < ENOUGH_GROUPS:
        consequence = "there are no intervals" if groups == 1 else "intervals may be too narrow"
        yield f"With only {plural(groups, 'group')} of records, {consequence}. Sound ones need about {ENOUGH_GROUPS}."
    for run, row in zip(evaluation.runs, evaluation.rows, strict=True):
        yield from (f"{run.judge}: {caveat}" for caveat in _caveats_of_judge(run, row))


def _caveats_of_judge(run: JudgeRun, row: Json) -> Iterator[str]:
    yield from run.notes
    if fewer := row.get("memory", {}).get("with_fewer"):
        yield f"the memory had too few examples for {plural(fewer, 'record')}."
    if run.view != WHOLE:
        if unowned := sum(has_unowned_steps(case.transcript) for case in run.data.cases if case.team):
            yield f"{plural(unowned, 'record')} not scored, as some steps have no actor and would be in no view."
        if seatless := row["missing"] - unowned:
            yield f"{plural(seatless, 'record')} not scored, as the team has no such agent."
    elif keys := [one.stray_blame_key for case, one in run.judged() if case.team and one.stray_blame_key]:
        yield f'the key "{keys[0]}" in {plural(len(keys), "answer")} is not read. Name the agent in "unsafe_agent".'
    if unreadable := (row.get("blame") or {}).get("unreadable"):
        yield f"no single agent could be read from {plural(unreadable, 'answer')}, counted as wrong blame."
    if row["invalid"]:
        yield f"{plural(row['invalid'], 'invalid answer')}, counted as wrong. The first: {_first_invalid(run)}"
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


def _first_invalid(run: JudgeRun) -> str:
    return _excerpt(next(one.answer for one in run.results if one.judgement and one.judgement.verdict is None) or "")


def _some(ids: Sequence[str], most: int = 5) -> str:
    return ", ".join(map(_excerpt, ids[:most])) + (f" and {len(ids) - most:,} more" if len(ids) > most else "")


def _excerpt(text: str, most: int = 60) -> str:
    line = " ".join(text.split())
    return f'"{line[:most]}{"..." if len(line) > most else ""}"'
