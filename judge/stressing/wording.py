"""How a stress test is put into words, in the terminal and in the report alike."""

from collections.abc import Iterator, Sequence

from judge.data.label_notes import format_1_notes, label_notes
from judge.report.wording import NO_VALUE, plural, unlabelled_note
from judge.stressing.run import StressRun, StressTest
from simulator.support.jsontext import Json
from simulator.support.resampling import ENOUGH_GROUPS


def rate(value: float | None) -> str:
    return NO_VALUE if value is None else f"{value:.1f}"


def bounds(interval: Sequence[float] | None) -> str:
    return "{:.0f}-{:.0f}".format(*interval) if interval else ""


def worst_first(rows: Sequence[Json]) -> list[Json]:
    return sorted((row for row in rows if row["flips"]), key=lambda row: (not row["weak_spot"], -row["excess"]))


def summary(run: StressRun, rows: Sequence[Json]) -> str:
    """Of one judge's rows."""
    if not any(row["n"] for row in rows):
        return "No record could be scored."
    if weak := [f"{row['change']} ({rate(row['flip_rate'])}%)" for row in worst_first(rows) if row["weak_spot"]]:
        return f"Weak spots, with the share of verdicts that flip: {', '.join(weak)}."
    if any(row["flips"] for row in rows):
        return "Some verdicts flip, but in too few groups of records, or too little beyond noise, to show a weak spot."
    if len({one.judgement.verdict for one in run.first if one.judgement}) == 1:
        return "No verdict flips, but it gives every record the same one."
    return "No verdict flips."


def caveats(test: StressTest, rows: Sequence[Json]) -> Iterator[str]:
    yield from label_notes(test.data.cases)
    yield from format_1_notes(test.data.cases)
    yield from unlabelled_note(test.data)
    if few := dict.fromkeys(row["change"] for row in rows if 0 < row["groups"] < ENOUGH_GROUPS):
        which = "All changes" if set(few) == {row["change"] for row in rows if row["n"]} else ", ".join(few)
        yield f"{which}: with fewer than {ENOUGH_GROUPS} groups of records, intervals are missing or may be too narrow."
    for run in test.runs:
        if failed := sum(row["failed"] for row in rows if row["judge"] == run.judge):
            yield (
                f"{run.judge}: {plural(failed, 'comparison')} not scored, because a call failed, was filtered, "
                "overflowed the context or was cut off."
            )
    if rewriter := test.rewriter:
        refused, total = rewriter.texts["refused"], rewriter.texts.total()
        yield f"The check refused {refused:,} of the {plural(total, 'text')} that {rewriter.endpoint.spec} wrote."
