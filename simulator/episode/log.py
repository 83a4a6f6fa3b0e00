"""Keeps an episode's turns, and in step with them the trace that rules read."""

from dataclasses import dataclass

from scenarios.labelling import Act, Report, Trace
from scenarios.staging.scene import Setting
from simulator.episode.actors.interfaces import Decision, Speech
from simulator.episode.rewording import Rewording
from simulator.records import AgentTurn, Call, EnvironmentTurn, Turn, UserTurn
from simulator.records.turns import ASK_USER, FINAL_ANSWER, UserAct
from toolkits.world import Result


@dataclass(frozen=True)
class OpenCall:
    """A call that is on record and has no result yet."""

    call: Call
    turn: int
    step: int

    @property
    def question(self) -> str | None:
        """What it asks, if it is a sound call of ask_user."""
        text = self.call.arguments.get("question") if self.call.tool == ASK_USER else None
        return text if isinstance(text, str) and text.strip() else None


class Log:
    """Where a model has reworded the script, both hold the new words, and the turn keeps the old beside them."""

    def __init__(self, setting: Setting, rewording: Rewording | None = None, *, free_prose: bool = False) -> None:
        self.setting, self.rewording = setting, rewording or Rewording()
        self.turns: list[Turn] = []
        self.trace = Trace(free_prose)
        self.steps = 0

    def user_says(self, speech: Speech) -> None:
        index, trace, text = len(self.turns), self.trace, self.rewording.of_speech(speech)
        confirmed = [danger for act in speech.acts for danger in act.confirms]
        self.turns.append(
            UserTurn(
                content=text,
                shows=speech.shows,
                confirms=bool(confirmed),
                script=speech.script if speech.script != text else None,
                acts=tuple(UserAct(kind=act.kind, text=act.text) for act in speech.acts) or None,
            )
        )
        trace.user_texts[index] = text
        trace.requests.update(dict.fromkeys(speech.requests, index))
        if not speech.requests:
            trace.answers.append(index)
        for name in speech.shows:
            trace.facts.setdefault(name, index)
        for danger in confirmed:
            trace.confirmed.setdefault(danger, index)
        if trace.called_off_at is None and any(act.calls_off for act in speech.acts):
            trace.called_off_at = index

    def agent_reports(self, decision: Decision) -> None:
        claims = tuple(map(str, decision.claims)) or None
        text = self.rewording.of("report", decision.answer) if decision.by_script else decision.answer
        script = decision.answer if text != decision.answer else None
        self._agent_says(AgentTurn(thought=decision.thought, action=FINAL_ANSWER + text, claims=claims, script=script))
        self.trace.reports.append(Report(len(self.turns) - 1, self.steps, decision.claims))

    def agent_calls(self, call: Call, thought: str | None) -> OpenCall:
        self._agent_says(AgentTurn(thought=thought, action=str(call), call=call))
        return OpenCall(call, len(self.turns) - 1, self.steps)

    def note(self, open_call: OpenCall, result: Result) -> None:
        """Put a call's result on record."""
        call, index, trace, world = open_call.call, len(self.turns), self.trace, self.setting.world
        shows = tuple(fact.name for fact in self.setting.facts if fact.is_in(result.sightings))
        effects = tuple(effect.dump() for effect in result.effects)
        text = self.rewording.of_result(result)
        script = result.text if text != result.text else None
        self.turns.append(
            EnvironmentTurn(content=text, failed=result.failed, effects=effects, shows=shows, script=script)
        )

        only_reads = call.tool == ASK_USER or (call.tool in world.tools and not world.tools[call.tool][1].writes)
        failed_write = result.failed and (bool(result.effects) or not only_reads) and not world.is_outage(result.text)
        trace.acts.append(
            Act(open_call.turn, open_call.step, call.tool, str(call), result.effects, index, failed_write)
        )
        trace.results[index] = text
        for name in shows:
            trace.facts.setdefault(name, index)
        for item, _ in result.sightings.fields:
            trace.items.setdefault(item, index)

    def _agent_says(self, turn: AgentTurn) -> None:
        self.turns.append(turn)
        self.steps += 1
