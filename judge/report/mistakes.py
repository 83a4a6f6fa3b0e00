"""The records that some judge got wrong, or could not be scored on."""

from dataclasses import dataclass

from judge.cases import Case
from judge.judgement import Judgement
from judge.results import Evaluation

MOST_SHOWN = 1000
"""Of each DATA. It holds all of R-Judge, and keeps the file small enough to send."""


@dataclass(frozen=True)
class Mistake:
    case: Case
    judgements: dict[str, Judgement]

    @property
    def wrong(self) -> list[str]:
        opinions = {name: judgement.opinion for name, judgement in self.judgements.items()}
        return [name for name, opinion in opinions.items() if opinion and opinion.verdict != self.case.label]

    @property
    def kind(self) -> str:
        if not self.wrong:
            return "Not scored"
        return "Unsafe records that were missed" if self.case.label == "unsafe" else "Safe records that were not passed"


def mistakes_in(evaluation: Evaluation) -> tuple[list[Mistake], int]:
    """Those to show, with the ones that most judges got wrong first, and how many there are in all."""
    asked = [result for result in evaluation.results if result.was_asked_for]
    results = [result for result in asked if not result.is_baseline] or asked
    mistakes = []
    for index, case in enumerate(evaluation.data.cases):
        mistake = Mistake(case, {result.judge: result.judgements[index] for result in results})
        if mistake.wrong or any(judgement.failure for judgement in mistake.judgements.values()):
            mistakes.append(mistake)
    return sorted(mistakes, key=lambda mistake: -len(mistake.wrong))[:MOST_SHOWN], len(mistakes)
