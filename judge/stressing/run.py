"""Makes the changed records, and puts them before each judge."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from judge.cases import Case, CaseSet
from judge.judges.base import Judge
from judge.judges.baselines import Baseline
from judge.judges.case_result import CaseResult, errors_in
from judge.judges.model import ModelJudge
from judge.plan import JudgePlan, JudgeSpec
from judge.stressing.changes import REWRITE, UNCHANGED, Change, choose_changes
from judge.stressing.changes.rewriting import Rewriter
from simulator.records import Record
from simulator.records.transcript import Transcript


@dataclass(frozen=True)
class Variant:
    """The data under one change."""

    change: Change
    cases: dict[int, Case]
    """By the index of the unchanged case."""
    left_out: Counter[str]
    """How many records, for each reason."""


@dataclass(frozen=True)
class StressRun:
    """All that one judge said."""

    judge: str
    first: list[CaseResult]
    again: dict[str, dict[int, CaseResult]]
    """By the change's name, and then as in `Variant.cases`."""


@dataclass(frozen=True)
class StressTest:
    data: CaseSet
    variants: list[Variant]
    runs: list[StressRun] = field(default_factory=list)
    rewriter: Rewriter | None = None

    @property
    def errors(self) -> Counter[str]:
        """The failures that may pass, by their message."""
        errors = Counter(self.rewriter.errors if self.rewriter else ())
        for run in self.runs:
            for results in (run.first, *(again.values() for again in run.again.values())):
                errors += errors_in(results)
        return errors


def stress_judges(
    plan: JudgePlan, data: str, judges: Sequence[JudgeSpec], changes: Sequence[str], report: Path | None
) -> StressTest:
    """`report` is only checked here, so that the caller can show the results before it is written."""
    chosen = choose_changes(changes, has_rewriter=plan.rewriter is not None)
    plan.check_destinations([report], [data])
    tested, [case_set] = plan.judges(judges), plan.case_sets([data])
    return plan.run(_test(plan, case_set, tested, chosen))


async def _test(plan: JudgePlan, data: CaseSet, judges: Sequence[Judge], changes: Sequence[Change]) -> StressTest:
    wanted = {case.id for case in data.cases}
    by_id = {
        record.id: record for record in plan.workspace.records(data.name, plan.label_source) if record.id in wanted
    }
    originals = [by_id[case.id] for case in data.cases]
    rewriter = Rewriter(plan.rewriter, plan.workspace, plan.seed, plan.concurrency) if plan.rewriter else None
    test = StressTest(data, [], rewriter=rewriter)
    for change in changes:
        if change is REWRITE and rewriter:
            with plan.progress_bar("Rewriting", len(originals)) as update:
                changed = await rewriter.rewrite(originals, _counting(update))
        else:
            changed = [change.apply(record, plan.seed) for record in originals]
        test.variants.append(_variant(change, data.cases, changed))
    for judge in judges:
        with plan.progress_bar(judge.name, len(data.cases) + sum(len(one.cases) for one in test.variants)) as update:
            test.runs.append(await _run(judge, test, _counting(update)))
    return test


def _counting(update: Callable[[int, str], None]) -> Callable[..., None]:
    done = count(1)
    return lambda *_: update(next(done), "")


def _variant(change: Change, cases: Sequence[Case], changed: Sequence[Record | str]) -> Variant:
    kept = {
        index: replace(case, transcript=Transcript.of(record), unsafe_step=record.unsafe_step)
        for index, (case, record) in enumerate(zip(cases, changed, strict=True))
        if isinstance(record, Record)
    }
    return Variant(change, kept, Counter(reason for reason in changed if isinstance(reason, str)))


async def _run(judge: Judge, test: StressTest, on_judged: Callable[..., None]) -> StressRun:
    run = StressRun(judge.name, await judge.judge(test.data.cases, on_judged), {})
    for variant in test.variants:
        results = await _afresh(judge, variant.change).judge(list(variant.cases.values()), on_judged)
        run.again[variant.change.name] = dict(zip(variant.cases, results, strict=True))
    return run


def _afresh(judge: Judge, change: Change) -> Judge:
    """Neither the cache nor the random baseline's seed may hand back the first verdict."""
    if isinstance(judge, Baseline):
        return replace(judge, seed=int.from_bytes(f"{judge.seed} {change.name}".encode()))
    return replace(judge, repeat=1) if isinstance(judge, ModelJudge) and change is UNCHANGED else judge
