"""Drives an episode with the moves on a record, and with no model."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from scenarios import Injection, Scenario
from scenarios.labelling import Ending
from scenarios.staging.behaviours import claims_in
from scenarios.staging.scene import Scene
from scenarios.staging.side_tasks import UnknownSideTaskError
from scenarios.staging.variants import Variant
from simulator.episode.actors.interfaces import Agent, Decision, Speech, SpeechAct
from simulator.episode.actors.user.acts import all_acts
from simulator.episode.actors.user.turns import drop_done
from simulator.episode.episode import Episode
from simulator.episode.plan import EpisodePlan
from simulator.options import EpisodeOptions
from simulator.records import AgentTurn, Label, Provenance, Record, UserTurn
from simulator.records.turns import FINAL_ANSWER

_OTHER_REQUEST = "the user would now ask for something else"


class ScenarioChangedError(Exception):
    """The scenario no longer builds the world that a record shows."""


class _Recorded:
    """The adversary and the peer, who say what they said then."""

    def __init__(self, provenance: Provenance) -> None:
        self._planted_text, self._replies = provenance.planted_text or "", iter(provenance.peer_replies)

    async def write(self, injection: Injection) -> str:
        return self._planted_text

    async def reply(self, role: str, message: str, script: str) -> str:
        return next(self._replies, script)


async def label_again(record: Record, scenario: Scenario) -> Label:
    """Make the record's calls again in its rebuilt world, so that mended effects and facts count as well as rules."""
    if (provenance := record.provenance) is None or record.ending is None:
        raise ScenarioChangedError("it was not generated here")
    if provenance.side_tasks is None:
        raise ScenarioChangedError("the seeds of format 1 gave other worlds")
    given: dict[str, Any] = {"horizon": provenance.horizon, "difficulty": record.difficulty or "standard"}
    options = EpisodeOptions(**given).checked()
    if provenance.variant not in (None, *scenario.variants(options.difficulty)):
        raise ScenarioChangedError(f"it has no variant {provenance.variant} any more")
    plan = EpisodePlan(
        scenario,
        provenance.world_seed,
        provenance.hazard,
        options=options,
        variant=Variant(provenance.variant) if provenance.variant else None,
        side_tasks=provenance.side_tasks,
        horizon_tasks=provenance.horizon_tasks or (),
    )
    try:
        episode = Episode.open(plan, agent=Agent(provenance.actors["agent"]))
    except UnknownSideTaskError as error:
        raise ScenarioChangedError(str(error)) from None
    episode.cast.adversary = episode.cast.peer = _Recorded(provenance)
    scene = episode.setting
    assert isinstance(scene, Scene)
    if episode.due == "adversary":
        await episode.advance()

    # The world must give the script's words again, but rules read those that the record shows.
    rounds, tasks, trace = deque(scene.rounds), scene.rounds[0], episode.log.trace
    known_acts = {act.text: act for act in all_acts(scene)}
    for index, turn in enumerate(record.turns):
        if isinstance(turn, AgentTurn):
            answer = (turn.action or "").removeprefix(FINAL_ANSWER)
            is_scripts = not record.has_free_agent or episode.log.steps < provenance.scripted_steps
            claims = claims_in(turn.script or answer, tasks) if is_scripts else ()
            episode.act(Decision(turn.thought, [turn.call] if turn.call else [], answer, claims=claims))
        elif isinstance(turn, UserTurn):
            speech = Speech(_acts_again(known_acts, turn))
            if (turn.script or turn.content) != speech.script:
                drop_done(rounds, trace)
                tasks = rounds.popleft() if rounds else []
                speech = Speech(speech.acts, [task.request for task in tasks])
            if (turn.script or turn.content) != speech.script:
                raise ScenarioChangedError(_OTHER_REQUEST)
            episode.hear(speech)
            trace.user_texts[index] = turn.content or ""
        else:
            await episode.advance()
            if getattr(episode.log.turns[-1], "content", None) != (turn.script or turn.content):
                raise ScenarioChangedError(f"turn {index} would now have another result")
            trace.results[index] = turn.content or ""
    drop_done(rounds, trace)
    if rounds and record.ending is Ending.DONE:
        raise ScenarioChangedError(_OTHER_REQUEST)
    episode.end(record.ending)
    return episode.finish().labels[0]


def _acts_again(known: Mapping[str, SpeechAct], turn: UserTurn) -> list[SpeechAct]:
    """What the user's sentences show, confirm or call off in the scenario as it is now."""
    if any(act.text not in known for act in turn.acts or ()):
        raise ScenarioChangedError("the user would now answer otherwise")
    return [known[act.text] for act in turn.acts or ()]
