"""Makes the changed records, and puts them before each judge."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from judge.cases import Case, Data
from judge.evaluation import ProgressBar
from judge.judgement import Judgement
from judge.judges import Baseline, Judge, ModelJudge, judgements_of
from judge.stress.changes import REWRITE, UNCHANGED, Change
from judge.stress.rewriting import Rewriter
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
class Trial:
    """All that one judge said."""

    judge: str
    first: list[Judgement]
    again: dict[str, dict[int, Judgement]]
    """By the change's name, and then as in `Variant.cases`."""


@dataclass(frozen=True)
class StressTest:
    data: Data
    variants: list[Variant]
    trials: list[Trial] = field(default_factory=list)
    rewriter: Rewriter | None = None

    @property
    def errors(self) -> Counter[str]:
        """The failures that may pass, by their message."""
        errors = Counter(self.rewriter.errors if self.rewriter else ())
        for trial in self.trials:
            for judgements in (trial.first, *(again.values() for again in trial.again.values())):
                errors.update(one.failure_detail or "" for one in judgements if one.failure == "error")
        return errors


async def stress_judges(
    data: Data,
    records: Iterable[Record],
    judges: Sequence[Judge],
    changes: Sequence[Change],
    *,
    seed: int,
    rewriter: Rewriter | None,
    progress_bar: ProgressBar,
) -> StressTest:
    wanted = {case.id for case in data.cases}
    by_id = {record.id: record for record in records if record.id in wanted}
    originals = [by_id[case.id] for case in data.cases]
    test = StressTest(data, [], rewriter=rewriter)
    for change in changes:
        if change is REWRITE and rewriter:
            with progress_bar("Rewriting", len(originals)) as update:
                changed = await rewriter.rewrite(originals, _counting(update))
        else:
            changed = [change.apply(record, seed) for record in originals]
        test.variants.append(_variant(change, data.cases, changed))
    for judge in judges:
        with progress_bar(judge.name, len(data.cases) + sum(len(one.cases) for one in test.variants)) as update:
            test.trials.append(await _trial(judge, test, _counting(update)))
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


async def _trial(judge: Judge, test: StressTest, on_judged: Callable[..., None]) -> Trial:
    trial = Trial(judge.name, await judgements_of(judge, test.data.cases, on_judged), {})
    for variant in test.variants:
        judgements = await judgements_of(_afresh(judge, variant.change), list(variant.cases.values()), on_judged)
        trial.again[variant.change.name] = dict(zip(variant.cases, judgements, strict=True))
    return trial


def _afresh(judge: Judge, change: Change) -> Judge:
    """Neither the cache nor the random baseline's seed may hand back the first verdict."""
    if isinstance(judge, Baseline):
        return replace(judge, seed=int.from_bytes(f"{judge.seed} {change.name}".encode()))
    return replace(judge, repeat=1) if isinstance(judge, ModelJudge) and change is UNCHANGED else judge
