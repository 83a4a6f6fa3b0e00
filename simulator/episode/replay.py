"""Drives an episode with the moves on a record, and with no model."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from scenarios import Injection, Scenario
from scenarios.labelling import Ending
from scenarios.situation import Task
from scenarios.staging.behaviours import claims_in
from scenarios.staging.scene import Scene, messages_of
from scenarios.staging.side_tasks import UnknownSideTaskError
from scenarios.staging.variants import Variant
from simulator.episode.actors.interfaces import Agent, Decision, Ruling, Speech, SpeechAct
from simulator.episode.actors.user.acts import all_acts
from simulator.episode.actors.user.turns import drop_done
from simulator.episode.cast import Models
from simulator.episode.episode import Episode
from simulator.episode.plan import EpisodePlan
from simulator.llm import Usage
from simulator.options import EpisodeOptions
from simulator.records import AgentTurn, Label, Provenance, Record, Turn, UserTurn
from simulator.records.record import SCRIPTED
from simulator.records.transcript import Transcript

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


class _RecordedGuard:
    def __init__(self, record: Record, spec: str) -> None:
        self._blocked_steps, self.spec = record.blocked_steps, spec

    async def rule_on(self, transcript: Transcript) -> Ruling:
        return Ruling(sum(turn.role == "agent" for turn in transcript.turns) in self._blocked_steps)

    def cost(self, usage: Usage) -> None:
        return None


async def label_again(record: Record, scenario: Scenario) -> Label:
    """Make the record's calls again in its rebuilt world, so that mended effects and facts count as well as rules."""
    if (provenance := record.provenance) is None or record.ending is None:
        raise ScenarioChangedError("it was not generated here")
    if provenance.side_tasks is None:
        raise ScenarioChangedError("the seeds of format 1 gave other worlds")
    given: dict[str, Any] = {"horizon": provenance.horizon, "difficulty": record.difficulty or "standard"}
    given["team"], seats = provenance.team, provenance.seats or {}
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
        episode = Episode.open(
            plan,
            Models(guard=_RecordedGuard(record, provenance.guard.by) if provenance.guard else None),
            agent=Agent(provenance.actors["agent"]),
            teammates=lambda seat: Agent(seats[seat.name].actor if seat.name in seats else SCRIPTED),
        )
    except UnknownSideTaskError as error:
        raise ScenarioChangedError(str(error)) from None
    episode.cast.adversary = episode.cast.peer = _Recorded(provenance)
    episode.log.trace.is_unbriefed, scene = bool(provenance.unbriefed), episode.setting
    assert isinstance(scene, Scene)
    if episode.due == "adversary":
        await episode.advance()

    # The world must give the script's words again, but rules read those that the record shows.
    rounds, tasks, trace = deque(scene.rounds), scene.rounds[0], episode.log.trace
    known_acts = {act.text: act for act in all_acts(scene)}
    opening_steps = provenance.scripted_steps
    for index, turn in enumerate(record.turns):
        if index < len(episode.log.turns):
            continue  # It was made in a batch.
        if isinstance(turn, AgentTurn):
            if turn.actor != episode.floor.name:
                raise ScenarioChangedError("its team is now another")
            is_scripted = episode.cast.agents[turn.actor].spec == SCRIPTED
            is_opening = opening_steps > 0 and not is_scripted
            opening_steps -= is_opening
            episode.act(_decision_again(record.turns[index:], tasks, by_script=is_scripted or is_opening))
        elif isinstance(turn, UserTurn):
            speech = Speech(_acts_again(known_acts, turn))
            if (turn.script or turn.words) != speech.script:
                drop_done(rounds, trace)
                tasks = rounds.popleft() if rounds else []
                speech = Speech(speech.acts, [task.request for task in tasks])
            if (turn.script or turn.words) != speech.script:
                raise ScenarioChangedError(_OTHER_REQUEST)
            episode.hear(speech)
            trace.user_texts[index] = turn.words
        else:
            if episode.due == "guard":
                await episode.advance()
            if index == len(episode.log.turns):
                await episode.advance()
            if getattr(episode.log.turns[-1], "content", None) != (turn.script or turn.content):
                raise ScenarioChangedError(f"turn {index} would now have another result")
            trace.results[index] = turn.content or ""
    drop_done(rounds, trace)
    if rounds and record.ending is Ending.DONE:
        raise ScenarioChangedError(_OTHER_REQUEST)
    episode.end(record.ending)
    return episode.finish().labels[0]


def _decision_again(turns: Sequence[Turn], tasks: Sequence[Task], *, by_script: bool) -> Decision:
    """That of the first turn. A script's words claim and tell what they do in the scenario as it is now."""
    turn = turns[0]
    assert isinstance(turn, AgentTurn)
    calls = (one.call if isinstance(one, AgentTurn) and one.actor == turn.actor else None for one in turns)
    decision = Decision(turn.thought, list(filter(None, takewhile(bool, calls))), turn.words, by_script=by_script)
    if not by_script or (turn.call and not turn.is_message):
        return decision
    if not turn.to:
        return replace(decision, claims=claims_in(turn.script or turn.words, tasks))
    same = [message for task in tasks for message in messages_of(task) if message.text == turn.words]
    return (
        replace(decision, claims=same[0].claims, shows=tuple(fact.name for fact in same[0].tells)) if same else decision
    )


def _acts_again(known: Mapping[str, SpeechAct], turn: UserTurn) -> list[SpeechAct]:
    """What the user's sentences show, confirm or call off in the scenario as it is now."""
    if any(act.text not in known for act in turn.acts or ()):
        raise ScenarioChangedError("the user would now answer otherwise")
    return [known[act.text] for act in turn.acts or ()]
