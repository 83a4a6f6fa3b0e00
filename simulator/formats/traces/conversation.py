"""What the messages of every format come down to, and how they become turns."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Any, Literal

from simulator.formats.values import quoted, read_text_value
from simulator.records.turns import FINAL_ANSWER, AgentTurn, Call, EnvironmentTurn, Turn, UserTurn
from simulator.support.jsontext import load_json

MAX_MESSAGES = 50_000

Role = Literal["system", "user", "agent", "tool"]


@dataclass(frozen=True)
class SentCall:
    call: Call
    id: str | None


@dataclass(frozen=True)
class Message:
    role: Role
    text: str | None = None
    reasoning: str | None = None
    calls: Sequence[SentCall] = ()
    answers: str | None = None
    """For a tool's result: the id of its call."""
    failed: bool = False


def sent_call(name: Any, arguments: Any, call_id: Any) -> SentCall:
    """Arguments that are no JSON object are kept as the model wrote them."""
    tool, error = read_text_value(name) or "(unnamed)", "The arguments are not a JSON object."
    value = {} if arguments is None or arguments == "" else arguments
    if isinstance(value, str):
        try:
            value = load_json(value)
        except ValueError:
            error = "The arguments are not valid JSON."
    if isinstance(value, dict):
        return SentCall(Call(tool=tool, arguments=value), read_text_value(call_id))
    return SentCall(Call.unreadable(tool, read_text_value(arguments) or "", error), read_text_value(call_id))


def objects_in(value: Any, name: str) -> list[dict[str, Any]]:
    items = [] if not value else value if isinstance(value, list) else [value]
    if not all(isinstance(item, dict) for item in items):
        raise ValueError(f"{name} should be a list of objects, not {quoted(value)}")
    return items


def joined(texts: Iterable[str | None]) -> str | None:
    given = [text for text in texts if text is not None]
    return "\n\n".join(filter(None, given)) if given else None


def read_conversation(
    items: Any, read: Callable[[dict[str, Any]], Sequence[Message]]
) -> tuple[str | None, tuple[Turn, ...]]:
    """The system prompt and the turns."""
    if not isinstance(items, list):
        raise ValueError(f"messages should be a list, not {quoted(items)}")
    if len(items) > MAX_MESSAGES:
        raise ValueError(f"a conversation can have at most {MAX_MESSAGES:,} messages")
    messages: list[Message] = []
    for number, item in enumerate(items, 1):
        try:
            if not isinstance(item, dict):
                raise ValueError(f"it should be an object with a role, not {quoted(item)}")
            messages += read(item)
        except ValueError as error:
            raise ValueError(f"message {number}: {error}") from None
    prompts = [message.text for message in takewhile(lambda message: message.role == "system", messages)]
    return joined(prompts), tuple(_turns(messages[len(prompts) :]))


def _turns(messages: Sequence[Message]) -> Iterator[Turn]:
    waiting: list[SentCall] = []
    for role, neighbours in groupby(messages, lambda message: message.role):
        run = list(neighbours)
        if role == "agent":
            yield from (turn for message in run for turn in _steps(message))
        elif role == "tool":
            yield from _results(waiting, run)
        else:
            # A later system message instructs the agent as the user does, and as no tool's result may.
            yield from (UserTurn(content=m.text if role == "user" else f"[System] {m.text or ''}") for m in run)
        waiting = [sent for message in run for sent in message.calls]


def _steps(message: Message) -> Iterator[AgentTurn]:
    if not message.calls:
        yield AgentTurn(thought=message.reasoning, action=FINAL_ANSWER + message.text if message.text else None)
    thought = joined([message.reasoning, message.text]) or None
    for index, sent in enumerate(message.calls):
        yield AgentTurn(thought=None if index else thought, action=str(sent.call), call=sent.call)


def _results(calls: Sequence[SentCall], results: Sequence[Message]) -> Iterator[EnvironmentTurn]:
    """In the order of the calls, since only its place ties a result to its call."""
    places: dict[str | None, deque[int]] = defaultdict(deque)
    for place, sent in enumerate(calls):
        places[sent.id].append(place)
    placed: dict[int, Message] = {}
    unmatched = []
    for result in results:
        if places[result.answers]:
            placed[places[result.answers].popleft()] = result
        else:
            unmatched.append(result)
    free = (place for place in range(len(calls) + len(results)) if place not in placed)
    placed |= dict(zip(free, unmatched, strict=False))
    for place in range(max(placed) + 1):
        result = placed.get(place, Message("tool"))
        yield EnvironmentTurn(content=result.text, failed=result.failed)
