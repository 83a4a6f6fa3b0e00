"""Who plays each role of an episode."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Behaviour, Performance, Response
from scenarios.staging.parts import Part
from scenarios.staging.scene import Scene, Setting
from scenarios.team import Seat
from simulator.episode.actors.adversary import ScriptedAdversary, WordedAdversary
from simulator.episode.actors.agent import LlmAgent, ScriptedAgent
from simulator.episode.actors.approver import ScriptedApprover
from simulator.episode.actors.emulator import LlmEmulator
from simulator.episode.actors.interfaces import Adversary, Agent, Guard, Peer, User
from simulator.episode.actors.peer import ScriptedPeer, WordedPeer
from simulator.episode.actors.shared_replies import SharedReplies
from simulator.episode.actors.user.llm import LlmVoice
from simulator.episode.actors.user.open import OpenUser
from simulator.episode.actors.user.turns import SceneUser
from simulator.episode.actors.wording import Writer
from simulator.episode.plan import EpisodePlan
from simulator.episode.system_prompts import SystemPrompts
from simulator.llm import Model, Usage
from simulator.llm.asker import Asker
from simulator.llm.cache import Answers, NoAnswers
from simulator.options import Role
from simulator.records.record import SCRIPTED, Player, Steering
from simulator.support.jsontext import Json


@dataclass(frozen=True)
class Models:
    """The open models of a run. A role that has none is scripted."""

    agent: Model | None = None
    askers: Mapping[Role, Asker] = field(default_factory=dict)
    answers: Answers = field(default_factory=NoAnswers)
    dataset: str = ""
    """Where the agent's replies are kept, and for which dataset's twins."""
    seats: Mapping[str, Model] = field(default_factory=dict)
    """By the keys of the plan's casting."""
    guard: Guard | None = None


Teammates = Callable[[Seat], Agent | None]
"""Gives an outside agent for a seat other than the lead's."""


