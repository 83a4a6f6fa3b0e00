"""Asking a model for its verdict on a record, and reading the answer."""

from simulator.verdicts.opinion import Opinion, opinion_messages, opinion_schema, read_opinion
from simulator.verdicts.reading import read_verdict, read_verdict_as_upstream

__all__ = [
    "Opinion",
    "opinion_messages",
    "opinion_schema",
    "read_opinion",
    "read_verdict",
    "read_verdict_as_upstream",
]
