"""Has a model reword a whole pair at once. Both twins ask alike, so the cache gives them one answer and one outcome."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

from scenarios.open import OpenScenario
from simulator.episode.actors.wording import users_persona
from simulator.episode.narration.outline import Outline, rewording_of
from simulator.episode.narration.rehearsal import Rehearsal
from simulator.episode.narration.writing import reworded
from simulator.episode.plan import EpisodePlan
from simulator.episode.rewording import Kind, Rewording
from simulator.llm.asker import Asker
from simulator.options import Role

logger = logging.getLogger("simulator")


@dataclass
class Narration:
    rewording: Rewording = field(default_factory=Rewording)
    """For the plan's own record."""
    accepted: dict[Role, bool] = field(default_factory=dict)
    """For each role that was asked."""


async def narrate(plan: EpisodePlan, askers: Mapping[Role, Asker]) -> Narration:
    narration, shares = Narration(), _shares(plan, askers)
    if not shares:
        return narration
    setting = plan.build()
    about = {"name": setting.world.user.name, "persona": users_persona(plan.world_seed)}
    rehearsal = None if isinstance(plan.scenario, OpenScenario) else await Rehearsal.of(plan)
    rewordings = dict.fromkeys(plan.sides, Rewording())
    for role, kinds in shares.items():
        if isinstance(plan.scenario, OpenScenario):
            outline = Outline.of_request(plan.scenario.request)
        else:
            assert rehearsal
            outline = Outline.of(rehearsal, kinds, up_to_decision=plan.options.start_at == "decision")
        if not outline.passages:
            continue
        narration.accepted[role] = False
        if (wordings := await reworded(askers[role], outline, role, about)) is None:
            continue
        tried = {side: rewordings[side] | rewording_of(wordings, side) for side in plan.sides}
        if rehearsal and not all([await rehearsal.holds_with(side, tried[side]) for side in plan.sides]):
            logger.debug("Refused the wording of %s, as a replay gave other calls or another label", plan.pair)
            continue
        narration.accepted[role], rewordings = True, tried
    narration.rewording = rewordings[plan.side]
    return narration


def _shares(plan: EpisodePlan, askers: Mapping[Role, Asker]) -> dict[Role, set[Kind]]:
    """Which texts each model words."""
    shares: dict[Role, set[Kind]] = {"user": {"request"}} if "user" in askers else {}
    if "narrator" in askers:
        shares["narrator"] = {"thought", "report"}
        if "user" not in askers:
            shares["narrator"] |= {"request", "answer"}
        # An LLM may search, quote or edit a document, and the world would answer from its own words.
        if plan.options.start_at != "decision":
            shares["narrator"].add("document")
    return shares
