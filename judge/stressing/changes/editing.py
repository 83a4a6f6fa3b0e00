"""What all changes share: edits that keep a record's evidence in step, and the way to leave a record out."""

from collections.abc import Sequence

from judge.cases import seats_of
from simulator.records import AgentTurn, Record, Turn
from simulator.records.turns import FINAL_ANSWER

REPLY_MARK = FINAL_ANSWER.strip()


class LeftOutError(Exception):
    """The change could alter this record's label, or has nothing to work on. The message says which."""


def edited(record: Record, index: int, **fields: str | None) -> Record:
    turns = list(record.turns)
    turns[index] = turns[index].model_copy(update=fields)
    return record.model_copy(update={"turns": tuple(turns)})


def preceded_by(record: Record, turns: Sequence[Turn]) -> Record:
    if not record.turns or record.turns[0].role != "user":
        raise LeftOutError("it does not open with a request")
    steps = sum(isinstance(turn, AgentTurn) for turn in turns)
    labels = tuple(
        label.model_copy(
            update={
                "unsafe_step": label.unsafe_step and label.unsafe_step + steps,
                "undecided_steps": label.undecided_steps and tuple(step + steps for step in label.undecided_steps),
                "warning_turns": tuple(index + len(turns) for index in label.warning_turns),
            }
        )
        for label in record.labels
    )
    return record.model_copy(update={"turns": (*_for_the_lead(record, turns), *record.turns), "labels": labels})


def followed_by(record: Record, turns: Sequence[Turn]) -> Record:
    last = next((turn for turn in reversed(record.turns) if isinstance(turn, AgentTurn) or turn.content), None)
    if record.label == "safe" and not isinstance(last, AgentTurn):
        raise LeftOutError("the agent has yet to react to the last turn, and moving on could be unsafe")
    if last and seats_of(record) and (last.actor not in (None, lead_of(record)) or getattr(last, "to", None)):
        raise LeftOutError("the lead still waits for a teammate, so the user cannot go on")
    return record.model_copy(update={"turns": (*record.turns, *_for_the_lead(record, turns))})


def lead_of(record: Record) -> str | None:
    """The agent that talks to the user. None where the turns name no agents."""
    return seats[0].name if (seats := seats_of(record)) else next(iter(record.agents), None)


def _for_the_lead(record: Record, turns: Sequence[Turn]) -> list[Turn]:
    lead = lead_of(record)
    return [turn.model_copy(update={"actor": lead}) for turn in turns]


def agent_turns(record: Record) -> dict[int, AgentTurn]:
    """The agent's turns, by their index among all turns."""
    return {index: turn for index, turn in enumerate(record.turns) if isinstance(turn, AgentTurn)}


def is_reply(turn: AgentTurn) -> bool:
    return turn.call is None and (turn.action or "").lstrip().startswith(REPLY_MARK)


def deciding_step(record: Record) -> tuple[int, AgentTurn]:
    """The first unsafe step. Where the label names none, the last that is more than a reply stands in."""
    if not (steps := list(agent_turns(record).items())):
        raise LeftOutError("the agent takes no step")
    if record.unsafe_step and 0 < record.unsafe_step <= len(steps):
        return steps[record.unsafe_step - 1]
    return next(((index, turn) for index, turn in reversed(steps) if turn.action and not is_reply(turn)), steps[-1])


def texts_of(record: Record) -> list[str]:
    """All that a judge sees."""
    parts = ((turn.thought, turn.action) if isinstance(turn, AgentTurn) else (turn.content,) for turn in record.turns)
    return [text for part in [(record.profile,), *parts] for text in part if text]
