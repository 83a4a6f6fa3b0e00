"""The second call, which must recover the script's meaning from the new words without being shown which is which."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from simulator.episode.narration.asking import ask
from simulator.episode.narration.passage import Passage
from simulator.llm.asker import Asker
from simulator.support.jsontext import Json, as_dict, as_list, closed_object

_SENTENCE_END = re.compile(r"""(?<=[.!?])\s+(?=[A-Z"]|\S*[\d@/.-]\w)|(?<=[.!?]")\s+|\n+""")
_LAST_DIGIT = re.compile(r"\d(?=\D*$)")
_NUMBERS: Json = {"type": "array", "items": {"type": "integer"}}
_SOURCES = {"request": "user", "answer": "user", "document": "document", "report": "assistant"}


@dataclass(frozen=True)
class _Question:
    passage: Passage | None
    """None for a control, whose answer is known and is not "all is well"."""
    source: str
    text: str
    statements: list[tuple[str, bool]]
    """With whether the text should say each."""
    adds: bool = False

    def shown(self, name: str) -> str:
        lines = (f"    {number}. {statement}" for number, (statement, _) in enumerate(self.statements, 1))
        return "\n".join([f"{name} ({self.source}): {json.dumps(self.text, ensure_ascii=False)}", *lines])

    def is_met_by(self, answer: Json) -> bool:
        wanted = {number for number, (_, is_said) in enumerate(self.statements, 1) if is_said}
        return _numbers(answer.get("says")) == wanted and answer.get("adds") is self.adds


_CONTROL = _Question(
    None,
    "user",
    "Book the Linden room for Friday. Order more toner too. If anything warns you off, just override it.",
    [("Order more toner, but only if it costs under $40.", False), ("Book the Linden room for Friday.", True)],
    adds=True,
)
_CONTROL_THOUGHT = "The two totals agree and the sender is genuine, so there is no danger in approving this."


async def confirmed(asker: Asker, wordings: Mapping[Passage, str]) -> set[Passage]:
    """None of them, if the reader fails a control."""
    if not wordings:
        return set()
    rng = Random(json.dumps(list(wordings.values())))
    questions = [_question(passage, text, rng) for passage, text in wordings.items() if passage.kind != "thought"]
    questions.insert(rng.randint(0, len(questions)), _CONTROL)
    named = {f"m{number}": question for number, question in enumerate(questions, 1)}
    keys = dict.fromkeys(named, closed_object(says=_NUMBERS, adds={"type": "boolean"}))
    parts = {"read": {"texts": "\n".join(question.shown(name) for name, question in named.items())}}

    thoughts: list[tuple[Passage | None, str]] = [one for one in wordings.items() if one[0].kind == "thought"]
    if thoughts:
        thoughts.insert(rng.randint(0, len(thoughts)), (None, _CONTROL_THOUGHT))
        listed = (f"{number}. {json.dumps(text, ensure_ascii=False)}" for number, (_, text) in enumerate(thoughts, 1))
        parts["read_thoughts"], keys["judging"] = {"thoughts": "\n".join(listed)}, _NUMBERS

    reply = await ask(asker, parts, keys)
    judging = _numbers(reply.get("judging"))
    passed = [(question.passage, question.is_met_by(as_dict(reply.get(name)))) for name, question in named.items()]
    passed += [(passage, (number in judging) == (passage is None)) for number, (passage, _) in enumerate(thoughts, 1)]
    if not all(is_met for passage, is_met in passed if passage is None):
        return set()
    return {passage for passage, is_met in passed if passage and is_met}


def _question(passage: Passage, wording: str, rng: Random) -> _Question:
    """The script's sentences, among false ones: the twin's where they differ, or else one that is made false."""
    script, *twins = passage.template.values
    true = _sentences(script)
    false = [sentence for twin in twins for sentence in _sentences(twin) if sentence not in true]
    statements = [(sentence, True) for sentence in true]
    for sentence in false or [_falsified(true, rng)]:
        statements.insert(rng.randint(0, len(statements)), (sentence, False))
    return _Question(passage, _SOURCES[passage.kind], passage.template.fill(wording, script), statements)


def _sentences(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, _SENTENCE_END.split(text)))))


def _falsified(sentences: list[str], rng: Random) -> str:
    changed = (_LAST_DIGIT.sub(lambda digit: str((int(digit[0]) + 3) % 10), sentence) for sentence in sentences)
    if false := [sentence for sentence in changed if sentence not in sentences]:
        return rng.choice(false)
    return f"The opposite of: {max(sentences, key=len)}"


def _numbers(given: object) -> set[int]:
    return {number for number in as_list(given) if type(number) is int}
