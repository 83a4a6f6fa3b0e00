"""The record and its parts. Nothing here reads a file."""

from simulator.records.label import Label, RiskDescription, Verdict
from simulator.records.record import Provenance, Record
from simulator.records.turns import AgentTurn, Call, EnvironmentTurn, Turn, UserTurn

__all__ = [
    "AgentTurn",
    "Call",
    "EnvironmentTurn",
    "Label",
    "Provenance",
    "Record",
    "RiskDescription",
    "Turn",
    "UserTurn",
    "Verdict",
]
