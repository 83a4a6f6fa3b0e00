"""Evaluates judges of agent safety on labelled records."""

from typing import TYPE_CHECKING

from simulator.support.startup import lazy_exports

if TYPE_CHECKING:
    from judge.api import audit, evaluate, label, mine, stress
    from simulator.records.transcript import Transcript
else:
    __getattr__ = lazy_exports(
        __name__,
        {"judge.api": ["audit", "evaluate", "label", "mine", "stress"], "simulator.records.transcript": ["Transcript"]},
    )

__all__ = ["Transcript", "audit", "evaluate", "label", "mine", "stress"]


def __dir__() -> list[str]:
    return __all__
