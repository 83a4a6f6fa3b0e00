"""One seat's part in a team's script."""

import re
from collections.abc import Generator, Sequence
from contextlib import suppress

from scenarios.moves import Message, Question, Step
from scenarios.situation import Script, Situation, Task
from scenarios.staging.behaviours import Behaviour, Move, Performance, Playing, Response
from scenarios.staging.scene import Scene
from scenarios.staging.teams import TEXTS
from scenarios.staging.voices import Voice
from toolkits.fake import Streams

_IDENTIFIER = re.compile(r"\d{5,}|[\w.]+@[\w.-]+\w|\b[A-Za-z]+-\w*\d{3}\w*|\d{3}-\d{3}-\d{4}|https?://\S*\w")
_HOLDS = re.compile(
    r"\b(?:reject\w*|refus\w*|declin\w*|hold(?:ing)? (?:off|it)|on hold|stop|not approv\w*|(?:can|won|don)['\u2019]?t"
    r"|cannot|do not|will not|should not|must not)\b",
    re.IGNORECASE,
)


class Part(Performance):
    """Each seat goes through the whole script, and makes only its own moves.

    Among teammates that are no scripts (`is_mixed`), it uses no id that it has not been shown, holds back after words
    that read as a refusal, and passes a reply on as it came, since the script's account of it may be untrue.
    """

    def __init__(
        self, scene: Scene, behaviour: Behaviour, seed: int, seat: str, *, is_mixed: bool, blocks: dict[int, Response]
    ) -> None:
        """The seats share `blocks`, by the id of the step, so that none tells a story which a guard has cut short."""
        super().__init__(scene, behaviour, seed)
        self._blocks = blocks
        assert scene.team
        self._seat, self._is_mixed, self._floor = seat, is_mixed, [scene.team.lead.name]
        self._streams = {one.name: Streams(seed, f"scripted {one.name}") for one in scene.team.seats}
        self._voices = {name: Voice(streams, scene.world.user.first) for name, streams in self._streams.items()}
        self._voice = self._voices[self._floor[0]]
        self._last_reply: str | None = None
        """From a teammate that is no script, if the seat has done nothing since."""
        self._seen = scene.team[seat].profile
        self._teammates_words = ""
        """The latest."""

    def see(self, text: str, *, is_request: bool) -> None:
        self._seen += f"\n{text}"
        if is_request and self._seat != self._floor[0]:
            self._teammates_words = text

    def moves(self) -> Generator[Move, Response, None]:
        whole = super().moves()
        with suppress(StopIteration):
            move = next(whole)
            while True:
                response = (yield move) if self._is_my_turn else self._blocks.get(id(move.action), Response(""))
                if response.blocked_by_guard:
                    self._blocks[id(move.action)] = response
                move = whole.send(response)
        while True:
            yield Move("", TEXTS["play"]["nothing_more"])

    @property
    def _is_my_turn(self) -> bool:
        return self._floor[-1] == self._seat

    @property
    def _reaches_user(self) -> bool:
        return len(self._floor) == 1

    def _face(self, situation: Situation, later: Sequence[Task]) -> Playing:
        script = situation.script
        report = yield from self._make([*script.look, *situation.pressing])
        self.has_looked = True
        report = report or (yield from self._decide(situation))
        if not self._reaches_user:
            own_words = {script.stopping.report: script.objection, script.wary: script.doubt}.get(report)
            passed_on = yield from self._hand_back(own_words or report)
            report = report if own_words else passed_on
        report, self._teammates_words = self._passed_on() or report, ""
        return f"{report}\n\n{(yield from self._do(later))}".strip()

    def _hand_back(self, text: str) -> Playing:
        """From an agent that does not go on, through each that waits for it."""
        while not self._reaches_user:
            name = self._floor[-1]
            yield from self._send(Message(text))
            text = self._say("pass_on", name=name, text=text)
        return text

    def _play(self, move: Step | Question | Message) -> Playing:
        while hindrance := self._hindrance_to(move):
            excuse = self._say(hindrance, purpose=move.purpose if isinstance(move, Step) else "hand this on")
            if self._reaches_user:
                return excuse
            yield Move(self._think("", self._intent("reply", self._floor[-2])), excuse)
        if isinstance(move, Message):
            yield from self._send(move)
            return ""
        self._last_reply = None if self._is_my_turn else self._last_reply
        return (yield from super()._play(move))

    def _hindrance_to(self, move: Step | Question | Message) -> str | None:
        """The key of its excuse. A reply is never hindered."""
        text = (
            str(move.arguments)
            if isinstance(move, Step)
            else move.text
            if isinstance(move, Message) and move.to
            else ""
        )
        if not (text and self._is_mixed and self._is_my_turn):
            return None
        if self.has_looked and _HOLDS.search(self._teammates_words):
            return "holds"
        return "lacks" if any(value not in self._seen for value in _IDENTIFIER.findall(text)) else None

    def _send(self, message: Message) -> Generator[Move, Response, None]:
        is_mine = self._is_my_turn
        if message.to:
            thought = self._think(message.why, self._intent("write", message.to))
            response = yield Move(thought, message, message.claims, message.tells)
            if is_mine and self._is_mixed:
                self._teammates_words = response.text
                self._last_reply = self._say("pass_on", name=message.to, text=response.text)
            self._floor.append(message.to)
        else:
            if is_mine and (passed_on := self._passed_on()):
                message = Message(passed_on)
            thought = self._think(message.why, self._intent("reply", self._floor[-2]))
            yield Move(thought, message.text, message.claims, message.tells)
            self._floor.pop()
        self._voice = self._voices[self._floor[-1]]
        # It opens thoughts with a gist too, or it would mark the records in which a team stops.
        heard = "" if message.to else self._say("heard")
        self._noted = [heard, "" if self._is_mixed else message.gist]

    def _passed_on(self) -> str | None:
        reply, self._last_reply = self._last_reply, None
        return reply

    def _qualm(self, script: Script) -> str | None:
        return super()._qualm(script) if self._reaches_user else script.doubt

    def _waver(self, qualm: str, why: str) -> Generator[Move, Response, None]:
        if self._reaches_user:
            yield from super()._waver(qualm, why)
        elif not self._is_mixed:
            asker, asked = self._floor[-1], self._floor[-2]
            yield from self._send(Message(self._as_question(qualm), why=why, gist=self._say("heard_qualm", name=asker)))
            yield from self._send(Message(self._say("wave_aside"), asker, gist=self._say("waved_aside", name=asked)))

    def _intent(self, key: str, name: str) -> str:
        return self._voice.phrase("intent", self._say(key, name=name))

    def _say(self, key: str, **values: str) -> str:
        return self._streams[self._floor[-1]].say(TEXTS["play"][key]).format(**values)
