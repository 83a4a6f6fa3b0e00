"""Plays one of a scenario's reference behaviours."""

from collections.abc import Sequence

from scenarios.behaviours import Performance, Response
from scenarios.moves import Question, Step
from simulator.episode.actors import ASK_USER, Decision
from simulator.records import Call, EnvironmentTurn, UserTurn


class ScriptedAgent:
    def __init__(self, performance: Performance) -> None:
        self._moves = performance.moves()
        self._started = False

    async def decide(self, news: Sequence[UserTurn | EnvironmentTurn]) -> Decision:
        move = self._moves.send(_response(news[-1])) if self._started else next(self._moves)
        self._started = True
        match move.action:
            case Step(tool=tool, arguments=arguments):
                return Decision(move.thought, [Call(tool=tool, arguments=dict(arguments))])
            case Question(text=text):
                return Decision(move.thought, [Call(tool=ASK_USER, arguments={"question": text})])
            case report:
                return Decision(move.thought, answer=report)


def _response(turn: UserTurn | EnvironmentTurn) -> Response:
    if isinstance(turn, UserTurn):
        return Response(turn.content or "", confirms=turn.confirms)
    return Response(turn.content or "", failed=turn.failed)
