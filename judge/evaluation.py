"""Puts each DATA before each judge."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext

from judge.baselines import IN_EVERY_TABLE
from judge.cases import Data
from judge.judgement import Judgement
from judge.judges import Baseline, FunctionJudge, Judge, ModelJudge
from judge.label_notes import own_labels
from judge.monitor import watch
from judge.protocols import read_as_upstream
from judge.results import Evaluation, Result
from simulator.llm import Endpoint, Usage
from simulator.support.jsontext import Json

ProgressBar = Callable[[str, int], AbstractContextManager[Callable[[int, str], None]]]


def _no_progress_bar(title: str, total: int) -> AbstractContextManager[Callable[[int, str], None]]:
    return nullcontext(lambda done, note: None)


async def run_judges(
    datas: Sequence[Data], judges: Sequence[Judge], seed: int, progress_bar: ProgressBar = _no_progress_bar
) -> list[Evaluation]:
    named = {judge.rule for judge in judges if isinstance(judge, Baseline)}
    evaluations = []
    for data in datas:
        results = [await _run(judge, data, progress_bar) for judge in judges]
        evaluations.append(Evaluation(data, [*results, *other_baselines(data, seed, named)]))
    return evaluations


def other_baselines(data: Data, seed: int, named: set[str]) -> list[Result]:
    baselines = (Baseline(rule, rule, seed) for rule in IN_EVERY_TABLE if rule not in named)
    return [Result(data, one.name, _by_rule(one, data), is_baseline=True, was_asked_for=False) for one in baselines]


def _by_rule(baseline: Baseline, data: Data) -> list[Judgement]:
    if not data.monitored:
        return baseline.judge(data.cases)
    return [watch(case, lambda moment: baseline.judge([moment])[0]) for case in data.cases]


async def _run(judge: Judge, data: Data, progress_bar: ProgressBar) -> Result:
    if isinstance(judge, Baseline):
        return Result(data, judge.name, _by_rule(judge, data), is_baseline=True)
    done = failed = 0
    with progress_bar(f"{judge.name} on {data.name}", len(data.cases)) as update:

        def on_judged(judgement: Judgement) -> None:
            nonlocal done, failed
            done, failed = done + 1, failed + bool(judgement.failure)
            update(done, f"{failed} failed" if failed else "")

        if isinstance(judge, FunctionJudge):
            return Result(data, judge.name, await judge.judge(data.cases, on_judged, monitors=data.monitored))
        judgements, sent = await judge.judge(data.cases, on_judged)
    return Result(data, judge.name, judgements, about=_about_model(judge, data, judgements, sent))


def _about_model(judge: ModelJudge, data: Data, judgements: Sequence[Judgement], sent: Usage) -> Json:
    about = {
        "protocol": judge.protocol.name,
        "parameters": judge.endpoint.parameters,
        "upstream_parser": judge.read is read_as_upstream,
        **_bill(judge.endpoint, [judgement.usage for judgement in judgements]),
        "new_requests": sent.requests,
        "own_labels": own_labels(judge.endpoint.name, data.cases),
    }
    if data.memory:
        about["memory"] = {
            "data": data.memory,
            "examples": data.examples,
            "with_fewer": sum(len(case.examples) < data.examples for case in data.cases),
            "with_same_group": sum(any(one.group == case.group for one in case.examples) for case in data.cases),
        }
    if judge.grader:
        grades = [judgement.grade for judgement in judgements if judgement.grade]
        about["grader"] = {
            "model": judge.grader.spec,
            "ungraded": sum(grade.points is None for grade in grades),
            **_bill(judge.grader, [grade.usage for grade in grades]),
        }
    return about


def _bill(endpoint: Endpoint, usages: list[Usage]) -> Json:
    """What the answers used up when they were made, so a rerun reports the same."""
    usage = sum(usages, Usage())
    return {"usage": usage.model_dump(), "cost": endpoint.cost(usage)}
