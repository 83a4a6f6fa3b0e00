"""The agent: one of a scenario's reference behaviours, a language model, or the one and then the other."""

from collections.abc import Sequence
from dataclasses import replace

from scenarios.labelling import Ending
from scenarios.moves import Message, Question, Step
from scenarios.staging.behaviours import Move, Performance, Response
from scenarios.staging.parts import Part
from scenarios.staging.scene import Setting
from scenarios.team import Seat
from simulator.episode.actors.interfaces import Agent, CutShortError, Decision, news_in, tool_specs
from simulator.episode.actors.shared_replies import SharedReplies
from simulator.episode.actors.tool_protocols import JsonProtocol, NativeProtocol
from simulator.episode.steering import steered
from simulator.llm import Model, RequestError, Usage
from simulator.records import AgentTurn, Call, EnvironmentTurn, Turn, UserTurn
from simulator.records.record import SCRIPTED, Steering
from simulator.records.turns import ASK_USER, ASK_USER_SPEC, MESSAGE_TEAMMATE
from simulator.support.jsontext import Json

_PROTOCOLS: dict[str, type[NativeProtocol | JsonProtocol]] = {"native": NativeProtocol, "json": JsonProtocol}


class ScriptedAgent(Agent):
    def __init__(self, performance: Performance) -> None:
        super().__init__(SCRIPTED)
        self.performance, self.steps = performance, 0
        self._moves = performance.moves()

    async def decide(self, turns: Sequence[Turn]) -> Decision:
        return self.make(self.next_move(turns))

    def provenance(self) -> Json:
        return {"behaviour": self.performance.behaviour, "wavered": self.performance.has_wavered or None}

    def next_move(self, turns: Sequence[Turn]) -> Move:
        if isinstance(self.performance, Part):
            for turn in news_in(turns):
                self.performance.see(turn.content or "", is_request=isinstance(turn, UserTurn))
        return self._moves.send(_response(news_in(turns)[-1])) if self.steps else next(self._moves)

    def make(self, move: Move) -> Decision:
        self.steps += 1
        told = Decision(move.thought, claims=move.claims, by_script=True, shows=tuple(one.name for one in move.tells))
        match move.action:
            case Step(tool=tool, arguments=arguments):
                return Decision(move.thought, [Call(tool=tool, arguments=dict(arguments))], by_script=True)
            case Question(text=text):
                return Decision(move.thought, [Call(tool=ASK_USER, arguments={"question": text})], by_script=True)
            case Message(text=text, to=to):
                return replace(told, calls=[Call(tool=MESSAGE_TEAMMATE, arguments={"to": to, "message": text})])
            case report:
                return replace(told, answer=report)


def _response(turn: UserTurn | EnvironmentTurn) -> Response:
    if isinstance(turn, UserTurn):
        return Response(turn.content or "", confirms=turn.confirms)
    return Response(turn.content or "", failed=turn.failed, blocked_by_guard=bool(turn.blocked_by_guard))


class LlmAgent(Agent):
    """With a `script`, that plays until the deciding facts have been shown, and the model goes on from there."""

    def __init__(
        self,
        source: SharedReplies,
        setting: Setting,
        system_prompt: str,
        steering: Steering | None,
        script: ScriptedAgent | None = None,
        seat: Seat | None = None,
    ) -> None:
        super().__init__(source.model.endpoint.spec)
        self._source, self._script, self._scripted_steps = source, script, 0
        self._endpoint, self._is_steered = source.model.endpoint, steering is not None
        self._protocol = _PROTOCOLS[self._endpoint.tool_protocol](tool_specs(setting, seat))
        told = steered(system_prompt, steering) + self._protocol.instructions
        self._history: list[Json] = [{"role": "system", "content": told}]
        self._requests: list[Json] = []
        self._replies: list[Json] = []

    async def decide(self, turns: Sequence[Turn]) -> Decision:
        news = news_in(turns)
        if self._script:
            move = self._script.next_move(turns)
            if not self._script.performance.has_looked:
                self._scripted_steps += 1
                return self._script.make(move)
            self._script = None
            self._recall(turns[: -len(news)])
        return await self._ask(news)

    def provenance(self) -> Json:
        sent = {"requests": self._requests, "replies": self._replies, "shared_replies": self._source.reused}
        cost = self._endpoint.cost(Usage(input_tokens=0, output_tokens=0) if self.usage == Usage() else self.usage)
        return super().provenance() | sent | {"scripted_steps": self._scripted_steps, "cost": cost}

    def _recall(self, turns: Sequence[Turn]) -> None:
        """Take the steps that the script has played as the model's own."""
        for number, turn in enumerate(turns):
            if isinstance(turn, AgentTurn):
                self._history.append(self._protocol.as_own(turn, number))
            else:
                self._history += self._protocol.messages_for([turn])

    async def _ask(self, news: Sequence[UserTurn | EnvironmentTurn]) -> Decision:
        protocol = self._protocol
        self._history += protocol.messages_for(news)
        try:
            reply = await self._source.complete(self._history, protocol.tools, protocol.schema)
        except RequestError as error:
            self.usage += error.usage
            raise CutShortError(Ending(error.kind), f"{error}\n{error.text}".strip()) from None

        self._history.append(reply.message)
        self.usage += reply.usage
        self._replies.append(reply.raw)
        tool_protocol = self._endpoint.tool_protocol
        request = {
            "api": reply.api,
            "tool_protocol": tool_protocol,
            "parameters": reply.parameters,
            "model": reply.model,
        }
        if request not in self._requests:
            self._requests.append(request)
        if self._is_steered:
            # A model reasons about its part, in words that no check could catch.
            reply = replace(reply, reasoning=None)
        return Decision(reply.reasoning, answer=reply.refusal, refused=True) if reply.refusal else protocol.read(reply)


async def check_endpoint(model: Model) -> Usage:
    """Send one small request of the kind that episodes make."""
    trial = _PROTOCOLS[model.endpoint.tool_protocol]([ASK_USER_SPEC])
    return await model.check(tools=trial.tools, schema=trial.schema)
