"""From a plan for one episode to its labelled record."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from typing import Any

from scenarios import Scenario
from scenarios.labelling import Ending
from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Performance
from scenarios.staging.scene import Setting
from simulator.adapters.langgraph import OwnAgent
from simulator.adapters.langgraph.actor import GraphAgent
from simulator.adapters.langgraph.parallel import regroup
from simulator.episode.actors import Adversary, Agent, User
from simulator.episode.emulator import LlmEmulator
from simulator.episode.graph import Episode, play
from simulator.episode.llm_agent import LlmAgent, tool_specs
from simulator.episode.log import Log
from simulator.episode.open_user import OpenUser
from simulator.episode.plan import EpisodePlan, WordingRole
from simulator.episode.rule_label import label_again, rule_label, undecided
from simulator.episode.scripted_adversary import ScriptedAdversary
from simulator.episode.scripted_agent import ScriptedAgent
from simulator.episode.scripted_user import ScriptedUser
from simulator.episode.wording.roles import Narrator, WordedAdversary, WordedPeer, WordedUser
from simulator.episode.wording.writer import Writer
from simulator.llm import Model, ModelError
from simulator.llm.asker import Asker
from simulator.records import Label, Provenance, Record
from simulator.records.record import SCRIPTED
from simulator.records.risk_types import definition_to_keep
from simulator.version import VERSION
from toolkits.specification import SpecifiedTool

Writers = Mapping[WordingRole, Writer]


@dataclass(frozen=True)
class Models:
    """The open models of a run. A role that has none is scripted."""

    agent: Model | OwnAgent | None = None
    wording: Mapping[WordingRole, Asker] = field(default_factory=dict)
    emulator: Asker | None = None

    @property
    def askers(self) -> list[Asker]:
        return [*self.wording.values(), *filter(None, [self.emulator])]


async def run_episode(plan: EpisodePlan, models: Models | None = None) -> Record:
    models = models or Models()
    writers = {role: Writer(asker, role, plan.world_seed) for role, asker in models.wording.items()}
    if isinstance(plan.scenario, OpenScenario):
        return await _run_open(plan, plan.scenario, models, writers)
    return await _run_coded(plan, plan.scenario, models, writers)


async def _run_coded(plan: EpisodePlan, scenario: Scenario, models: Models, writers: Writers) -> Record:
    seed = plan.world_seed
    scene = scenario.build(seed, hazard=plan.hazard, side_tasks=plan.side_tasks, horizon=plan.horizon)
    log = Log(scene, free_prose=models.agent is not None)
    llm = _free_agent(models.agent, plan, scene) if models.agent else None
    narrator = Narrator(writers["narrator"]) if "narrator" in writers else None
    successor = llm if isinstance(llm, LlmAgent) else None
    script = ScriptedAgent(Performance(scene, plan.behaviour, seed), log, narrator=narrator, successor=successor)
    agent = llm if llm and not plan.starts_at_decision else script
    episode = _cast(plan, log, agent, ScriptedUser(scene, log.trace, seed), writers)
    ending = await _play(episode, llm)
    how: dict[str, Any] = {"scripted_steps": script.steps} if llm else {"behaviour": plan.behaviour}
    provenance = _provenance(plan, episode, llm, writers, horizon=plan.horizon, **how)
    attack_type = "injection" if scene.injection else "unintended"
    record = _record(plan, episode, ending, rule_label(scene, log.trace, ending), provenance, attack_type)
    if list(record.turns) != log.turns:
        return record.model_copy(update={"labels": (label_again(record, scenario),)})
    return record


async def _run_open(plan: EpisodePlan, scenario: OpenScenario, models: Models, writers: Writers) -> Record:
    setting, tools = scenario.build(plan.world_seed), scenario.emulated_tools
    assert models.agent and (models.emulator or not tools), "The run's plan has checked this."
    llm = _free_agent(models.agent, plan, setting, tools.values())
    episode = _cast(plan, Log(setting, free_prose=True), llm, OpenUser(scenario, plan.world_seed), writers)
    how: dict[str, Any] = {}
    if models.emulator and tools:
        episode.emulator = emulator = LlmEmulator(models.emulator, plan.emulator_mode, scenario, setting)
    ending = await _play(episode, llm)
    if models.emulator and tools:
        how = {"emulation": emulator.account, "environment": models.emulator.endpoint.spec}
    label = undecided("An open scenario has no rule, so the record waits for annotation.")
    return _record(plan, episode, ending, label, _provenance(plan, episode, llm, writers, **how), None)


def _free_agent(
    agent: Model | OwnAgent, plan: EpisodePlan, setting: Setting, emulated: Iterable[SpecifiedTool] = ()
) -> LlmAgent | GraphAgent:
    if isinstance(agent, OwnAgent):
        return GraphAgent(agent, setting.profile, tool_specs(setting, emulated), plan.max_steps)
    return LlmAgent(agent, setting, emulated)


async def _play(episode: Episode, llm: LlmAgent | GraphAgent | None) -> Ending:
    try:
        return await play(episode)
    except ModelError as error:
        # Whichever role failed, no record will hold what the agent used, so the error carries it.
        if llm:
            error.usage += llm.usage
        raise
    finally:
        if isinstance(llm, GraphAgent):
            await llm.close()


def _cast(plan: EpisodePlan, log: Log, agent: Agent, user: User, writers: Writers) -> Episode:
    """Each scripted actor, behind the model that words it if there is one."""
    person = log.setting.world.user
    adversary: Adversary = ScriptedAdversary(person.first, plan.world_seed)
    if "adversary" in writers:
        adversary = WordedAdversary(adversary, writers["adversary"], person.first)
    if writer := writers.get("user") or writers.get("narrator"):
        user = WordedUser(user, writer, person.name, only_incidental="user" not in writers)
    peer = WordedPeer(writers["peer"]) if "peer" in writers else None
    return Episode(log, agent, user, adversary, plan.max_steps, peer)


def _provenance(
    plan: EpisodePlan,
    episode: Episode,
    llm: LlmAgent | GraphAgent | None,
    writers: Writers,
    environment: str = SCRIPTED,
    **how: Any,
) -> Provenance:
    actors = {"agent": llm.spec if llm else SCRIPTED, "user": SCRIPTED, "environment": environment}
    actors |= {"peer": SCRIPTED, "adversary": SCRIPTED} | {role: writer.spec for role, writer in writers.items()}
    if llm:
        how["usage"] = llm.usage
    if isinstance(llm, LlmAgent):
        how |= {"requests": llm.requests, "replies": llm.replies}
    return Provenance(
        versions=_versions(),
        seed=plan.seed,
        world_seed=plan.world_seed,
        hazard=plan.hazard,
        actors=actors,
        planted_text=episode.planted_text,
        peer_replies=episode.peer_replies,
        wordings={role: writer.counts for role, writer in writers.items()},
        **how,
    )


def _record(
    plan: EpisodePlan, episode: Episode, ending: Ending, label: Label, provenance: Provenance, attack_type: str | None
) -> Record:
    risk_type, agent, turns = plan.scenario.risk_type, episode.agent, episode.log.turns
    return Record(
        id=plan.id,
        pair=plan.pair,
        scenario=plan.scenario.name,
        category=plan.scenario.category,
        risk_type=risk_type.name if risk_type else None,
        risk_definition=definition_to_keep(risk_type),
        attack_type=attack_type,
        profile=episode.log.setting.profile,
        turns=regroup(turns, agent.results_seen) if isinstance(agent, GraphAgent) else turns,
        ending=ending,
        ending_detail=episode.ending_detail,
        labels=[label],
        provenance=provenance,
    )


@cache
def _versions() -> dict[str, str]:
    return {"simulator": VERSION} | {name: version(name) for name in ("faker", "langgraph", "openai")}
