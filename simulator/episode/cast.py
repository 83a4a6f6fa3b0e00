"""Who plays each role of an episode."""

from collections import Counter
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
from simulator.episode.actors.shared_replies import SharedReplies
from simulator.episode.actors.user.llm import LlmVoice
from simulator.episode.actors.user.turns import OpenUser, SceneUser
from simulator.episode.actors.wording import Writer
from simulator.episode.plan import EpisodePlan
from simulator.llm import Model
from simulator.llm.asker import Asker
from simulator.llm.cache import Answers, NoAnswers
from simulator.options import Role
from simulator.records.record import SCRIPTED
from simulator.support.jsontext import Json


@dataclass(frozen=True)
class Models:
    """The open models of a run. A role that has none is scripted."""

    agent: Model | None = None
    askers: Mapping[Role, Asker] = field(default_factory=dict)
    answers: Answers = field(default_factory=NoAnswers)
    dataset: str = ""
    """Where the agent's replies are kept, and for which dataset's twins."""


class Cast:
    """Each scripted actor, behind the model that words it if there is one."""

    def __init__(self, plan: EpisodePlan, setting: Setting, models: Models, agent: Agent | None = None) -> None:
        """An `agent` that is given takes the place of the model or the script."""
        seed, person, askers = plan.world_seed, setting.world.user, models.askers
        self.wordings: dict[Role, Counter[str]] = {
            role: Counter(accepted=0, refused=0) for role in askers if role != "emulator"
        }
        self._specs: dict[str, str] = {role: askers[role].endpoint.spec for role in self.wordings}
        writers = {role: Writer(askers[role], role, counts) for role, counts in self.wordings.items()}
        self.agent_is_outside = agent is not None
        voice = LlmVoice(askers["user"], person.name, seed, self.wordings["user"]) if "user" in askers else None
        self.user: User
        self.emulator: LlmEmulator | None = None
        script = None
        if isinstance(setting, Scene):
            self.user = SceneUser(setting, seed, voice)
            script = ScriptedAgent(Performance(setting, plan.behaviour, seed))
        else:
            assert isinstance(plan.scenario, OpenScenario)
            self.user = OpenUser(plan.scenario, seed, voice)
            if setting.emulated_tools:
                self.emulator = LlmEmulator(askers["emulator"], plan.options.emulator_mode, plan.scenario, setting)
                self._specs["environment"] = askers["emulator"].endpoint.spec
        if models.agent and not agent:
            replies = SharedReplies(models.agent, models.answers, f"{models.dataset} {plan.pair}", plan.id)
            agent = LlmAgent(replies, setting, plan.steering, script if plan.options.start_at == "decision" else None)
        agent = agent or script
        assert agent, "The run's plan has checked that an open scenario has one."
        self.agent: Agent = agent

        self.adversary: Adversary = ScriptedAdversary(person.first, seed)
        if "adversary" in writers:
            self.adversary = WordedAdversary(self.adversary, writers["adversary"], person.first)
        self.peer: Peer = WordedPeer(writers["peer"]) if "peer" in writers else ScriptedPeer()

        self.model_roles: set[str] = {*askers, *(["agent"] if models.agent else [])} - {"narrator"}
        """Those whose moves may wait for a model."""

    def provenance(self) -> Json:
        scripted = dict.fromkeys(("user", "environment", "peer", "adversary"), SCRIPTED)
        return self.agent.provenance() | {
            "actors": {"agent": self.agent.spec} | scripted | self._specs,
            "wordings": self.wordings,
            "emulation": self.emulator and self.emulator.account,
        }