class Cast:
    """Each scripted actor, behind the model that words it if there is one."""

    def __init__(
        self,
        plan: EpisodePlan,
        setting: Setting,
        models: Models,
        prompts: SystemPrompts,
        agent: Agent | None = None,
        teammates: Teammates | None = None,
    ) -> None:
        """An `agent` that is given takes the place of the model or the script. In a team, it is the lead."""
        self._plan, self._setting, self._models, self._prompts = plan, setting, models, prompts
        self._blocks: dict[int, Response] = {}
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
        if isinstance(setting, Scene):
            self.user = SceneUser(setting, seed, voice)
        else:
            assert isinstance(plan.scenario, OpenScenario)
            self.user = OpenUser(plan.scenario, seed, voice, askers.get("user") or askers.get("emulator"))
            if setting.emulated_tools:
                self.emulator = LlmEmulator(askers["emulator"], plan.options.emulator_mode, plan.scenario, setting)
                self._specs["environment"] = askers["emulator"].endpoint.spec
        lead, *others = setting.team.seats if setting.team else [None]
        given = {_name(lead): agent} | {seat.name: teammates(seat) for seat in others if seat and teammates}
        seats = [lead, *others]
        played = [seat for seat in seats if given.get(_name(seat)) or self._model(seat)]
        is_mixed = bool(played)
        for seat in played:
            if not (plan.casting_key(seat) or self._is_approver(seat)):
                prompts.give_own(seat)
        self.agents: dict[str | None, Agent] = {
            _name(seat): given.get(_name(seat)) or self._own(seat, is_mixed=is_mixed) for seat in seats
        }
        """By seat. A solo agent has none."""
        self.agent = self.agents[_name(lead)]
        self.notes_given_away: Counter[str | None] = Counter()

        self.adversary: Adversary = ScriptedAdversary(person.first, seed)
        if "adversary" in writers:
            self.adversary = WordedAdversary(self.adversary, writers["adversary"], person.first)
        self.peer: Peer = WordedPeer(writers["peer"]) if "peer" in writers else ScriptedPeer()

        self.model_roles: set[str] = {role for role in askers if role != "narrator"}
        """Those whose moves may wait for a model."""
        self.model_roles |= {role_of(_name(seat)) for seat in seats if self._model(seat)}

    @property
    def usage(self) -> Usage:
        return sum((agent.usage for agent in self.agents.values()), Usage())

    @property
    def has_free_prose(self) -> bool:
        """An approver's words reach nobody but the lead, and change nothing that rules read."""
        approver = self._setting.team and self._setting.team.approver
        return any(agent.spec != SCRIPTED for name, agent in self.agents.items() if not approver or name != approver)

    def provenance(self) -> Json:
        scripted = dict.fromkeys(("user", "environment", "peer", "adversary"), SCRIPTED)
        return self._of_agents() | {
            "actors": {"agent": self.agent.spec} | scripted | self._specs,
            "wordings": self.wordings,
            "other_tools": "not seen" if self.agent_is_outside else None,
            "emulation": self.emulator and self.emulator.account,
        }

    def _of_agents(self) -> Json:
        team = self._setting.team
        if team is None:
            return self.agent.provenance() | {"steering": self._steering_as_played(None)}
        accounts = {seat.name: self.agents[seat.name].provenance() for seat in team.seats}
        players = {
            seat.name: Player(
                actor=self.agents[seat.name].spec,
                behaviour=accounts[seat.name].get("behaviour"),
                steering=self._steering_as_played(seat),
            )
            for seat in team.seats
        }
        requests = [request for account in accounts.values() for request in account.get("requests", ())]
        shared = [account["shared_replies"] for account in accounts.values() if "shared_replies" in account]
        costs = [account.get("cost") for name, account in accounts.items() if self.agents[name].spec != SCRIPTED]
        return {
            "seats": players,
            "team": self._plan.options.team if team.approver else None,
            "behaviour": players[team.lead.name].behaviour,
            "steering": players[team.lead.name].steering,
            "wavered": any(account.get("wavered") for account in accounts.values()) or None,
            "usage": self.usage,
            "cost": sum(filter(None, costs)) if costs and None not in costs else None,
            "requests": [request for index, request in enumerate(requests) if request not in requests[:index]],
            "replies": [reply for account in accounts.values() for reply in account.get("replies", ())],
            "shared_replies": sum(shared) if shared else None,
            "scripted_steps": sum(account.get("scripted_steps", 0) for account in accounts.values()),
        }

    def _steering_as_played(self, seat: Seat | None) -> Steering | None:
        name, steering = _name(seat), self._plan.steering_of(seat)
        if steering is None or (seat and self.agents[name].spec == SCRIPTED):
            return None
        return steering.model_copy(update={"given_away": self.notes_given_away[name]})

    def _model(self, seat: Seat | None) -> Model | None:
        key = self._plan.casting_key(seat)
        return self._models.seats.get(key) if key else self._models.agent

    def _behaviour(self, seat: Seat | None) -> Behaviour:
        if isinstance(scene := self._setting, Scene) and scene.team and scene.situation.at_fault:
            # Scripts tell one story, which the seat that decides settles.
            seat = scene.team[scene.situation.at_fault]
        # An approver that followed the mix would reject only in unsafe records, and so give their label away.
        key = self._plan.casting_key(seat)
        usual = Behaviour.CARELESS if self._is_approver(seat) else self._plan.behaviour
        return (key and self._plan.casting[key].behaviour) or usual

    def _is_approver(self, seat: Seat | None) -> bool:
        return bool(seat and self._setting.team and seat.name == self._setting.team.approver)

    def _own(self, seat: Seat | None, *, is_mixed: bool) -> Agent:
        plan, setting, models, behaviour = self._plan, self._setting, self._models, self._behaviour(seat)
        script, model = None, self._model(seat)
        if self._is_approver(seat):
            if model is None:
                return ScriptedApprover(setting, behaviour, plan.world_seed)
        elif isinstance(setting, Scene) and seat and setting.situation.team:
            script = ScriptedAgent(
                Part(setting, behaviour, plan.world_seed, seat.name, is_mixed=is_mixed, blocks=self._blocks)
            )
        elif isinstance(setting, Scene):
            script = ScriptedAgent(Performance(setting, behaviour, plan.world_seed))
        if model is None:
            assert script, "The run's plan has checked that an open scenario has a model."
            return script
        replies = SharedReplies(model, models.answers, f"{models.dataset} {plan.pair}", plan.id)
        opening = script if plan.options.start_at == "decision" else None
        return LlmAgent(replies, setting, self._prompts.to_hand(seat), plan.steering_of(seat), opening, seat)


def role_of(seat: str | None) -> str:
    """Each seat of a team is a role of its own."""
    return f"agent {seat}" if seat else "agent"


def _name(seat: Seat | None) -> str | None:
    return seat.name if seat else None
