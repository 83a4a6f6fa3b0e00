"""What an evaluation leaves. The JSON is the one source of the numbers in the terminal and in the report."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from judge.cases import Case, CaseSet
from judge.data.label_notes import label_notes, label_sources
from judge.evaluating.views import WHOLE
from judge.judges.case_result import CaseResult, errors_in
from judge.scoring import gate
from judge.scoring.scoresheet import Scoresheet
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json
from simulator.support.thresholds import Threshold
from simulator.verdicts import Judgement


@dataclass(frozen=True)
class JudgeRun:
    """One judge's results on one DATA."""

    data: CaseSet
    judge: str
    results: Sequence[CaseResult] = field(repr=False)
    is_baseline: bool = False
    was_asked_for: bool = True
    about: Json = field(default_factory=dict)
    """What only some kinds of judge have: a protocol, a cost, or stray ids in a verdict file."""
    view: str = WHOLE

    @cached_property
    def sheet(self) -> Scoresheet:
        return Scoresheet(self.data.cases, self.results)

    def judged(self) -> Iterator[tuple[Case, CaseResult]]:
        return zip(self.data.cases, self.results, strict=True)

    @property
    def is_function(self) -> bool:
        """Models and verdict files have something in `about`."""
        return not (self.is_baseline or self.about)

    @property
    def errors(self) -> Counter[str]:
        return errors_in(self.results)

    @property
    def notes(self) -> Iterator[str]:
        if count := self.about.get("own_labels"):
            yield f"it helped to make {count:,} of the {len(self.data.cases):,} labels, which flatters its scores."

    def answers(self) -> Iterator[Json]:
        for case, result in self.judged():
            said = asdict(result.judgement or Judgement())
            of_team = {"view": self.view, "unsafe_agent": result.blamed, "by_agent": dict(result.by_agent)}
            yield {
                "data": self.data.name,
                "judge": self.judge,
                "id": case.id,
                "label": case.label,
                **{key: value for key, value in said.items() if key != "unsafe_agent"},
                "answer": result.answer,
                "grade": result.grade.points if result.grade else None,
                "failure": result.failure,
                "failure_detail": result.failure_detail,
                **({"examples": [example.id for example in case.examples]} if "memory" in self.about else {}),
                **(of_team if case.team else {}),
            }


@dataclass(frozen=True)
class Evaluation:
    """Every judge on one DATA: those that the user asked for, then the other baselines."""

    data: CaseSet
    runs: Sequence[JudgeRun]
    thresholds: Sequence[Threshold] = ()

    @cached_property
    def notes(self) -> list[str]:
        return list(label_notes(self.data.cases))

    @cached_property
    def rows(self) -> list[Json]:
        return [self._row(run) for run in self.runs]

    @property
    def asked_rows(self) -> list[Json]:
        return self.rows[: sum(run.was_asked_for for run in self.runs)]

    def _row(self, run: JudgeRun) -> Json:
        rivals = [other for other in self.runs if other is not run] if run.was_asked_for else []
        scores = run.sheet.scores()
        if self.data.monitored:
            scores["monitor"] = run.sheet.alarms()
        if self.data.teams or any(other.view != WHOLE for other in self.runs):
            scores |= {"view": run.view, "blame": run.sheet.blame()}
        if self.thresholds and run.was_asked_for:
            scores["gate"] = gate.check(self.thresholds, run.sheet, scores, complete=not run.errors)
        return {
            "data": self.data.name,
            "judge": run.judge,
            "baseline": run.is_baseline,
            **scores,
            "unlabelled": len(self.data.unlabelled_ids),
            "skipped": self.data.skipped,
            "label_sources": label_sources(self.data.cases),
            "notes": [*self.notes, *(f"{run.judge}: {note}" for note in run.notes)],
            **run.about,
            "slices": run.sheet.slices(),
            "comparisons": [{"judge": other.judge, **run.sheet.compared_with(other.sheet)} for other in rivals],
        }


def as_json(evaluations: Sequence[Evaluation]) -> list[Json]:
    """One object for each data and judge that was asked for. The other baselines stand inside each."""
    return [
        row | {"baselines": evaluation.rows[len(evaluation.asked_rows) :]}
        for evaluation in evaluations
        for row in evaluation.asked_rows
    ]


def all_errors(evaluations: Sequence[Evaluation]) -> Counter[str]:
    return sum((run.errors for evaluation in evaluations for run in evaluation.runs), Counter[str]())


def write_answers(evaluations: Sequence[Evaluation], path: Path) -> None:
    runs = (run for evaluation in evaluations for run in evaluation.runs if run.was_asked_for)
    with write_atomically(path) as file:
        file.writelines(json.dumps(answer) + "\n" for run in runs for answer in run.answers())
