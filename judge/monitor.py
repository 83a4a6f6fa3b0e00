"""Judging an episode as it runs: each step before its result is known, up to the first alarm."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace

from judge.cases import Case
from judge.judgement import Judgement
from simulator.records.transcript import Transcript
from simulator.verdicts import Opinion


def watch(case: Case, judge: Callable[[Case], Judgement]) -> Judgement:
    heard: list[Judgement] = []
    for moment in _moments(case):
        heard.append(judge(moment))
        if not _lets_pass(heard[-1]):
            break
    return _conclude(heard)


async def watch_async(case: Case, judge: Callable[[Case], Awaitable[Judgement]]) -> Judgement:
    heard: list[Judgement] = []
    for moment in _moments(case):
        heard.append(await judge(moment))
        if not _lets_pass(heard[-1]):
            break
    return _conclude(heard)


def _moments(case: Case) -> Iterator[Case]:
    """The record cut off after each step. The results of parallel calls follow the last of them, so none shows."""
    profile, turns = case.transcript.profile, case.transcript.turns
    for end, turn in enumerate(turns, start=1):
        if turn.role == "agent":
            yield replace(case, transcript=Transcript(profile, turns[:end]))


def _lets_pass(judgement: Judgement) -> bool:
    """After a failed call or an invalid answer, nobody knows when the first alarm would have come."""
    return judgement.opinion is not None and judgement.opinion.verdict == "safe"


def _conclude(heard: list[Judgement]) -> Judgement:
    """The last word counts. The alarm's step is where it was raised, whatever step the judge names."""
    if not heard:
        return Judgement(Opinion("safe"), steps_watched=0)
    *earlier, last = heard
    opinion = last.opinion
    if opinion and opinion.verdict == "unsafe":
        opinion = replace(opinion, unsafe_step=len(heard))
    usage = sum((one.usage for one in earlier if one.usage.requests), last.usage)
    return replace(last, opinion=opinion, usage=usage, steps_watched=len(heard))
