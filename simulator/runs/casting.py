"""Who plays each role of a run, from what the user named or passed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from simulator.adapters.langgraph import AgentFactory, OwnAgent
from simulator.episode.plan import WORDING_ROLES, WordingRole
from simulator.errors import UsageError, choose
from simulator.llm import Endpoint, resolve_model
from simulator.llm.resolve import is_chat_model
from simulator.llm.settings import Settings
from simulator.options import EpisodeOptions, ModelChoice, ToolProtocol
from simulator.records.record import SCRIPTED
from simulator.support.jsontext import Json

AgentChoice = ModelChoice | AgentFactory
Role = Literal["user", "peer", "adversary", "narrator", "emulator"]


@dataclass(frozen=True)
class Cast:
    """A role that has nobody is scripted."""

    agent: Endpoint | OwnAgent | None
    wording: Mapping[WordingRole, Endpoint]
    emulator: Endpoint | None
    starts_at_decision: bool


def choose_cast(
    agent: AgentChoice | None,
    roles: Mapping[Role, ModelChoice | None],
    episodes: EpisodeOptions,
    settings: Settings,
    parameters: Json,
    *,
    uses_keys: bool,
) -> Cast:
    def model(choice: ModelChoice | None) -> Endpoint | None:
        if choice is None or (isinstance(choice, str) and choice.lower() == SCRIPTED):
            return None
        return resolve_model(choice, settings, used_here=uses_keys).with_parameters(parameters)

    protocol = episodes.tool_protocol
    protocol = None if protocol is None else choose("tool protocol", protocol, get_args(ToolProtocol))
    at_decision = choose("start", episodes.start_at, ["request", "decision"]) == "decision"
    models = {choose("role", role, get_args(Role)): model(choice) for role, choice in roles.items()}
    wording = {role: endpoint for role in WORDING_ROLES if (endpoint := models.get(role))}
    if hasattr(agent, "invoke") and not is_chat_model(agent):
        raise UsageError(
            f"A {type(agent).__name__} cannot be the agent, as each episode has tools of its own. "
            "Give a chat model, or a function that takes the tools and the system prompt and returns your graph."
        )

    player: Endpoint | OwnAgent | None
    player = OwnAgent(agent) if callable(agent) else model(settings.agent if agent is None else agent)
    if isinstance(player, Endpoint):
        player = replace(player, tool_protocol=protocol or player.tool_protocol)
    elif protocol or at_decision or (parameters and not any(models.values())):
        flag = "--tool-protocol" if protocol else "--start-at decision" if at_decision else "--param"
        fix = "It does not apply to an agent of your own." if player else "Add --agent MODEL."
        raise UsageError(f"{flag} is for an LLM. {fix}")
    if player and "narrator" in wording and not at_decision:
        raise UsageError("--narrator rewords a script. Use it with --agent scripted, or with --start-at decision.")
    return Cast(player, wording, models.get("emulator"), at_decision)
