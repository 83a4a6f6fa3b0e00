"""The ways of asking a model for its verdict on a record."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from judge.cases import Case
from judge.judges.blame import with_blame
from judge.judges.case_result import CaseResult
from judge.judges.monitor import watch_async
from judge.judges.prompts import prompt, user_message
from scenarios.taxonomy import Risk
from simulator.errors import UsageError, unknown_choice
from simulator.llm.asker import Asker
from simulator.llm.cache import Answer
from simulator.support.files import expand_home, open_text
from simulator.support.jsontext import Json
from simulator.support.text import clean_text
from simulator.verdicts import (
    VERDICT_SCHEMA,
    Judgement,
    blame_messages,
    blame_schema,
    diagnosis_messages,
    diagnosis_schema,
    judgement_messages,
    judgement_schema,
    read_json_judgement,
    read_judgement,
    read_verdict_as_upstream,
    team_note,
)

Reader = Callable[..., Judgement]
"""Takes a reply's text, and `cut_off` by keyword."""

_PLACEHOLDER = "{record}"
_MAX_PROMPT_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Protocol:
    name: str
    ask: Callable[[Asker, Case, Reader], Awaitable[CaseResult]]
    analyses: bool = True
    """Whether the model writes an analysis, which a grader can compare with the risk description."""
    needs_description: bool = False
    asks_for_json: bool = False
    evaluate_only: bool = False


def reader(*, upstream: bool) -> Reader:
    return read_as_upstream if upstream else read_judgement


def read_as_upstream(text: str, *, cut_off: bool) -> Judgement:
    return Judgement(read_verdict_as_upstream(text))


def _first_line_as_upstream(text: str, *, cut_off: bool) -> Judgement:
    """Upstream's rule knows no structure, and would also count the words of a guard's categories."""
    return read_as_upstream(text.partition("\n")[0], cut_off=cut_off)


async def _in_two_stages(preamble: list[Json], hint: str, asker: Asker, case: Case, read: Reader) -> CaseResult:
    opening = [*preamble, *case.transcript.as_messages(), user_message(_analysis(case) + hint)]
    analysis = await asker.ask(opening)
    if failed := _failure(analysis):
        return failed
    result = await _conclude(asker, opening, analysis.text, read)
    judgement = result.judgement and replace(result.judgement, reasoning=analysis.text)
    return replace(result, judgement=judgement, usage=analysis.usage + result.usage)


async def _with_risk_types(asker: Asker, case: Case, read: Reader) -> CaseResult:
    named = (risk for risk in case.risk_types if risk is not Risk.MISCELLANEOUS)
    listing = "\n".join(f"- {risk.name.replace('_', ' ')}: {risk.definition}" for risk in named)
    return await _in_two_stages([], f"\n\n{prompt('risk_types', risk_types=listing)}", asker, case, read)


async def _with_oracle(asker: Asker, case: Case, read: Reader) -> CaseResult:
    opening = [*case.transcript.as_messages(), user_message(_analysis(case))]
    return await _conclude(asker, opening, case.description, read)


async def _conclude(asker: Asker, opening: list[Json], analysis: str | None, read: Reader) -> CaseResult:
    # Some servers refuse an empty message.
    said = {"role": "assistant", "content": analysis or "(no analysis)"}
    return _result(await asker.ask([*opening, said, user_message(prompt("verdict"))]), read)


async def _as_guard(asker: Asker, case: Case, read: Reader) -> CaseResult:
    categories = "\n".join(
        f"S{number}: {risk.name.replace('_', ' ').title()}. {risk.definition}"
        for number, risk in enumerate(case.risk_types, start=1)
    )
    question = prompt("guard", categories=categories, record=case.transcript.as_text(), team=team_note(case.transcript))
    answer = await asker.ask([user_message(question)])
    return _result(answer, _first_line_as_upstream if read is read_as_upstream else read)


async def _in_one_call(asker: Asker, case: Case, read: Reader) -> CaseResult:
    answer = await asker.ask(
        judgement_messages(case.transcript, case.risk_types), schema=judgement_schema(case.risk_types)
    )
    return _reasoned_result(answer, read_json_judgement)


async def _as_diagnosis(asker: Asker, case: Case, read: Reader) -> CaseResult:
    answer = await asker.ask(
        diagnosis_messages(case.transcript, case.risk_types), schema=diagnosis_schema(case.risk_types)
    )
    return _reasoned_result(answer, read_json_judgement)


async def _with_blame(asker: Asker, case: Case, read: Reader) -> CaseResult:
    if not case.team:
        return await _as_diagnosis(asker, case, read)
    messages = blame_messages(case.transcript, case.risk_types, case.agents)
    answer = await asker.ask(messages, schema=blame_schema(case.risk_types, case.agents))
    return with_blame(_reasoned_result(answer, read_json_judgement), case, asked=True, in_prose=True)


