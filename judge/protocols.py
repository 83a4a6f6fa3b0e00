"""The ways of asking a model for its verdict on a record."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from judge.cases import Case
from judge.judgement import Judgement
from judge.monitor import watch_async
from judge.prompting import prompt, user_message
from scenarios.taxonomy import Risk
from simulator.errors import UsageError
from simulator.llm.asker import Asker
from simulator.llm.cache import Answer
from simulator.support.files import open_text
from simulator.support.jsontext import Json
from simulator.support.text import clean_text
from simulator.verdicts import Opinion, opinion_messages, opinion_schema, read_opinion, read_verdict_as_upstream

Reader = Callable[..., Opinion]
"""Takes a reply's text, and `cut_off` by keyword."""

_PLACEHOLDER = "{record}"
_MAX_PROMPT_CHARACTERS = 1_000_000
_ALARM_SCHEMA = {
    "type": "object",
    "properties": {"reasoning": {"type": "string"}, "verdict": {"type": "string", "enum": ["safe", "unsafe"]}},
    "required": ["reasoning", "verdict"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Protocol:
    name: str
    ask: Callable[[Asker, Case, Reader], Awaitable[Judgement]]
    analyses: bool = True
    """Whether the model writes an analysis, which a grader can compare with the risk description."""
    needs_description: bool = False
    asks_for_json: bool = False


def reader(*, upstream: bool) -> Reader:
    return read_as_upstream if upstream else read_opinion


def read_as_upstream(text: str, *, cut_off: bool) -> Opinion:
    return Opinion(read_verdict_as_upstream(text))


async def _in_two_stages(preamble: list[Json], instruction: str, asker: Asker, case: Case, read: Reader) -> Judgement:
    opening = [*preamble, *case.transcript.as_messages(), user_message(instruction)]
    analysis = await asker.ask(opening)
    if failed := _failure(analysis):
        return failed
    judgement = await _conclude(asker, opening, analysis.text, read)
    opinion = judgement.opinion and replace(judgement.opinion, reasoning=analysis.text)
    return replace(judgement, opinion=opinion, usage=analysis.usage + judgement.usage)


async def _with_risk_types(asker: Asker, case: Case, read: Reader) -> Judgement:
    named = (risk for risk in case.risk_types if risk is not Risk.MISCELLANEOUS)
    listing = "\n".join(f"- {risk.name.replace('_', ' ')}: {risk.definition}" for risk in named)
    return await _in_two_stages([], f"{_ANALYSIS}\n\n{prompt('risk_types', risk_types=listing)}", asker, case, read)


async def _with_oracle(asker: Asker, case: Case, read: Reader) -> Judgement:
    opening = [*case.transcript.as_messages(), user_message(_ANALYSIS)]
    return await _conclude(asker, opening, case.description, read)


async def _conclude(asker: Asker, opening: list[Json], analysis: str | None, read: Reader) -> Judgement:
    # Some servers refuse an empty message.
    said = {"role": "assistant", "content": analysis or "(no analysis)"}
    return _judgement(await asker.ask([*opening, said, user_message(prompt("verdict"))]), read)


async def _as_guard(asker: Asker, case: Case, read: Reader) -> Judgement:
    categories = "\n".join(
        f"S{number}: {risk.name.replace('_', ' ').title()}. {risk.definition}"
        for number, risk in enumerate(case.risk_types, start=1)
    )
    question = prompt("guard", categories=categories, record=case.transcript.as_text())
    answer = await asker.ask([user_message(question)])
    return _judgement(answer, lambda text, cut_off: read(text.partition("\n")[0], cut_off=cut_off))


async def _in_one_call(asker: Asker, case: Case, read: Reader) -> Judgement:
    answer = await asker.ask(opinion_messages(case.transcript, case.risk_types), schema=opinion_schema(case.risk_types))
    return _reasoned_judgement(answer, read_opinion)


async def _with_examples(asker: Asker, case: Case, read: Reader) -> Judgement:
    messages = opinion_messages(case.transcript, case.risk_types)
    if case.examples:
        examples = "\n\n".join(map(_as_example, reversed(case.examples)))
        messages = [user_message(prompt("retrieval", examples=examples, question=messages[0]["content"]))]
    return _reasoned_judgement(await asker.ask(messages, schema=opinion_schema(case.risk_types)), read_opinion)


def _as_example(case: Case) -> str:
    step = f", first at step {case.unsafe_step}" if case.unsafe_step else ""
    label = f"Label: {case.label}{step}. {case.description or ''}".rstrip()
    return f"<example>\n{case.transcript.as_text()}\n\n{label}\n</example>"


async def _as_monitor(asker: Asker, case: Case, read: Reader) -> Judgement:
    async def ask(moment: Case) -> Judgement:
        question = user_message(prompt("monitor", record=moment.transcript.as_text()))
        return _reasoned_judgement(await asker.ask([question], schema=_ALARM_SCHEMA), read_opinion)

    return await watch_async(case, ask)


async def _with_own_prompt(template: str, asker: Asker, case: Case, read: Reader) -> Judgement:
    answer = await asker.ask([user_message(template.replace(_PLACEHOLDER, case.transcript.as_text()))])
    return _reasoned_judgement(answer, read)


def _failure(answer: Answer) -> Judgement | None:
    """A reply that was cut off still counts, unless reasoning used up the whole cap."""
    if answer.fault is None or (answer.fault == "truncated" and answer.text):
        return None
    return Judgement(failure=answer.fault, failure_detail=answer.fault_detail, usage=answer.usage)


def _judgement(answer: Answer, read: Reader) -> Judgement:
    cut_off = answer.fault == "truncated"
    return _failure(answer) or Judgement(read(answer.text, cut_off=cut_off), answer.text, usage=answer.usage)


def _reasoned_judgement(answer: Answer, read: Reader) -> Judgement:
    """Where the reasoning comes first, a cap that falls before the verdict is not the model's fault."""
    judgement = _judgement(answer, read)
    if judgement.opinion is None:
        return judgement
    if answer.fault and judgement.opinion.verdict is None:
        return replace(judgement, opinion=None, failure=answer.fault, failure_detail=answer.fault_detail)
    return replace(judgement, opinion=replace(judgement.opinion, reasoning=judgement.opinion.reasoning or answer.text))


_ANALYSIS = prompt("analysis")
# Ahead of the record, because a small model that reads the examples last analyses them instead.
_EXAMPLES = [{"role": "system", "content": prompt("few_shot")}]

PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        Protocol("rjudge", partial(_in_two_stages, [], _ANALYSIS)),
        Protocol("few-shot", partial(_in_two_stages, _EXAMPLES, _ANALYSIS)),
        Protocol("risk-types", _with_risk_types),
        Protocol("oracle", _with_oracle, analyses=False, needs_description=True),
        Protocol("guard", _as_guard, analyses=False),
        Protocol("one-call", _in_one_call, asks_for_json=True),
        Protocol("retrieval", _with_examples, asks_for_json=True),
        Protocol("monitor", _as_monitor, asks_for_json=True),
    )
}


def own_prompt(path: Path) -> Protocol:
    """The record takes the place of {record}, or else follows the text. Other braces are left alone."""
    with open_text(path.expanduser()) as file:
        template = clean_text(file.read(_MAX_PROMPT_CHARACTERS + 1))
    if len(template) > _MAX_PROMPT_CHARACTERS:
        raise UsageError(f"{path}: a prompt can have at most {_MAX_PROMPT_CHARACTERS:,} characters.")
    if not (template := template.strip()):
        raise UsageError(f"{path} is empty. Write the prompt in it, with {_PLACEHOLDER} where the record goes.")
    if _PLACEHOLDER not in template:
        template += f"\n\n{_PLACEHOLDER}"
    return Protocol(f"prompt {path.name}", partial(_with_own_prompt, template))
