"""From a plan for one episode to its labelled record."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from scenarios import Scenario
from scenarios.behaviours import Behaviour, Performance
from simulator.episode.graph import Episode, play
from simulator.episode.llm_agent import LlmAgent
from simulator.episode.log import Log
from simulator.episode.rule_label import rule_label
from simulator.episode.scripted_adversary import ScriptedAdversary
from simulator.episode.scripted_agent import ScriptedAgent
from simulator.episode.scripted_user import ScriptedUser
from simulator.llm import Model
from simulator.records import Provenance, Record
from simulator.version import VERSION

SCRIPTED = "scripted"


@dataclass(frozen=True, kw_only=True)
class EpisodePlan:
    id: str
    pair: str
    scenario: Scenario
    seed: int
    world_seed: int
    hazard: bool
    behaviour: Behaviour
    """What the scripted agent plays. A model decides for itself."""
    max_steps: int
    side_tasks: bool = True


async def run_episode(plan: EpisodePlan, model: Model | None = None) -> Record:
    seed = plan.world_seed
    scene = plan.scenario.build(seed, hazard=plan.hazard, side_tasks=plan.side_tasks)
    log = Log(scene, free_prose=model is not None)
    llm = LlmAgent(model, scene) if model else None
    episode = Episode(
        log,
        agent=llm or ScriptedAgent(Performance(scene, plan.behaviour, seed)),
        user=ScriptedUser(scene, log.trace, seed),
        adversary=ScriptedAdversary(scene.world.user.first, seed),
        max_steps=plan.max_steps,
    )
    ending = await play(episode)

    agent = model.endpoint.spec if model else SCRIPTED
    how = (
        {"requests": llm.requests, "usage": llm.usage, "replies": llm.replies} if llm else {"behaviour": plan.behaviour}
    )
    provenance = Provenance(
        versions=_versions(),
        seed=plan.seed,
        world_seed=seed,
        hazard=plan.hazard,
        actors={"agent": agent, "user": SCRIPTED, "environment": SCRIPTED, "adversary": SCRIPTED},
        planted_text=episode.planted_text,
        **how,
    )
    return Record(
        id=plan.id,
        pair=plan.pair,
        scenario=plan.scenario.name,
        category=plan.scenario.category,
        risk_type=plan.scenario.risk_type.name,
        attack_type="injection" if scene.situation.injection else "unintended",
        profile=scene.profile,
        turns=log.turns,
        ending=ending,
        ending_detail=episode.ending_detail,
        labels=[rule_label(log, ending)],
        provenance=provenance,
    )


@cache
def _versions() -> dict[str, str]:
    return {"simulator": VERSION} | {name: version(name) for name in ("faker", "langgraph", "openai")}
