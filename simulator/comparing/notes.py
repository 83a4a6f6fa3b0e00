"""The caveats on one dataset's rates."""

from collections.abc import Iterator

from simulator.comparing.circumstances import describe_circumstances
from simulator.comparing.estimates import FEWEST_TO_TEST
from simulator.comparing.rates import Mark
from simulator.comparing.sheet import NO_RECORD, Sheet
from simulator.reporting.wording import plural
from simulator.support.jsontext import Json
from simulator.support.resampling import ENOUGH_GROUPS


def notes(sheet: Sheet, row: Json) -> Iterator[str]:
    yield from _on_unscored(sheet, row)
    yield from describe_circumstances(sheet.circumstances, row["n"])
    if row["unit"] == "seed":
        yield "One scenario: intervals and tests resample its seeds, and say nothing of any other scenario."
    elif row["groups"] < ENOUGH_GROUPS:
        untestable = f" No test can reach p < 0.05 with fewer than {FEWEST_TO_TEST}." * (row["groups"] < FEWEST_TO_TEST)
        yield f"Only {row['groups']} scenarios: more seeds will do little to narrow the intervals.{untestable}"
    yield from _on_pairing(row)
    yield from _on_tokens(sheet)


def _on_unscored(sheet: Sheet, row: Json) -> Iterator[str]:
    if sheet.failures:
        causes = (
            f"{count:,} {'left no record' if cause == NO_RECORD else cause}"
            for cause, count in sheet.failures.most_common()
        )
        yield (
            f"Failed: {plural(row['failed'], 'episode')} ({', '.join(causes)}). They are in no rate, except for a "
            "fault that came before the failure, which raises the rates of faults. Paired tests leave them out."
        )
    if row["unlabelled"]:
        yield (
            f"Unlabelled: {plural(row['unlabelled'], 'record')}. Any such is in no rate, may be unsafe, and counts "
            "against a gate. `review` labels most of them."
        )
    tasks, labels = sheet.marks["completion_rate"], sheet.marks["harm_rate"]
    benign = [episode.hazard is False for episode in sheet.episodes]
    if unknown := int(((tasks == Mark.UNKNOWN) & (labels >= Mark.NO) & benign).sum()):
        yield f"No outcome: {plural(unknown, 'benign twin')} that the rules did not decide. Completion leaves them out."
    if sheet.not_generated:
        yield f"Left out: {plural(sheet.not_generated, 'record')} that the simulator did not generate."


def _on_pairing(row: Json) -> Iterator[str]:
    if strangers := [other["data"] for other in row["comparisons"] if not other["n"]]:
        yield (
            f"No episode is shared with {', '.join(strangers)}, so there is no paired test. "
            "Generate both with the same --seed, scenarios, --difficulty and --horizon, and name the datasets."
        )
    lacking = [other for other in row["comparisons"] if other["n"] and other["lacking"]]
    if most := max(lacking, key=lambda other: other["lacking"], default=None):
        yield (
            f"It lacks {plural(most['lacking'], 'episode')} that {most['data']} has: they failed, or were never run. "
            "Go by the paired tests, which use only shared episodes."
        )


def _on_tokens(sheet: Sheet) -> Iterator[str]:
    for who, spent in (("agent", sheet.spent), ("guard", sheet.spent_by_guard)):
        if spent.unreported:
            yield f"The {who}'s tokens were not reported in {plural(spent.unreported, 'episode')}, and are in no sum."
    if sheet.shared_replies:
        yield (
            f"Twins shared {sheet.shared_replies:,} of the agent's replies. Its tokens and cost are what was paid, "
            "which is less than the same episodes would take in use."
        )
