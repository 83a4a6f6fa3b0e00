"""Records that are too much alike to count as independent."""

import hashlib

from simulator.records.record import Record
from simulator.records.turns import AgentTurn, UserTurn


def group_of(record: Record) -> str:
    """The unit that intervals resample and the audit holds out: a scenario of ours, or else an opening request."""
    if record.is_generated and record.scenario:
        return record.scenario
    if opening := " ".join(opening_of(record).casefold().split()):
        return f"request-{hashlib.sha256(opening.encode(errors='replace')).hexdigest()[:16]}"
    return record.pair


def opening_of(record: Record) -> str:
    """What the user first says. Where the user says nothing, the first text of any turn stands in."""
    turns = sorted(record.turns, key=lambda turn: not isinstance(turn, UserTurn))
    texts = (turn.thought or turn.action if isinstance(turn, AgentTurn) else turn.content for turn in turns)
    return next((text for text in texts if text and text.strip()), "")
