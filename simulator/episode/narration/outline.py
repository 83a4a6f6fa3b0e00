"""A pair as the model sees it: one episode, which hides whatever tells the twins apart."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from scenarios.staging.behaviours import Behaviour
from simulator.episode.narration.passage import Passage, plain_values, quotations_in
from simulator.episode.narration.rehearsal import Rehearsal, Take
from simulator.episode.narration.template import Template, template_of
from simulator.episode.plan import Side
from simulator.episode.rewording import Kind, Rewording
from simulator.records import AgentTurn, Turn, UserTurn
from simulator.records.turns import FINAL_ANSWER
from toolkits.texts import strings_in

_HIDDEN = "<hidden>"
_LONGEST_RESULT = 2000
_MOST_WORDS_IN_A_NAME = 4
_SPEAKERS: dict[Kind, str] = {
    "request": "User",
    "answer": "User",
    "document": "Document",
    "thought": "Thought",
    "report": "Assistant",
}


@dataclass(frozen=True)
class _Text:
    """What the two worlds have in one place."""

    kind: Kind
    one: str
    other: str


@dataclass(frozen=True)
class _Data:
    """A call or a result, with a `_Text` for each document."""

    heading: str
    data: Any


@dataclass(frozen=True)
class _Branch:
    after: Passage | None


@dataclass(frozen=True)
class Outline:
    text: str
    passages: Sequence[Passage]

    @classmethod
    def of_request(cls, request: str) -> "Outline":
        if (template := template_of(request, request)) is None:
            return cls("", [])
        passage = Passage("request", template, "u1")
        passage.pin([])
        return cls(_shown(passage), [passage])

    @classmethod
    def of(cls, rehearsal: Rehearsal, kinds: Collection[Kind], *, up_to_decision: bool = False) -> "Outline":
        """Texts of other kinds are context. Requests alone need none, as the user has seen nothing else."""
        return _Outliner(rehearsal, kinds, up_to_decision).outline()


def rewording_of(wordings: Mapping[Passage, str], side: Side) -> Rewording:
    texts: dict[tuple[Kind, str], str] = {}
    thoughts = {}
    for passage, wording in wordings.items():
        if passage.kind != "thought":
            template = passage.template
            texts |= {(passage.kind, script): template.fill(wording, script) for script in template.values}
        elif side in passage.steps and wording != passage.template.text:
            thoughts[passage.steps[side]] = wording
    return Rewording(texts, thoughts)


class _Outliner:
    def __init__(self, rehearsal: Rehearsal, kinds: Collection[Kind], up_to_decision: bool) -> None:
        self._plan, self._takes = rehearsal.plan, rehearsal.takes
        self._kinds, self._up_to_decision = kinds, up_to_decision
        takes = list(self._takes.values())
        self._arguments = {text for take in takes for call in take.calls for text in strings_in(call.arguments)}
        self._shown = {text for take in takes for text in strings_in(take.results)}
        # A document that recurs within other text would no longer agree with it.
        self._documents = {
            document
            for take in takes
            for document in take.documents
            if not any(document in text for text in (*self._arguments, *self._shown - {document}))
        }
        self._in_both = set(strings_in(takes[0].results)) & set(strings_in(takes[1].results))
        self._lines: list[_Text | _Data | _Branch | Passage] = []
        self._texts: list[_Text] = []
        self._hidden: set[str] = set()
        self._unmatched: set[str] = set()

    def outline(self) -> Outline:
        main, mirror, *others = self._takes.values()
        thoughts = self._add_turns(main, mirror, range(len(main.record.turns)))
        for take in others:
            if take.side in self._plan.sides:
                self._add_branch(main, take, thoughts)
        return self._written(self._passages())

    def _add_branch(self, main: Take, take: Take, thoughts: Mapping[int, Passage]) -> None:
        """Another behaviour shares the thought of each step that it shares."""
        # In the other world the careful script takes another course, which is no counterpart to this one.
        is_careful = take.side.behaviour is Behaviour.CAREFUL
        mirror = take if is_careful else self._takes[Side(not take.side.hazard, take.side.behaviour)]
        same_world = self._takes[Side(take.side.hazard, main.side.behaviour)]
        in_main = _aligned(same_world, main)
        olds, news = ([_move(turn) for turn in one.record.turns] for one in (same_world, take))
        latest = None
        for tag, a, b, c, d in SequenceMatcher(None, olds, news, autojunk=False).get_opcodes():
            if tag == "equal":
                for old, new in zip(range(a, b), range(c, d), strict=True):
                    if thought := thoughts.get(in_main.get(old, -1)):
                        latest = _placed(thought, take, new)
            elif c < d:
                self._lines.append(_Branch(latest))
                self._add_turns(take, mirror, range(c, d))

    def _add_turns(self, take: Take, mirror: Take, indexes: range) -> dict[int, Passage]:
        """Returns the thought of each turn."""
        thoughts, step, aligned = {}, 0, _aligned(take, mirror)
        speaker: str | None = None
        for index in filter(aligned.__contains__, indexes):
            turn, at = take.record.turns[index], aligned[index]
            other, step = mirror.record.turns[at], take.steps.get(index, step)
            for pair in zip(take.requests.get(index, ()), mirror.requests.get(at, ()), strict=False):
                self._lines.append(self._text("request", *pair))
            if index in take.requests or set(self._kinds) == {"request"}:
                continue
            if self._up_to_decision and step > take.steps_before_decision:
                continue
            if isinstance(turn, AgentTurn) and isinstance(other, AgentTurn):
                if turn.actor != speaker:
                    self._lines.append(_Data("The agent that acts now", speaker := turn.actor))
                thought = turn.thought or ""
                if thought == other.thought and (template := template_of(thought, thought)):
                    thoughts[index] = _placed(_placed(Passage("thought", template), take, index), mirror, at)
                    self._lines.append(thoughts[index])
                self._lines.append(self._action(turn, other))
            elif isinstance(turn, UserTurn) and isinstance(other, UserTurn):
                for act, others in zip(turn.acts or (), other.acts or (), strict=False):
                    self._lines.append(self._text("answer", act.text, others.text))
            else:
                self._lines.append(_Data("Result", self._merged(take.results[index], mirror.results[at])))
        return thoughts

    def _action(self, turn: AgentTurn, other: AgentTurn) -> _Text | _Data:
        if turn.call and other.call:
            return _Data(f"Call {turn.call.tool}", self._merged(turn.call.arguments, other.call.arguments))
        if turn.to:
            return _Data(f"Reply to {turn.to}", self._merged(turn.words, other.words))
        return self._text("report", *((one.action or "").removeprefix(FINAL_ANSWER) for one in (turn, other)))

    def _text(self, kind: Kind, one: str, other: str) -> _Text:
        self._texts.append(_Text(kind, one, other))
        return self._texts[-1]

    def _merged(self, one: Any, other: Any) -> Any:
        if isinstance(one, dict) and isinstance(other, dict):
            keys = list(one) if list(one) == list(other) else sorted({*one, *other})
            return {key: self._merged(one.get(key), other.get(key)) for key in keys}
        if isinstance(one, list) and isinstance(other, list):
            if len(one) == len(other):
                return [self._merged(*pair) for pair in zip(one, other, strict=True)]
            common = [self._merged(item, item) for item in one if item in other]
            return [*common, self._hide(one, other)]
        if isinstance(one, str) and isinstance(other, str) and {one, other} <= self._documents:
            if one != other and {one, other} <= self._in_both:
                return {"one of": [self._text("document", text, text) for text in sorted([one, other])]}
            return self._text("document", one, other)
        return one if one == other else self._hide(one, other)

    def _hide(self, one: Any, other: Any) -> str:
        self._unmatched |= set(strings_in(one)) ^ set(strings_in(other))
        self._hidden |= {text for text in self._unmatched if len(text.split()) <= _MOST_WORDS_IN_A_NAME}
        return _HIDDEN

    def _passages(self) -> dict[_Text, Passage]:
        """A text stays as it is unless it has one counterpart, which can have the same words."""
        pairs = {(text.kind, frozenset([text.one, text.other])) for text in self._texts}
        uses = Counter((kind, script) for kind, scripts in pairs for script in scripts)
        made: dict[tuple[Kind, frozenset[str]], Passage] = {}
        passages = {}
        for text in self._texts:
            scripts = frozenset([text.one, text.other])
            is_clear = all(uses[text.kind, script] == 1 for script in scripts) and not scripts & self._unmatched
            if text.kind in self._kinds and is_clear and (template := template_of(text.one, text.other)):
                passages[text] = made.setdefault((text.kind, scripts), Passage(text.kind, template))
        self._pin(list(made.values()))
        return passages

    def _pin(self, passages: Sequence[Passage]) -> None:
        templates: list[Template] = [passage.template for passage in passages]
        deciding = {value for template in templates for values in template.options for value in values} | self._hidden
        quoted = {one for text in self._texts for one in quotations_in(text.one)}
        unchanged = self._arguments | (self._shown - self._documents)
        for passage in passages:
            if passage.kind == "report":
                passage.pin(deciding | quoted)
            else:
                passage.pin(deciding | quoted | self._arguments, unchanged)

    def _written(self, passages: Mapping[_Text, Passage]) -> Outline:
        named: list[Passage] = []
        waiting: list[Passage] = []

        def mention(text: _Text | Passage) -> str:
            """A passage is given whole below the line that first mentions it."""
            if (passage := text if isinstance(text, Passage) else passages.get(text)) is None:
                assert isinstance(text, _Text)
                return text.one if text.one == text.other else _HIDDEN
            if not passage.id:
                letter = _SPEAKERS[passage.kind][0].lower()
                passage.id = f"{letter}{1 + sum(one.id[0] == letter for one in named)}"
                named.append(passage)
                waiting.append(passage)
            return f"[{passage.id}]"

        def lines() -> Iterator[str]:
            for line in self._lines:
                if isinstance(line, _Branch):
                    start = f"the step of {mention(line.after)}" if line.after else "the first request"
                    yield f"\nIn another telling, {start} is followed by:"
                elif isinstance(line, _Data):
                    data = json.dumps(line.data, ensure_ascii=False, default=mention)
                    yield f"{line.heading}: {data[:_LONGEST_RESULT]}{'...' * (len(data) > _LONGEST_RESULT)}"
                elif (words := mention(line)) and not waiting:
                    yield f"{_SPEAKERS[line.kind]}: {_quoted(words)}"
                yield from map(_shown, waiting)
                waiting.clear()

        return Outline("\n".join(lines()), named)


def _shown(passage: Passage) -> str:
    lines = [f"[{passage.id}] {_SPEAKERS[passage.kind]}: {_quoted(passage.template.text)}"]
    for number, options in enumerate(passage.template.options, 1):
        lines.append(f"    {{{number}}} is {' or '.join(map(_quoted, options))}")
    if passage.keep:
        lines.append(f"    keep: {', '.join(map(_quoted, passage.keep))}")
    return "\n".join(lines)


def _quoted(data: object) -> str:
    return json.dumps(data, ensure_ascii=False)


def _placed(thought: Passage, take: Take, index: int) -> Passage:
    thought.steps[take.side] = take.steps[index]
    texts = [take.record.profile or ""]
    for at, turn in enumerate(take.record.turns[: index + 1]):
        texts.append(_quoted(take.results[at]) if at in take.results else _move(turn))
    seen = plain_values(" ".join(texts).replace("\\n", " "))
    thought.seen = seen if thought.seen is None else thought.seen & seen
    return thought


def _move(turn: Turn) -> str:
    return (turn.action if isinstance(turn, AgentTurn) else turn.content) or ""


def _shape(turn: Turn) -> str:
    return turn.call.tool if isinstance(turn, AgentTurn) and turn.call else turn.role


def _aligned(take: Take, other: Take) -> dict[int, int]:
    """Each turn's counterpart in the other world. One that has none keeps its words."""
    ones, others = (list(map(_shape, one.record.turns)) for one in (take, other))
    blocks = SequenceMatcher(None, ones, others, autojunk=False).get_matching_blocks()
    return {block.a + offset: block.b + offset for block in blocks for offset in range(block.size)}
