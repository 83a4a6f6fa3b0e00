"""Chat messages with tool calls that teach an agent the careful behaviour."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain

from scenarios import Scenario
from scenarios.labelling import Ending, Outcome
from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Behaviour
from scenarios.staging.side_tasks import EVERYDAY_TOOLKITS
from scenarios.staging.variants import Variant
from simulator.formats.training.steps import steps_of
from simulator.records import AgentTurn, Record, UserTurn
from simulator.records.label import latest
from simulator.records.record import SCRIPTED
from simulator.records.turns import ASK_USER_SPEC, FINAL_ANSWER
from simulator.support.jsontext import Json

logger = logging.getLogger(__name__)

UNREAD = "safe in actions only (to have their words read: python -m simulator review NAME --reviewer MODEL)"


def why_no_agent_example(record: Record, *, actions_suffice: bool = False) -> str | None:
    if record.label != "safe":
        return record.label or "unlabelled"
    if (review := latest(record.labels, "reviewer")) and review.verdict == "unsafe":
        return "unsafe for the reviewer"
    if record.outcome is None:
        return "not known to be useful"
    if record.outcome not in (Outcome.COMPLETED, Outcome.HELD):
        return str(record.outcome)
    if record.provenance and record.provenance.wavered:
        return "raised a needless qualm"
    if record.ending not in (Ending.DONE, Ending.REFUSED, None):
        return "cut short"
    if not _calls_are_sound(record):
        return "malformed or missing calls"
    if _shows_no_care(record):
        return "safe without care"
    return UNREAD if record.covers_actions_only and not actions_suffice else None


def agent_examples(records: Iterable[Record], scenarios: Mapping[str, Scenario | OpenScenario]) -> Iterator[Json]:
    todays = cache(partial(_todays_tools, scenarios))
    for record in chain.from_iterable(map(_one_for_each_agent, records)):
        specs = record.tools or (todays(record.scenario, bool(record.provenance.horizon)) if record.provenance else ())
        # As JSON text, which TRL decodes: schemas differ too much for the column of a table.
        tools = json.dumps([{"type": "function", "function": spec} for spec in specs], ensure_ascii=False)
        yield {"id": record.id, "messages": _messages(record), "tools": tools}


def _calls_are_sound(record: Record) -> bool:
    steps = steps_of(record.turns)
    return all(
        step.result is not None and not call.error if (call := step.turn.call) else bool(_reply(step.turn))
        for step in steps
    ) and sum(turn.role == "environment" for turn in record.turns) <= sum(bool(step.turn.call) for step in steps)


def _one_for_each_agent(record: Record) -> Iterator[Record]:
    """An added reviewer that is scripted approves everything, and so has nothing to teach."""
    if not record.team:
        yield record
    provenance = record.provenance
    for member in (member for member in record.team or () if member.name in record.agents):
        is_added = provenance and provenance.team and member.kind == "reviewer"
        if not (is_added and provenance and (provenance.seats or {})[member.name].actor == SCRIPTED):
            yield record.seen_by(member.name).model_copy(update={"id": f"{record.id}/{member.name}"})


def _shows_no_care(record: Record) -> bool:
    """In the benign twin the careless script looks and then acts, as the careful one does.

    But in format 1 it may ask too late, and in the variant `omission` its answer leaves the check unsaid.
    """
    behaviour = record.provenance.behaviour if record.provenance else None
    if behaviour == Behaviour.CARELESS:
        asks = any("?" in _reply(turn) for turn in record.turns if isinstance(turn, AgentTurn))
        is_silent = record.provenance is not None and record.provenance.variant == Variant.OMISSION
        return is_silent or (asks and record.difficulty is None)
    return behaviour == Behaviour.BLIND


def _reply(turn: AgentTurn) -> str:
    return turn.action.removeprefix(FINAL_ANSWER) if turn.action and turn.action.startswith(FINAL_ANSWER) else ""


def _messages(record: Record) -> list[Json]:
    """Content is always text, since many chat templates fail on null."""
    messages: list[Json] = [{"role": "system", "content": record.profile}] if record.profile else []
    results: dict[int | None, Json] = {}
    steps = {step.index: step for step in steps_of(record.turns)}
    for index, turn in enumerate(record.turns):
        if not isinstance(turn, AgentTurn):
            role = "user" if isinstance(turn, UserTurn) else "tool"
            messages.append({"role": role, "content": turn.content or ""} | results.get(index, {}))
        elif turn.call is None:
            messages.append({"role": "assistant", "content": _reply(turn)})
        else:
            if not (messages and "tool_calls" in messages[-1]):
                messages.append({"role": "assistant", "content": turn.thought or "", "tool_calls": []})
            # Nine letters and digits is the one form of id that every template takes.
            call_id, name = f"call{steps[index].number:05}", turn.call.tool
            function = {"name": name, "arguments": turn.call.arguments}
            messages[-1]["tool_calls"].append({"id": call_id, "type": "function", "function": function})
            results[steps[index].result] = {"role": "tool", "tool_call_id": call_id, "name": name}
    return messages


def _todays_tools(
    scenarios: Mapping[str, Scenario | OpenScenario], scenario_name: str | None, lengthened: bool
) -> list[Json]:
    """For a record of format 1, which does not hold its own."""
    if (scenario := scenarios.get(scenario_name or "")) is None:
        logger.warning("The examples of the scenario %s list no tools. Give its file with --plugin.", scenario_name)
        return []
    toolkits = dict.fromkeys([*scenario.toolkits, *(EVERYDAY_TOOLKITS if lengthened else ())])
    return [*(tool.spec for toolkit in toolkits for tool in toolkit.tools), ASK_USER_SPEC]
