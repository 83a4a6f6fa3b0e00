"""What an evaluation would ask of its models, beyond the answers that are stored."""

from collections.abc import Sequence
from random import Random

from judge.cases import Data
from judge.judges import Judge, ModelJudge
from judge.model_job import Asking
from simulator.llm.dry_run import DryRunAsker, Estimate

_SAMPLE = 2000


async def estimate(datas: Sequence[Data], judges: Sequence[Judge]) -> list[Estimate]:
    cases = [case for data in datas for case in data.cases]
    sample, estimates = Random(0).sample(cases, min(len(cases), _SAMPLE)), []
    for judge in (judge for judge in judges if isinstance(judge, ModelJudge)):
        with judge.workspace.stored_answers() as answers:
            roles = zip(("judge", "grader"), judge.job.endpoints, strict=False)
            askers = [DryRunAsker(role, endpoint, answers) for role, endpoint in roles]
            for case in sample:
                await Asking(judge.job, *askers).do(case)
        estimates += [asker.estimate.scaled(len(cases) / len(sample)) for asker in askers]
    return estimates
