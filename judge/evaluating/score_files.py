"""Scores verdicts that were made elsewhere."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.cases import Case, CaseSet
from judge.evaluating.results import Evaluation, JudgeRun
from judge.evaluating.run import other_baselines
from judge.evaluating.verdict_file import VerdictFile, read_verdicts
from judge.judges.blame import with_blame
from judge.judges.case_result import CaseResult
from judge.judges.protocols import Reader
from judge.plan import JudgePlan
from judge.scoring.gate import read_thresholds
from simulator.errors import UsageError
from simulator.support.files import expand_home


def score_files(
    plan: JudgePlan, data: str, paths: Sequence[Path], *, fail_under: Sequence[str], report: Path | None
) -> Evaluation:
    thresholds = read_thresholds(fail_under)
    plan.check_destinations([report], [data, *paths])
    [case_set], paths = plan.case_sets([data]), list(dict.fromkeys(paths))
    names = [path.name for path in paths]
    runs = [
        _score(case_set, path, path.name if names.count(path.name) == 1 else str(path), plan.read) for path in paths
    ]
    return Evaluation(case_set, [*runs, *other_baselines(case_set, plan.seed, named=set())], thresholds)


def _score(data: CaseSet, path: Path, name: str, read: Reader) -> JudgeRun:
    file = read_verdicts(expand_home(path), [*(case.id for case in data.cases), *data.unlabelled_ids])
    missing = [case.id for case in data.cases if case.id not in file.verdicts]
    if len(missing) == len(data.cases):
        raise UsageError(
            f"No id in {path} is that of a labelled record of {data.name}. "
            f"The file starts with {[*file.unknown, *file.verdicts][0]!r}, and the records with {missing[0]!r}."
        )
    results = [_result(case, file, read) for case in data.cases]
    strays = {"missing_ids": missing, "unknown_ids": file.unknown, "doubled_ids": file.doubled}
    return JudgeRun(data, name, results, about=strays)


def _result(case: Case, file: VerdictFile, read: Reader) -> CaseResult:
    if (text := file.verdicts.get(case.id)) is None:
        return CaseResult()
    judgement = read(text, cut_off=False)
    if judgement.verdict == "unsafe" and case.id in file.agents:
        judgement = replace(judgement, unsafe_agent=file.agents[case.id])
    return with_blame(CaseResult(judgement, text), case, asked=bool(file.agents), in_prose=True)
