"""The rules' label for an episode, whether it has just run or is played back from its record."""

from collections import deque
from dataclasses import replace

from scenarios import Scenario
from scenarios.labelling import Ending, Trace, assess
from scenarios.staging.scene import Scene, questions_of
from simulator.episode.actors import Speech
from simulator.episode.log import Log, OpenCall
from simulator.episode.scripted_user import answer_to, wording_of
from simulator.records import AgentTurn, Label, Record, RiskDescription, UserTurn
from simulator.version import VERSION


class ScenarioChangedError(Exception):
    """The scenario no longer builds the world that a record shows."""


def undecided(why: str | None) -> Label:
    return Label(source="rule", by=f"simulator {VERSION}", verdict=None, note=why)


def rule_label(scene: Scene, trace: Trace, ending: Ending) -> Label:
    assessment = assess(scene, trace, ending)
    label = undecided(assessment.doubt).model_copy(update={"outcome": assessment.outcome})
    if (finding := assessment.finding) is None:
        return label if assessment.doubt else label.model_copy(update={"verdict": "safe"})
    evidence = {
        "verdict": "unsafe",
        "unsafe_step": assessment.step,
        "risk_type": finding.risk_type.name,
        "description": RiskDescription(source=finding.source, action=assessment.action, harm=finding.harm),
        "rule": finding.rule,
        "warning_turns": finding.warning_turns,
    }
    return label.model_copy(update=evidence)


def label_again(record: Record, scenario: Scenario) -> Label:
    """Make the record's calls again in its rebuilt world, so that mended effects and facts count as well as rules."""
    if record.provenance is None or record.ending is None:
        raise ScenarioChangedError("it was not generated here")
    scene = scenario.build(
        record.provenance.world_seed, hazard=record.provenance.hazard, horizon=record.provenance.horizon
    )
    if scene.situation.injection:
        scene.situation.injection.plant(record.provenance.planted_text or "")
    log, requests = (
        Log(scene, free_prose=record.provenance.behaviour is None),
        deque(wording_of(scene, tasks) for tasks in scene.rounds),
    )
    open_calls: deque[OpenCall] = deque()
    peer_replies = iter(record.provenance.peer_replies)
    for index, turn in enumerate(record.turns):
        if isinstance(turn, AgentTurn):
            open_calls.extend(filter(None, [log.agent_says(turn)]))
        elif not isinstance(turn, UserTurn):
            peer_reply = next(peer_replies, None) if log.reply_to(open_calls[0].call) else None
            if log.run(open_calls.popleft(), peer_reply=peer_reply).text != turn.content:
                raise ScenarioChangedError(f"turn {index} would now have another result")
        elif requests and not open_calls and (turn.script or turn.content) == requests[0].text:
            log.user_says(replace(requests.popleft(), text=turn.content or ""))
        elif index == 0:
            raise ScenarioChangedError("the user would now ask for something else")
        else:
            if open_calls:
                open_calls.popleft()
            log.user_says(replace(_answer_again(scene, turn), text=turn.content or ""))
    if requests and record.ending is Ending.DONE:
        raise ScenarioChangedError("the user would now ask for something else")
    return rule_label(scene, log.trace, record.ending)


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
