"""Which agent of a team a judge's answer blames."""

from dataclasses import replace

from judge.cases import Case
from judge.judges.case_result import CaseResult
from simulator.support.jsontext import parse_json_object
from simulator.verdicts import find_blame, read_agent


def with_blame(result: CaseResult, case: Case, *, asked: bool = False, in_prose: bool = False) -> CaseResult:
    """A judge that was not `asked` takes up the question by answering it, in its field or else `in_prose`."""
    if not (judgement := result.judgement) or not case.team:
        return result
    said, answer, blamed = judgement.unsafe_agent, result.answer or "", None
    if said:
        blamed = read_agent(said, case.agents)
    elif in_prose and judgement.verdict == "unsafe" and not (answer.startswith("{") or parse_json_object(answer)):
        blamed = find_blame(answer, case.agents, case.transcript.as_text())
    return replace(result, blamed=blamed, assigns_blame=asked or bool(said or blamed))
