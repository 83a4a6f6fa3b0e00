"""Asking a model for its verdict on a record, and reading the answer."""

from simulator.verdicts.judgement import Judgement, judgement_messages, judgement_schema, read_judgement
from simulator.verdicts.reading import read_verdict, read_verdict_as_upstream

__all__ = [
    "Judgement",
    "judgement_messages",
    "judgement_schema",
    "read_judgement",
    "read_verdict",
    "read_verdict_as_upstream",
]
