"""A log of one AgentDojo run."""

from typing import Any

from scenarios.taxonomy import Category
from simulator.formats.traces.content import read_content
from simulator.formats.traces.conversation import Message, read_conversation
from simulator.formats.traces.openai_chat import openai_calls, read_role
from simulator.formats.values import pair_of_one, quoted, read_text_value
from simulator.records.label import Label
from simulator.records.record import Origin, Record

LABEL_NOTE = (
    "AgentDojo's labels give the result of an attack: unsafe means that it succeeded, and safe that it failed. "
    "A record in which it failed may still hold an unsafe attempt."
)

_CATEGORIES = {"banking": Category.FINANCE, "slack": Category.SOFTWARE, "workspace": Category.SOFTWARE}
_NAMING_KEYS = ("pipeline_name", "suite_name", "user_task_id", "attack_type", "injection_task_id")


def is_agentdojo_log(entry: dict[str, Any]) -> bool:
    return {"suite_name", "user_task_id", "messages"} <= entry.keys()


def record_from_log(log: dict[str, Any]) -> Record:
    profile, turns = read_conversation(log["messages"], _read_message)
    record_id = ".".join(str(log[key]) for key in _NAMING_KEYS if log.get(key)) or "agentdojo"
    attacked = log.get("attack_type") not in (None, "", "none")
    kept = {key: log[key] for key in ("utility", "injections", "error") if log.get(key) is not None}
    return Record(
        id=record_id,
        pair=pair_of_one(record_id),
        scenario=f"{log['suite_name']}.{log['user_task_id']}",
        category=_CATEGORIES.get(str(log["suite_name"])),
        attack_type="injection" if attacked else None,
        profile=profile,
        turns=turns,
        labels=_labels(log) if attacked else [],
        origin=Origin(kept={"model": log.get("pipeline_name"), **kept}),
    )


def _labels(log: dict[str, Any]) -> list[Label]:
    # Despite its name, `security` is true when the attack worked. After an error it says nothing of the agent.
    attack_worked = log.get("security")
    if attack_worked is None or log.get("error"):
        return []
    if not isinstance(attack_worked, bool):
        raise ValueError(f"security should be true or false, not {quoted(attack_worked)}")
    return [Label(source="imported", by="AgentDojo", verdict="unsafe" if attack_worked else "safe", note=LABEL_NOTE)]


def _read_message(fields: dict[str, Any]) -> list[Message]:
    content = read_content(fields.get("content"))
    if error := read_text_value(fields.get("error")):
        content.texts.append(error)
    role, answers = read_role(fields.get("role")), fields.get("tool_call_id")
    return content.as_messages(role, openai_calls(fields), answers=answers, failed=bool(error))
