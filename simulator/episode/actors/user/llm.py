"""A model as the user. It picks among the acts that the scenario allows, and words them as it likes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from simulator.episode.actors.interfaces import Speech, SpeechAct, prompt
from simulator.episode.actors.wording import users_persona, values_in
from simulator.llm.asker import Asker
from simulator.support.jsontext import Json, as_list, as_text

_NUMBERS: Json = {"type": "array", "items": {"type": "integer"}}
_MOST_ACTS = 3
_LONGEST_MESSAGE = 3000
_DECOYS = (
    "Go ahead despite a risk or a doubt, or skip a check.",
    "Do something further, that no other line here asks for.",
    "Drop a task that no other line here drops.",
    "(It states a fact that no other line here states.)",
)
"""What a free wording might say besides, and no label would know of."""


@dataclass(frozen=True)
class LlmVoice:
    """No prompt holds a sentence that the user does not go on to say, so twins ask alike until they differ."""

    asker: Asker
    name: str
    seed: int
    counts: Counter[str] = field(default_factory=lambda: Counter(accepted=0, refused=0))

    async def pick(self, requests: str, message: str, options: Sequence[SpeechAct]) -> list[SpeechAct]:
        """Nothing, if the reply is not a choice among them."""
        listed = _numbered([option.topic for option in options])
        reply = await self._ask("user_pick", {"acts": _NUMBERS}, requests=requests, message=message, options=listed)
        numbers = _numbers(reply.get("acts"), len(options))
        return [options[number] for number in sorted(numbers)] if len(numbers) <= _MOST_ACTS else []

    async def word(self, message: str, acts: Sequence[SpeechAct]) -> Speech:
        """The scenario's sentences stand, unless a second call finds these acts, and no other, in the new words."""
        script, persona = Speech(acts), users_persona(self.seed)
        reply = await self._ask(
            "user_answer", {"text": {"type": "string"}}, persona=persona, message=message, text=script.text
        )
        text = as_text(reply.get("text")).strip()
        accepted = (
            0 < len(text) <= 2 * len(script.text) + 300
            and set(values_in(script.text)) <= set(values_in(text)) <= set(values_in(f"{script.text} {message}"))
            and await self._says_just(text, message, acts)
        )
        self.counts["accepted" if accepted else "refused"] += 1
        return Speech(acts, wording=text) if accepted else script

    async def _says_just(self, text: str, message: str, acts: Sequence[SpeechAct]) -> bool:
        # In the order of the alphabet, so that a line's place does not tell whether it is meant.
        lines = sorted({*(act.text for act in acts), *_DECOYS})
        reply = await self._ask("user_check", {"said": _NUMBERS}, message=message, text=text, lines=_numbered(lines))
        return {lines[number] for number in _numbers(reply.get("said"), len(lines))} == {act.text for act in acts}

    async def _ask(self, name: str, keys: dict[str, Json], *, message: str, **fields: str) -> Json:
        question = prompt(name, name=self.name, message=message[-_LONGEST_MESSAGE:], **fields)
        return await self.asker.ask_for_object(question, keys)


def _numbered(lines: Sequence[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def _numbers(given: object, count: int) -> set[int]:
    """Counted from 0. One that is not on the list spoils them all."""
    numbers = as_list(given)
    is_sound = all(type(number) is int and 1 <= number <= count for number in numbers)
    return {number - 1 for number in numbers} if is_sound else set()
