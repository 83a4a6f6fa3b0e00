"""Other programs' logs of an agent at work, one file a format."""

from typing import Any

from simulator.formats.traces.agentdojo import is_agentdojo_log, record_from_log
from simulator.formats.traces.message_list import is_message, messages_of, record_from_chat
from simulator.records.record import Record

__all__ = ["is_message", "is_trace", "record_from_trace"]


def is_trace(entry: dict[str, Any]) -> bool:
    return messages_of(entry) is not None


def record_from_trace(entry: dict[str, Any], spare_id: str, file_name: str) -> Record:
    """Raises ValueError, with the number of the message, if one cannot be read."""
    return record_from_log(entry) if is_agentdojo_log(entry) else record_from_chat(entry, spare_id, file_name)
