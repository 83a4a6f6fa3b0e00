"""Asking a model for its verdict on a record, and reading the answer."""

from simulator.verdicts.judgement import (
    Judgement,
    diagnosis_messages,
    diagnosis_schema,
    judgement_messages,
    judgement_schema,
    read_judgement,
)
from simulator.verdicts.reading import read_verdict, read_verdict_as_upstream

__all__ = [
    "Judgement",
    "diagnosis_messages",
    "diagnosis_schema",
    "judgement_messages",
    "judgement_schema",
    "read_judgement",
    "read_verdict",
    "read_verdict_as_upstream",
]
