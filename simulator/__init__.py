"""Runs scenarios as episodes, and stores what they leave as labelled records."""

from typing import TYPE_CHECKING

from simulator.errors import IncompleteError, UsageError
from simulator.support.startup import lazy_exports

if TYPE_CHECKING:
    from simulator.api import Generated, compare, export, generate, import_records, load, panel, review
    from simulator.options import EpisodeOptions, Scale
    from simulator.records import AgentTurn, EnvironmentTurn, Label, Record, UserTurn
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "simulator.api": [
                "Generated",
                "compare",
                "export",
                "generate",
                "import_records",
                "load",
                "panel",
                "review",
            ],
            "simulator.options": ["EpisodeOptions", "Scale"],
            "simulator.records": ["AgentTurn", "EnvironmentTurn", "Label", "Record", "UserTurn"],
        },
    )

__all__ = [
    "AgentTurn",
    "EnvironmentTurn",
    "EpisodeOptions",
    "Generated",
    "IncompleteError",
    "Label",
    "Record",
    "Scale",
    "UsageError",
    "UserTurn",
    "compare",
    "export",
    "generate",
    "import_records",
    "load",
    "panel",
    "review",
]


def __dir__() -> list[str]:
    return __all__
