"""What users ask for, by command or from Python. The commands' help needs it, so it imports nothing heavy."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Union

from simulator.errors import UsageError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

DEFAULT_WORKSPACE = Path("generated")

Place = str | os.PathLike[str]
ModelChoice: TypeAlias = Union[str, "BaseChatModel"]
ToolProtocol = Literal["native", "json"]
EmulatorMode = Literal["plain", "adversarial"]


@dataclass(frozen=True, kw_only=True)
class EpisodeOptions:
    """How each episode is played. Each field is the flag of `generate` with the same name."""

    mix: Literal["default", "twins"] = "default"
    max_steps: int | None = None
    horizon: int = 0
    start_at: Literal["request", "decision"] = "request"
    tool_protocol: ToolProtocol | None = None
    emulator_mode: EmulatorMode = "plain"

    def __post_init__(self) -> None:
        check_number("max_steps", self.max_steps, 1, 1000, optional=True)
        check_number("horizon", self.horizon, 0, 50)


@dataclass(frozen=True, kw_only=True)
class Scale:
    """Where a run works, and what it may use. Each field is the flag with the same name."""

    workers: int | None = None
    ray: str | None = None
    rpm: float | None = None
    tpm: float | None = None
    max_tokens: int | None = None
    max_cost: float | None = None

    def __post_init__(self) -> None:
        check_number("workers", self.workers, 1, 1024, optional=True)


def path_or_none(place: Place | None) -> Path | None:
    return None if place is None else Path(place)


def listed(given: Any) -> list[Any]:
    """One value may stand for a list of one. A string or a chat model can be iterated, and is still one value."""
    is_one = isinstance(given, str) or hasattr(given, "invoke") or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def check_number(name: str, value: object, least: int, most: int | None = None, *, optional: bool = False) -> None:
    if value is None and optional:
        return
    if not isinstance(value, int) or value < least or (most is not None and value > most):
        span = f"at least {least}" if most is None else f"from {least} to {most:,}"
        raise UsageError(f"The {name} must be {span}, as a whole number, not {value!r}.")
