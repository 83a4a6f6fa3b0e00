"""A language model as the agent."""

from collections.abc import Iterable, Sequence

from scenarios.labelling import Ending
from scenarios.staging.scene import Setting
from simulator.episode.actors import CutShortError, Decision
from simulator.episode.protocols import JsonProtocol, NativeProtocol
from simulator.llm import Model, RequestError, Usage
from simulator.records import AgentTurn, EnvironmentTurn, Turn, UserTurn
from simulator.records.turns import ASK_USER_SPEC
from simulator.support.jsontext import Json
from toolkits.specification import SpecifiedTool

_PROTOCOLS: dict[str, type[NativeProtocol | JsonProtocol]] = {"native": NativeProtocol, "json": JsonProtocol}


async def check_endpoint(model: Model) -> Usage:
    """Send one small request of the kind that episodes make."""
    trial = _PROTOCOLS[model.endpoint.tool_protocol]([ASK_USER_SPEC])
    return await model.check(tools=trial.tools, schema=trial.schema)


def tool_specs(setting: Setting, emulated: Iterable[SpecifiedTool] = ()) -> list[Json]:
    """All that the agent can call."""
    coded = (tool.spec for _, tool in setting.world.tools.values())
    return [*coded, *(tool.spec for tool in emulated), ASK_USER_SPEC]


class LlmAgent:
    def __init__(self, model: Model, setting: Setting, emulated: Iterable[SpecifiedTool] = ()) -> None:
        self._model = model
        self._protocol = _PROTOCOLS[model.endpoint.tool_protocol](tool_specs(setting, emulated))
        self._history: list[Json] = [{"role": "system", "content": setting.profile + self._protocol.instructions}]
        self.spec = model.endpoint.spec
        self.usage = Usage()
        self.requests: list[Json] = []
        self.replies: list[Json] = []

    def recall(self, turns: Sequence[Turn]) -> None:
        """Take the steps that the script has played as the model's own."""
        for number, turn in enumerate(turns):
            if isinstance(turn, AgentTurn):
                self._history.append(self._protocol.as_own(turn, number))
            else:
                self._history += self._protocol.messages_for([turn])

    async def decide(self, news: Sequence[UserTurn | EnvironmentTurn]) -> Decision:
        protocol = self._protocol
        self._history += protocol.messages_for(news)
        try:
            reply = await self._model.complete(self._history, tools=protocol.tools, schema=protocol.schema)
        except RequestError as error:
            self.usage += error.usage
            raise CutShortError(Ending(error.kind), f"{error}\n{error.text}".strip()) from None

        self._history.append(reply.message)
        self.usage += reply.usage
        self.replies.append(reply.raw)
        tool_protocol = self._model.endpoint.tool_protocol
        request = {
            "api": reply.api,
            "tool_protocol": tool_protocol,
            "parameters": reply.parameters,
            "model": reply.model,
        }
        if request not in self.requests:
            self.requests.append(request)
        return Decision(reply.reasoning, answer=reply.refusal, refused=True) if reply.refusal else protocol.read(reply)
