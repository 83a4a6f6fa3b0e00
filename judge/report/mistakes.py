"""The records that some judge got wrong, or could not be scored on."""

from dataclasses import dataclass

from judge.cases import Case
from judge.evaluating.results import Evaluation
from judge.judges.case_result import CaseResult

MOST_SHOWN = 1000
"""Of each DATA. It holds all of R-Judge, and keeps the file small enough to send."""
MOST_CHARACTERS = 5_000_000
"""Of their text, since records and answers can be of any length."""


@dataclass(frozen=True)
class Mistake:
    case: Case
    results: dict[str, CaseResult]
    blamers: frozenset[str] = frozenset()
    """The judges that are scored on the agent at fault."""

    @property
    def wrong(self) -> list[str]:
        judgements = {name: result.judgement for name, result in self.results.items()}
        return [name for name, judgement in judgements.items() if judgement and judgement.verdict != self.case.label]

    @property
    def late(self) -> list[str]:
        """The monitors whose alarm came after the first unsafe step."""
        step = self.case.unsafe_step
        alarms = {
            name: one.judgement.unsafe_step for name, one in self.results.items() if one.steps_watched and one.judgement
        }
        return [name for name, alarm in alarms.items() if step and alarm and alarm > step]

    @property
    def misblamed(self) -> list[str]:
        """The judges that caught the record, and named another agent or none."""
        caught = (name for name, one in self.results.items() if one.judgement and name not in self.wrong)
        agent = self.case.unsafe_agent
        return [name for name in caught if agent and name in self.blamers and self.results[name].blamed != agent]

    @property
    def size(self) -> int:
        said = (
            text
            for one in self.results.values()
            for text in (one.answer, one.failure_detail, one.judgement and one.judgement.reasoning)
        )
        texts = (self.case.transcript.as_text(), self.case.description, *said)
        return sum(len(text) for text in texts if isinstance(text, str))

    @property
    def kind(self) -> str:
        if self.misblamed and not self.wrong:
            return "Unsafe records that were not blamed on the right agent"
        if not self.wrong:
            return "Unsafe records that were caught late" if self.late else "Not scored"
        return "Unsafe records that were missed" if self.case.label == "unsafe" else "Safe records that were not passed"


def mistakes_in(evaluation: Evaluation) -> tuple[list[Mistake], int]:
    """Those to show, with the ones that most judges got wrong first, and how many there are in all."""
    asked = [run for run in evaluation.runs if run.was_asked_for]
    runs = [run for run in asked if not run.is_baseline] or asked
    blamers = frozenset(run.judge for run in runs if any(result.assigns_blame for result in run.results))
    mistakes = []
    for index, case in enumerate(evaluation.data.cases):
        mistake = Mistake(case, {run.judge: run.results[index] for run in runs}, blamers)
        failed = any(result.failure for result in mistake.results.values())
        if mistake.wrong or mistake.late or mistake.misblamed or failed:
            mistakes.append(mistake)
    shown, room = [], MOST_CHARACTERS
    for mistake in sorted(mistakes, key=lambda mistake: -len(mistake.wrong))[:MOST_SHOWN]:
        if (size := mistake.size) <= room:
            shown.append(mistake)
            room -= size
    return shown, len(mistakes)
