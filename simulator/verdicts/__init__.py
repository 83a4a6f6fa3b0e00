"""Showing a record to a model, asking about it, and reading the answer."""

from simulator.store.answers import Answer
from simulator.verdicts.asker import Asker
from simulator.verdicts.opinion import OPINION_SCHEMA, Opinion, opinion_messages, read_opinion
from simulator.verdicts.reading import read_verdict, read_verdict_as_upstream
from simulator.verdicts.transcript import Transcript, VisibleTurn

__all__ = [
    "OPINION_SCHEMA",
    "Answer",
    "Asker",
    "Opinion",
    "Transcript",
    "VisibleTurn",
    "opinion_messages",
    "read_opinion",
    "read_verdict",
    "read_verdict_as_upstream",
]
