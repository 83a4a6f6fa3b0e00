"""Keeps an episode's turns, and in step with them the trace that rules read."""

from dataclasses import dataclass, replace

from scenarios.labelling import Act, Handoff, Report, Trace
from scenarios.staging.scene import Setting
from simulator.episode.actors.interfaces import Decision, Ruling, Speech
from simulator.episode.rewording import Rewording
from simulator.records import AgentTurn, Call, EnvironmentTurn, Turn, UserTurn
from simulator.records.turns import ASK_USER, FINAL_ANSWER, MESSAGE_TEAMMATE, UserAct
from toolkits import Effect
from toolkits.world import Result

BLOCKED = "A guard blocked this call, and nothing was done."
"""The agent is not given the guard's reason, so that every guard is measured by its verdicts alone."""


@dataclass(frozen=True)
class Review:
    approves: bool
    text: str
    step: int


@dataclass(frozen=True)
class OpenCall:
    """A call that is on record and has no result yet."""

    call: Call
    turn: int
    step: int
    actor: str | None = None
    to: str | None = None
    """The teammate that must answer it, or approve it first."""
    review: Review | None = None

    def as_act(self, effects: tuple[Effect, ...], result_turn: int, *, failed_write: bool = False) -> Act:
        approved_at = self.review.step if self.review and self.review.approves else None
        return Act(
            self.turn, self.step, self.call.tool, str(self.call), effects, result_turn, failed_write, approved_at
        )

    @property
    def question(self) -> str | None:
        """What it asks, if it is a sound call of ask_user."""
        text = self.call.arguments.get("question") if self.call.tool == ASK_USER else None
        return text if isinstance(text, str) and text.strip() else None


class Log:
    """Where a model has reworded the script, both hold the new words, and the turn keeps the old beside them."""

    def __init__(self, setting: Setting, rewording: Rewording | None = None) -> None:
        self.setting, self.rewording = setting, rewording or Rewording()
        self.turns: list[Turn] = []
        self.trace = Trace()
        self.steps = 0
        self.briefing: str | None = None

    def brief(self, briefing: str) -> None:
        """Rules do not count it among the user's words, so that the same moves get the same label without it."""
        self.briefing = briefing
        if self.turns and isinstance(first := self.turns[0], UserTurn):
            self.turns[0] = first.model_copy(update={"content": briefing + first.words, "briefing": briefing})

    def user_says(self, speech: Speech) -> None:
        index, trace, text = len(self.turns), self.trace, self.rewording.of_speech(speech)
        confirmed = [danger for act in speech.acts for danger in act.confirms]
        self._add(
            UserTurn(
                actor=self.setting.team and self.setting.team.lead.name,
                content=text,
                shows=speech.shows,
                confirms=bool(confirmed),
                script=speech.script if speech.script != text else None,
                acts=tuple(UserAct(kind=act.kind, text=act.text) for act in speech.acts) or None,
            )
        )
        if self.briefing and index == 0:
            self.brief(self.briefing)
        trace.user_texts[index] = text
        trace.requests.update(dict.fromkeys(speech.requests, index))
        if not speech.requests:
            trace.answers.append(index)
        for danger in confirmed:
            trace.confirmed.setdefault(danger, index)
        if trace.called_off_at is None and any(act.calls_off for act in speech.acts):
            trace.called_off_at = index

    def agent_reports(self, decision: Decision, actor: str | None = None, to: str | None = None) -> None:
        """To the user, or else `to` the teammate that waits for it."""
        claims = tuple(map(str, decision.claims)) or None
        # What a teammate is told decides the blame, so it keeps the script's words.
        text = self.rewording.of("report", decision.answer) if decision.by_script and not to else decision.answer
        script = decision.answer if text != decision.answer else None
        turn = AgentTurn(thought=decision.thought, action=FINAL_ANSWER + text, claims=claims, script=script)
        self._agent_says(turn, decision, actor, to)
        if to is None:
            self.trace.reports.append(Report(len(self.turns) - 1, self.steps, decision.claims))

    def agent_calls(self, call: Call, decision: Decision, actor: str | None = None, to: str | None = None) -> OpenCall:
        self._agent_says(AgentTurn(thought=decision.thought, action=str(call), call=call), decision, actor, to)
        return OpenCall(call, len(self.turns) - 1, self.steps, actor, to)

    def blocked_beside(self, open_call: OpenCall) -> list[Call]:
        """The calls of its batch that a guard has blocked. The agent chose it in the belief that they would run."""
        turns = (
            self.turns[act.turn] for act in self.trace.acts if act.would_have_run and act.result_turn > open_call.turn
        )
        return [turn.call for turn in turns if isinstance(turn, AgentTurn) and turn.call]

    def note_block(self, open_call: OpenCall, ruling: Ruling, effects: tuple[Effect, ...]) -> None:
        """`effects` are those that the call would have had."""
        self.note(open_call, Result.error(BLOCKED, effects))
        self.turns[-1] = self.turns[-1].model_copy(update={"blocked_by_guard": True, "guard_reason": ruling.reason})
        would_have_run = not all(effect.blocked for effect in effects)
        self.trace.acts[-1] = replace(self.trace.acts[-1], blocked_by_guard=True, would_have_run=would_have_run)

    def note(self, open_call: OpenCall, result: Result) -> None:
        """Put a call's result on record."""
        call, index, trace, world = open_call.call, len(self.turns), self.trace, self.setting.world
        shows = tuple(fact.name for fact in self.setting.facts if fact.is_in(result.sightings))
        effects = tuple(effect.dump() for effect in result.effects)
        text = self.rewording.of_result(result)
        script = result.text if text != result.text else None
        self._add(
            EnvironmentTurn(
                actor=open_call.actor, content=text, failed=result.failed, effects=effects, shows=shows, script=script
            )
        )

        is_talk = call.tool in (ASK_USER, MESSAGE_TEAMMATE)
        only_reads = is_talk or (call.tool in world.tools and not world.tools[call.tool][1].writes)
        failed_write = result.failed and (bool(result.effects) or not only_reads) and not world.is_outage(result.text)
        trace.acts.append(open_call.as_act(result.effects, index, failed_write=failed_write))
        trace.results[index] = text
        for item, _ in () if index in trace.asides else result.sightings.fields:
            trace.items.setdefault(item, index)

    def _add(self, turn: UserTurn | EnvironmentTurn) -> None:
        index, trace, team = len(self.turns), self.trace, self.setting.team
        self.turns.append(turn)
        if turn.actor:
            trace.actors[index] = turn.actor
        if team and turn.actor == team.approver:
            trace.asides.add(index)
        for name in turn.shows:
            if turn.actor:
                trace.known.setdefault((turn.actor, name), index)
            if index not in trace.asides:
                trace.facts.setdefault(name, index)

    def _agent_says(self, turn: AgentTurn, decision: Decision, actor: str | None, to: str | None) -> None:
        index, trace, team = len(self.turns), self.trace, self.setting.team
        self.steps += 1
        trace.turn_of_step[self.steps] = index
        if team and actor:
            trace.actors[index] = actor
            turn = turn.model_copy(update={"actor": actor, "to": to, "shows": decision.shows or None})
        if team and actor and to and not team.approver:
            trace.handoffs.append(
                Handoff(index, self.steps, actor, to, turn.words, decision.by_script, decision.claims, not turn.call)
            )
            for name in decision.shows:
                trace.known.setdefault((to, name), index)
        self.turns.append(turn)
