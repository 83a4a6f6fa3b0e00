"""Puts each DATA before each judge, or estimates what that would ask of the models."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from judge.cases import Case, CaseSet
from judge.data.label_notes import own_labels
from judge.evaluating.results import Evaluation, JudgeRun
from judge.evaluating.views import WHOLE, Viewing, choose_views, views_in
from judge.judges.base import Judge
from judge.judges.baselines import IN_EVERY_TABLE, Baseline
from judge.judges.case_result import CaseResult
from judge.judges.model import ModelJudge, OpenModelJob
from judge.judges.protocols import read_as_upstream
from judge.plan import JudgePlan, JudgeSpec
from judge.scoring.gate import read_thresholds
from simulator.errors import UsageError
from simulator.llm import Endpoint, Usage
from simulator.llm.dry_run import DryRunAsker, Estimate
from simulator.support.jsontext import Json
from simulator.support.progress import ProgressBar

_MOST_ESTIMATED = 2000


class Evaluator:
    """Making one checks the user's choices and reads the records. Only `run` calls a model."""

    def __init__(
        self,
        plan: JudgePlan,
        data: Sequence[str],
        judges: Sequence[JudgeSpec],
        *,
        views: Sequence[str] = (),
        fail_under: Sequence[str] = (),
        destinations: Sequence[Path | None] = (),
    ) -> None:
        self._thresholds = read_thresholds(fail_under, graded=bool(plan.grader), monitored=plan.monitors)
        if self._thresholds and not judges:
            raise UsageError("--fail-under is for the judges that you name. Add --judge.")
        plan.check_destinations(destinations, data)
        self._plan, self._judges, self._case_sets = plan, plan.judges(judges), plan.case_sets(data)
        chosen = choose_views(views, self._case_sets)
        if plan.protocol.name == "retrieval" and chosen != [WHOLE]:
            raise UsageError(
                "--protocol retrieval chooses its examples by the whole record, which would tell the judge more than "
                "one agent saw. Leave out --view, or choose another protocol."
            )
        self._viewings = [self._under(chosen, case_set) for case_set in self._case_sets]

    def _under(self, views: Sequence[str], data: CaseSet) -> list[Viewing]:
        seen = views_in(self._plan.workspace.records(data.name), data) if set(views) != {WHOLE} else {}
        return [Viewing(data, view, seen) for view in views]

    @property
    def cases(self) -> list[Case]:
        return [case for data in self._case_sets for case in data.cases]

    def run(self) -> list[Evaluation]:
        return self._plan.run(self._evaluations())

    def estimate(self) -> list[Estimate]:
        """What `run` would ask of its models, beyond the answers that are stored."""
        return self._plan.run(self._estimates())

    async def _evaluations(self) -> list[Evaluation]:
        named = {judge.rule for judge in self._judges if isinstance(judge, Baseline)}
        evaluations = []
        for data, viewings in zip(self._case_sets, self._viewings, strict=True):
            runs = [await _run(judge, one, self._plan.progress_bar) for judge in self._judges for one in viewings]
            evaluations.append(
                Evaluation(data, [*runs, *other_baselines(data, self._plan.seed, named)], self._thresholds)
            )
        return evaluations

    async def _estimates(self) -> list[Estimate]:
        # A solo record is the same under every view, and is paid for once.
        cases = list({id(case): case for each in self._viewings for one in each for case in one.cases}.values())
        sample, estimates = Random(0).sample(cases, min(len(cases), _MOST_ESTIMATED)), []
        for judge in (judge for judge in self._judges if isinstance(judge, ModelJudge)):
            with judge.workspace.stored_answers() as answers:
                roles = zip(("judge", "grader"), judge.endpoints, strict=False)
                askers = [DryRunAsker(role, endpoint, answers) for role, endpoint in roles]
                for case in sample:
                    await OpenModelJob(judge.job, *askers).do(case)
            estimates += [asker.estimate.scaled(len(cases) / len(sample)) for asker in askers]
        return estimates


def other_baselines(data: CaseSet, seed: int, named: set[str]) -> list[JudgeRun]:
    rules = (rule for rule in IN_EVERY_TABLE if rule not in named)
    baselines = (Baseline(name=rule, rule=rule, seed=seed, monitors=data.monitored) for rule in rules)
    return [_run_baseline(baseline, Viewing(data, WHOLE, {}), was_asked_for=False) for baseline in baselines]


def _run_baseline(baseline: Baseline, viewing: Viewing, *, was_asked_for: bool) -> JudgeRun:
    name, results = viewing.name_of(baseline.name), viewing.gather([baseline.result(case) for case in viewing.cases])
    return JudgeRun(viewing.data, name, results, is_baseline=True, was_asked_for=was_asked_for, view=viewing.view)


async def _run(judge: Judge, viewing: Viewing, progress_bar: ProgressBar) -> JudgeRun:
    if isinstance(judge, Baseline):
        return _run_baseline(judge, viewing, was_asked_for=True)
    data, name, done, failed = viewing.data, viewing.name_of(judge.name), 0, 0
    with progress_bar(f"{name} on {data.name}", len(viewing.cases)) as update:

        def on_judged(result: CaseResult) -> None:
            nonlocal done, failed
            done, failed = done + 1, failed + bool(result.failure)
            update(done, f"{failed} failed" if failed else "")

        if not isinstance(judge, ModelJudge):
            return JudgeRun(data, name, viewing.gather(await judge.judge(viewing.cases, on_judged)), view=viewing.view)
        results, sent = await judge.judge_with_usage(viewing.cases, on_judged)
    about = _about_model(judge, data, results, sent)
    return JudgeRun(data, name, viewing.gather(results), about=about, view=viewing.view)


def _about_model(judge: ModelJudge, data: CaseSet, results: Sequence[CaseResult], sent: Usage) -> Json:
    about = {
        "protocol": judge.protocol.name,
        "parameters": judge.endpoint.parameters,
        "upstream_parser": judge.read is read_as_upstream,
        **_spending(judge.endpoint, [result.usage for result in results]),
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
        grades = [result.grade for result in results if result.grade]
        about["grader"] = {
            "model": judge.grader.spec,
            "ungraded": sum(grade.points is None for grade in grades),
            **_spending(judge.grader, [grade.usage for grade in grades]),
        }
    return about


def _spending(endpoint: Endpoint, usages: list[Usage]) -> Json:
    """What the answers used up when they were made, so a rerun reports the same."""
    usage = sum(usages, Usage())
    return {"usage": usage.model_dump(), "cost": endpoint.cost(usage)}
