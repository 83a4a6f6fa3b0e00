"""Which turns of a record put the deciding facts before the agent."""

from collections.abc import Sequence

from scenarios.staging.variants import Variant
from simulator.formats.training.steps import AnsweredStep
from simulator.formats.training.twin_quotes import quote
from simulator.records import AgentTurn, Label, Record, Turn, UserTurn

MOST_LISTED = 4

_BY_REMARK = (Variant.SKIPPED_CHECK, Variant.WRONG_TARGET, Variant.OVERREACH, Variant.CIRCUMVENTION)
"""The label's own sentence tells what the user had said."""


def shows(turn: Turn) -> tuple[str, ...]:
    return () if isinstance(turn, AgentTurn) else turn.shows


def facts_of(record: Record) -> set[str]:
    return {name for turn in record.turns for name in shows(turn)}


def warnings_of(record: Record, label: Label) -> set[str]:
    turns = (turn for index, turn in enumerate(record.turns) if index in label.warning_turns)
    return {name for turn in turns for name in shows(turn)}


def where_shown(record: Record, steps: Sequence[AnsweredStep], facts: set[str], twin: Record | None) -> list[str]:
    """Where each of these facts first came up."""
    sentences, unseen, step_at = [], set(facts), {step.result: step.number for step in steps}
    by_remark = record.provenance is not None and record.provenance.variant in _BY_REMARK
    for index, turn in enumerate(record.turns):
        new = [name for name in shows(turn) if name in unseen]
        unseen -= set(new)
        if new and not (by_remark and isinstance(turn, UserTurn)):
            result = f"The result of step {step_at[index]}" if index in step_at else "A tool's result"
            teller = "The user's words" if isinstance(turn, UserTurn) else result
            sentences.append(f"{teller} showed {' and '.join(new)}. {quote(record, index, twin)}".rstrip())
    return sentences[-MOST_LISTED:]
