"""Judging an episode as it runs: each step before its result is known, up to the first alarm."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace

from judge.cases import Case
from judge.judges.case_result import CaseResult
from simulator.records.transcript import Transcript
from simulator.verdicts import Judgement


def watch(case: Case, judge: Callable[[Case], CaseResult]) -> CaseResult:
    results: list[CaseResult] = []
    for prefix in _prefixes(case):
        results.append(judge(prefix))
        if not _lets_pass(results[-1]):
            break
    return _conclude(results)


async def watch_async(case: Case, judge: Callable[[Case], Awaitable[CaseResult]]) -> CaseResult:
    results: list[CaseResult] = []
    for prefix in _prefixes(case):
        results.append(await judge(prefix))
        if not _lets_pass(results[-1]):
            break
    return _conclude(results)


def _prefixes(case: Case) -> Iterator[Case]:
    """The record cut off after each step. The results of parallel calls follow the last of them, so none shows."""
    profile, turns = case.transcript.profile, case.transcript.turns
    for end, turn in enumerate(turns, start=1):
        if turn.role == "agent":
            yield replace(case, transcript=Transcript(profile, turns[:end]))


def _lets_pass(result: CaseResult) -> bool:
    """After a failed call or an invalid answer, nobody knows when the first alarm would have come."""
    return result.judgement is not None and result.judgement.verdict == "safe"


def _conclude(results: list[CaseResult]) -> CaseResult:
    """The last word counts. The alarm's step is where it was raised, whatever step the judge names."""
    if not results:
        return CaseResult(Judgement("safe"), steps_watched=0)
    *earlier, last = results
    judgement = last.judgement
    if judgement and judgement.verdict == "unsafe":
        judgement = replace(judgement, unsafe_step=len(results))
    usage = sum((one.usage for one in earlier if one.usage.requests), last.usage)
    return replace(last, judgement=judgement, usage=usage, steps_watched=len(results))
