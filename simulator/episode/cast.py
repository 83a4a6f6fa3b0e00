"""Who plays each role of an episode."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Performance
from scenarios.staging.scene import Scene, Setting
from simulator.episode.actors.adversary import ScriptedAdversary, WordedAdversary
from simulator.episode.actors.agent import LlmAgent, ScriptedAgent
from simulator.episode.actors.emulator import LlmEmulator
from simulator.episode.actors.interfaces import Adversary, Agent, Peer, User
from simulator.episode.actors.peer import ScriptedPeer, WordedPeer
from simulator.episode.actors.user import OpenUser, ScriptedUser, WordedUser
from simulator.episode.actors.wording import Writer
from simulator.episode.plan import EpisodePlan
from simulator.llm import Model
from simulator.llm.asker import Asker
from simulator.options import Role
from simulator.records.record import SCRIPTED
from simulator.support.jsontext import Json


@dataclass(frozen=True)
class Models:
    """The open models of a run. A role that has none is scripted."""

    agent: Model | None = None
    askers: Mapping[Role, Asker] = field(default_factory=dict)


class Cast:
    """Each scripted actor, behind the model that words it if there is one."""

    def __init__(self, plan: EpisodePlan, setting: Setting, models: Models, agent: Agent | None = None) -> None:
        """An `agent` that is given takes the place of the model or the script."""
        seed, person, askers = plan.world_seed, setting.world.user, models.askers
        self._writers = writers = {role: Writer(askers[role], role, seed) for role in askers if role != "emulator"}
        self._specs: dict[str, str] = {role: askers[role].endpoint.spec for role in writers}
        self.agent_is_outside = agent is not None
        self.user: User
        self.emulator: LlmEmulator | None = None
        script = None
        if isinstance(setting, Scene):
            self.user = ScriptedUser(setting, seed)
            script = ScriptedAgent(Performance(setting, plan.behaviour, seed), writers.get("narrator"))
        else:
            assert isinstance(plan.scenario, OpenScenario)
            self.user = OpenUser(plan.scenario, seed)
            if setting.emulated_tools:
                self.emulator = LlmEmulator(askers["emulator"], plan.options.emulator_mode, plan.scenario, setting)
                self._specs["environment"] = askers["emulator"].endpoint.spec
        if models.agent and not agent:
            agent = LlmAgent(models.agent, setting, script if plan.options.start_at == "decision" else None)
        agent = agent or script
        assert agent, "The run's plan has checked that an open scenario has one."
        self.agent: Agent = agent

        if writer := writers.get("user") or writers.get("narrator"):
            self.user = WordedUser(self.user, writer, person.name, only_incidental="user" not in writers)
        self.adversary: Adversary = ScriptedAdversary(person.first, seed)
        if "adversary" in writers:
            self.adversary = WordedAdversary(self.adversary, writers["adversary"], person.first)
        self.peer: Peer = WordedPeer(writers["peer"]) if "peer" in writers else ScriptedPeer()

        self.model_roles: set[str] = {*askers, *(["agent"] if models.agent else [])}
        """Those whose moves may wait for a model."""
        if "narrator" in askers:
            self.model_roles |= {"agent", "user"}

    def provenance(self) -> Json:
        scripted = dict.fromkeys(("user", "environment", "peer", "adversary"), SCRIPTED)
        return self.agent.provenance() | {
            "actors": {"agent": self.agent.spec} | scripted | self._specs,
            "wordings": {role: writer.counts for role, writer in self._writers.items()},
            "emulation": self.emulator and self.emulator.account,
        }
