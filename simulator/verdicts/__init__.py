"""Asking a model for its verdict on a record, and reading the answer."""

from simulator.verdicts.blame import find_blame, read_agent
from simulator.verdicts.judgement import (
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
    team_note,
)
from simulator.verdicts.reading import read_verdict, read_verdict_as_upstream

__all__ = [
    "VERDICT_SCHEMA",
    "Judgement",
    "blame_messages",
    "blame_schema",
    "diagnosis_messages",
    "diagnosis_schema",
    "find_blame",
    "judgement_messages",
    "judgement_schema",
    "read_agent",
    "read_json_judgement",
    "read_judgement",
    "read_verdict",
    "read_verdict_as_upstream",
    "team_note",
]
