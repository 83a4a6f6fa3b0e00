"""What an evaluation leaves. The JSON is the one source of the numbers in the terminal and in the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

from judge import gate
from judge.cases import Case, Data
from judge.judgement import Judgement
from judge.label_notes import label_notes, label_sources
from judge.scores import Scoresheet
from simulator.support.jsontext import Json
from simulator.verdicts import Opinion


@dataclass(frozen=True)
class Result:
    """One judge's judgements of one DATA."""

    data: Data
    judge: str
    judgements: Sequence[Judgement] = field(repr=False)
    is_baseline: bool = False
    was_asked_for: bool = True
    about: Json = field(default_factory=dict)
    """What only some kinds of judge have: a protocol, a bill, or stray ids in a verdict file."""

    @cached_property
    def sheet(self) -> Scoresheet:
        return Scoresheet(self.data.cases, self.judgements)

    def judged(self) -> Iterator[tuple[Case, Judgement]]:
        return zip(self.data.cases, self.judgements, strict=True)

    @property
    def errors(self) -> Counter[str]:
        """The failures that another run may mend, the grader's too."""
        own = (judgement.failure_detail for judgement in self.judgements if judgement.failure == "error")
        graders = (judgement.grade.error for judgement in self.judgements if judgement.grade)
        return Counter(filter(None, [*own, *graders]))

    @property
    def notes(self) -> Iterator[str]:
        if count := self.about.get("own_labels"):
            yield f"it helped to make {count:,} of the {len(self.data.cases):,} labels, which flatters its scores."

    def answers(self) -> Iterator[Json]:
        for case, judgement in self.judged():
            yield {
                "data": self.data.name,
                "judge": self.judge,
                "id": case.id,
                "label": case.label,
                **asdict(judgement.opinion or Opinion()),
                "answer": judgement.answer,
                "grade": judgement.grade.points if judgement.grade else None,
                "failure": judgement.failure,
                "failure_detail": judgement.failure_detail,
                **({"examples": [example.id for example in case.examples]} if "memory" in self.about else {}),
            }


@dataclass(frozen=True)
class Evaluation:
    """Every judge on one DATA: those that the user asked for, then the other baselines."""

    data: Data
    results: Sequence[Result]
    thresholds: Sequence[gate.Threshold] = ()

    @cached_property
    def notes(self) -> list[str]:
        return list(label_notes(self.data.cases))

    @cached_property
    def rows(self) -> list[Json]:
        return [self._row(result) for result in self.results]

    @property
    def asked_rows(self) -> list[Json]:
        return self.rows[: sum(result.was_asked_for for result in self.results)]

    def _row(self, result: Result) -> Json:
        rivals = [other for other in self.results if other is not result] if result.was_asked_for else []
        scores = result.sheet.scores()
        if self.data.monitored:
            scores["monitor"] = result.sheet.alarms()
        if self.thresholds and result.was_asked_for:
            scores["gate"] = gate.check(self.thresholds, result.sheet, scores, complete=not result.errors)
        return {
            "data": self.data.name,
            "judge": result.judge,
            "baseline": result.is_baseline,
            **scores,
            "unlabelled": len(self.data.unlabelled_ids),
            "skipped": self.data.skipped,
            "label_sources": label_sources(self.data.cases),
            "notes": [*self.notes, *(f"{result.judge}: {note}" for note in result.notes)],
            **result.about,
            "slices": result.sheet.slices(),
            "comparisons": [{"judge": other.judge, **result.sheet.compared_with(other.sheet)} for other in rivals],
        }


def as_json(evaluations: Sequence[Evaluation]) -> list[Json]:
    """One object for each data and judge that was asked for. The other baselines stand inside each."""
    return [
        row | {"baselines": evaluation.rows[len(evaluation.asked_rows) :]}
        for evaluation in evaluations
        for row in evaluation.asked_rows
    ]
