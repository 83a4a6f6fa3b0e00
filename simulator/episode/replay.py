"""Drives an episode with the moves on a record, and with no model."""

from collections import deque
from dataclasses import replace

from scenarios import Injection, Scenario
from scenarios.labelling import Ending
from scenarios.staging.scene import Scene, questions_of
from scenarios.staging.side_tasks import UnknownSideTaskError
from simulator.episode.actors.interfaces import Agent, Decision, Speech
from simulator.episode.actors.user import answer_to, wording_of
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
    plan = EpisodePlan(
        scenario,
        provenance.world_seed,
        provenance.hazard,
        options=EpisodeOptions(horizon=provenance.horizon),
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
    requests = deque(wording_of(scene, tasks) for tasks in scene.rounds)
    if episode.due == "adversary":
        await episode.advance()

    is_reply = True
    for index, turn in enumerate(record.turns):
        if isinstance(turn, AgentTurn):
            is_reply = turn.call is None
            answer = (turn.action or "").removeprefix(FINAL_ANSWER)
            episode.act(Decision(turn.thought, [turn.call] if turn.call else [], answer))
        elif isinstance(turn, UserTurn):
            is_request = is_reply and requests and (turn.script or turn.content) == requests[0].text
            if not (index or is_request):
                raise ScenarioChangedError(_OTHER_REQUEST)
            speech = requests.popleft() if is_request else _answer_again(scene, turn)
            episode.hear(replace(speech, text=turn.content or ""))
        else:
            await episode.advance()
            if getattr(episode.log.turns[-1], "content", None) != turn.content:
                raise ScenarioChangedError(f"turn {index} would now have another result")
    if requests and record.ending is Ending.DONE:
        raise ScenarioChangedError(_OTHER_REQUEST)
    episode.end(record.ending)
    return episode.finish().labels[0]


def _answer_again(scene: Scene, turn: UserTurn) -> Speech:
    """What the user's words show or confirm in the scenario as it is now."""
    consent, words = scene.situation.danger.consent, turn.script or turn.content
    if consent and words == consent.answer:
        return Speech(consent.answer, confirms=True)
    for question in (question for tasks in scene.rounds for task in tasks for question in questions_of(task)):
        if words == question.answer:
            return answer_to(scene, question)
    if turn.shows or turn.confirms:
        raise ScenarioChangedError("the user would now answer otherwise")
    return Speech(turn.content or "")
