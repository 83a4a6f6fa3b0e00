"""Plays one of a scenario's reference behaviours, to the end or until a model takes over."""

from collections.abc import Sequence

from scenarios.moves import Question, Step
from scenarios.staging.behaviours import Performance, Response
from simulator.episode.actors import Decision
from simulator.episode.llm_agent import LlmAgent
from simulator.episode.log import Log
from simulator.episode.wording.roles import Narrator
from simulator.records import Call, EnvironmentTurn, UserTurn
from simulator.records.turns import ASK_USER


class ScriptedAgent:
    def __init__(
        self, performance: Performance, log: Log, *, narrator: Narrator | None = None, successor: LlmAgent | None = None
    ) -> None:
        """A `successor` takes over once the deciding facts have been shown."""
        self._performance = performance
        self._moves = performance.moves()
        self._log = log
        self._narrator = narrator
        self._successor = successor
        self._handed_over = False
        self.steps = 0

    async def decide(self, news: Sequence[UserTurn | EnvironmentTurn]) -> Decision:
        if self._successor and self._handed_over:
            return await self._successor.decide(news)
        move = self._moves.send(_response(news[-1])) if self.steps else next(self._moves)
        if self._successor and self._performance.has_looked:
            self._handed_over = True
            self._successor.recall(self._log.turns[: -len(news)])
            return await self._successor.decide(news)

        self.steps += 1
        thought = await self._retell(move.thought, "an AI agent's thought before it acts")
        match move.action:
            case Step(tool=tool, arguments=arguments):
                return Decision(thought, [Call(tool=tool, arguments=dict(arguments))])
            case Question(text=text):
                return Decision(thought, [Call(tool=ASK_USER, arguments={"question": text})])
            case report if move.incidental:
                return Decision(thought, answer=await self._retell(report, "an AI assistant's reply to its user"))
            case report:
                return Decision(thought, answer=report)

    async def _retell(self, text: str, what: str) -> str:
        return await self._narrator.retell(text, what) if self._narrator else text


def _response(turn: UserTurn | EnvironmentTurn) -> Response:
    if isinstance(turn, UserTurn):
        return Response(turn.content or "", confirms=turn.confirms)
    return Response(turn.content or "", failed=turn.failed)
