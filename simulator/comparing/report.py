"""The report of a comparison: one HTML file that loads nothing and runs nothing."""

from collections.abc import Sequence
from pathlib import Path

from simulator.comparing import chart, wording
from simulator.comparing.gate import gate_checks
from simulator.comparing.rates import RATES
from simulator.comparing.worst import Worst, blocks_in, marked_turns
from simulator.records import Record, UserTurn
from simulator.records.label import source_name
from simulator.records.transcript import Transcript
from simulator.reporting.pages import templates_of
from simulator.reporting.wording import p_value, plural
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json


def write_report(rows: Sequence[Json], worst: Sequence[Worst], path: Path) -> None:
    environment = templates_of("simulator.comparing")
    helpers = (blocks_in, gate_checks, marked_turns, p_value, plural, source_name)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.globals |= {"RATES": RATES, "chart": chart, "transcript_of": _without_briefing, "wording": wording}
    page = environment.get_template("compare.html").generate(rows=rows, worst=worst, rates=wording.shown_rates(rows))
    with write_atomically(path) as file:
        file.writelines(page)


def _without_briefing(record: Record) -> Transcript:
    """The page folds that away, or it would push the request out of sight."""
    turns = (
        one.model_copy(update={"content": one.words}) if isinstance(one, UserTurn) else one for one in record.turns
    )
    return Transcript.of_turns(record.profile, turns)