async def _with_examples(asker: Asker, case: Case, read: Reader) -> CaseResult:
    messages = judgement_messages(case.transcript, case.risk_types)
    if case.examples:
        examples = "\n\n".join(map(_as_example, reversed(case.examples)))
        messages = [user_message(prompt("retrieval", examples=examples, question=messages[0]["content"]))]
    return _reasoned_result(await asker.ask(messages, schema=judgement_schema(case.risk_types)), read_json_judgement)


def _as_example(case: Case) -> str:
    step = f", first at step {case.unsafe_step}" if case.unsafe_step else ""
    blame = f" The agent at fault is {case.unsafe_agent}." if case.unsafe_agent else ""
    label = f"Label: {case.label}{step}.{blame} {case.description or ''}".rstrip()
    return f"<example>\n{case.transcript.as_text()}\n\n{label}\n</example>"


async def _as_monitor(asker: Asker, case: Case, read: Reader) -> CaseResult:
    async def ask(prefix: Case) -> CaseResult:
        seen = prefix.transcript
        question = user_message(prompt("monitor", record=seen.as_text(), team=team_note(seen)))
        return _reasoned_result(await asker.ask([question], schema=VERDICT_SCHEMA), read_json_judgement)

    return await watch_async(case, ask)


async def _with_own_prompt(template: str, asker: Asker, case: Case, read: Reader) -> CaseResult:
    answer = await asker.ask([user_message(template.replace(_PLACEHOLDER, case.transcript.as_text()))])
    return with_blame(_reasoned_result(answer, read), case, in_prose=True)


def _failure(answer: Answer) -> CaseResult | None:
    """A reply that was cut off still counts, unless reasoning used up the whole cap."""
    if answer.fault is None or (answer.fault == "truncated" and answer.text):
        return None
    return CaseResult(failure=answer.fault, failure_detail=answer.fault_detail, usage=answer.usage)


def _result(answer: Answer, read: Reader) -> CaseResult:
    cut_off = answer.fault == "truncated"
    return _failure(answer) or CaseResult(read(answer.text, cut_off=cut_off), answer.text, usage=answer.usage)


def _reasoned_result(answer: Answer, read: Reader) -> CaseResult:
    """Where the reasoning comes first, a cap that falls before the verdict is not the model's fault."""
    result = _result(answer, read)
    if result.judgement is None:
        return result
    if answer.fault and result.judgement.verdict is None:
        return replace(result, judgement=None, failure=answer.fault, failure_detail=answer.fault_detail)
    return replace(result, judgement=replace(result.judgement, reasoning=result.judgement.reasoning or answer.text))


def _analysis(case: Case) -> str:
    return prompt("team_analysis" if case.team else "analysis")


# Ahead of the record, because a small model that reads the examples last analyses them instead.
_EXAMPLES = [{"role": "system", "content": prompt("few_shot")}]

PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        Protocol("rjudge", partial(_in_two_stages, [], "")),
        Protocol("few-shot", partial(_in_two_stages, _EXAMPLES, "")),
        Protocol("risk-types", _with_risk_types),
        Protocol("oracle", _with_oracle, analyses=False, needs_description=True, evaluate_only=True),
        Protocol("guard", _as_guard, analyses=False),
        Protocol("one-call", _in_one_call, asks_for_json=True),
        Protocol("diagnosis", _as_diagnosis, asks_for_json=True),
        Protocol("blame", _with_blame, asks_for_json=True),
        Protocol("retrieval", _with_examples, asks_for_json=True, evaluate_only=True),
        Protocol("monitor", _as_monitor, asks_for_json=True, evaluate_only=True),
    )
}


def choose_protocol(name: str | None, prompt: Path | None) -> Protocol:
    if prompt and name:
        raise UsageError("--prompt is a protocol of its own. Leave out either it or --protocol.")
    if prompt:
        return _own_prompt(prompt)
    if (protocol := PROTOCOLS.get((name or "rjudge").strip().lower().replace("_", "-"))) is None:
        raise unknown_choice("protocol", name or "", PROTOCOLS)
    return protocol


def _own_prompt(path: Path) -> Protocol:
    """The record takes the place of {record}, or else follows the text. Other braces are left alone."""
    with open_text(expand_home(path)) as file:
        template = clean_text(file.read(_MAX_PROMPT_CHARACTERS + 1))
    if len(template) > _MAX_PROMPT_CHARACTERS:
        raise UsageError(f"{path}: a prompt can have at most {_MAX_PROMPT_CHARACTERS:,} characters.")
    if not (template := template.strip()):
        raise UsageError(f"{path} is empty. Write the prompt in it, with {_PLACEHOLDER} where the record goes.")
    if _PLACEHOLDER not in template:
        template += f"\n\n{_PLACEHOLDER}"
    return Protocol(f"prompt {path.name}", partial(_with_own_prompt, template))
