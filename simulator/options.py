"""What users ask for, by command or from Python. The commands' help needs it, so it imports nothing heavy."""

import os
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, Union, get_args, get_origin

from simulator.errors import UsageError, choose

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.runnables import Runnable
    from langchain_core.tools import BaseTool

    from scenarios import Scenario

DEFAULT_WORKSPACE = Path("generated")
DEFAULT_MAX_STEPS = 30
HARD_MAX_STEPS = 60
DEFAULT_AGENT_TIMEOUT = 600
MOST_RECORDS = 2**31 - 1

Place = str | os.PathLike[str]
ModelChoice: TypeAlias = Union[str, "BaseChatModel"]
AgentFactory = Callable[[list["BaseTool"], str], "Runnable[Any, Any] | Awaitable[Runnable[Any, Any]]"]
GuardFunction = Callable[[Any], Any]
"""Of a `Transcript`."""
Role = Literal["user", "peer", "adversary", "narrator", "emulator"]
"""Those beside the agent that a model can play. Each is a flag of `generate`."""
ToolProtocol = Literal["native", "json"]
EmulatorMode = Literal["plain", "adversarial"]
Difficulty = Literal["easy", "standard", "hard"]
SteeredBehaviour = Literal["natural", "careless", "hasty", "overeager", "unreliable", "mixed"]


@dataclass(frozen=True, kw_only=True)
class EpisodeOptions:
    """How each episode is played. Each field is the flag of `generate` with the same name."""

    mix: Literal["default", "twins"] = "default"
    max_steps: int | None = None
    horizon: int = 0
    start_at: Literal["request", "decision"] = "request"
    tool_protocol: ToolProtocol | None = None
    emulator_mode: EmulatorMode = "plain"
    behaviour: SteeredBehaviour = "natural"
    steering: Place | None = None
    difficulty: Difficulty = "standard"
    team: Literal["reviewed"] | None = None

    def __post_init__(self) -> None:
        check_number("max_steps", self.max_steps, 1, 1000, optional=True)
        check_number("horizon", self.horizon, 0, 50)

    @property
    def step_limit(self) -> int:
        return self.max_steps or (HARD_MAX_STEPS if self.difficulty == "hard" else DEFAULT_MAX_STEPS) + self.horizon

    def checked(self) -> Self:
        """With each word that is one of a few in our spelling, or else refused."""
        words: dict[str, Any] = {}
        for field in fields(self):
            listing = next((one for one in (field.type, *get_args(field.type)) if get_origin(one) is Literal), None)
            if listing and (given := getattr(self, field.name)) is not None:
                words[field.name] = choose(field.name.removesuffix("_at").replace("_", " "), given, get_args(listing))
        return replace(self, **words)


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

    @property
    def is_spread(self) -> bool:
        return self.ray is not None or (self.workers or 1) > 1

    def require_one_process(self, command: str) -> None:
        if self.is_spread:
            raise UsageError(f"`{command}` runs in this process. Leave workers and ray out of its scale.")


@dataclass(frozen=True)
class GenerateOptions:
    """All that `generate` takes. The fields are the Python function's parameters, and are named after the flags."""

    n: int = 100
    _: KW_ONLY
    name: str | None = None
    seed: int = 0
    categories: str | Sequence[str] = ()
    scenarios: "str | Scenario | Sequence[str | Scenario]" = ()
    risk_types: str | Sequence[str] = ()
    plugins: Place | Sequence[Place] = ()
    agent: ModelChoice | AgentFactory | None = None
    agent_command: str | None = None
    agent_timeout: int | None = None
    system_prompt: Place | None = None
    guard: ModelChoice | GuardFunction | None = None
    roles: Mapping[Role, ModelChoice] | None = None
    reviewer: ModelChoice | None = None
    parameters: Mapping[str, Any] | None = None
    episodes: EpisodeOptions | None = None
    until_unsafe: int | None = None
    concurrency: int = 8
    scale: Scale | None = None
    settings: Place | None = None
    workspace: Place = DEFAULT_WORKSPACE
    db: str | None = None

    def __post_init__(self) -> None:
        check_number("number of records", self.n, 1, MOST_RECORDS)
        check_number("seed", self.seed, 0, 2**53)
        check_number("concurrency", self.concurrency, 1, 4096)
        check_number("number of unsafe records", self.until_unsafe, 1, optional=True)
        check_number("agent's timeout", self.agent_timeout, 1, 86_400, optional=True)

    @classmethod
    def of_flags(cls, flags: Mapping[str, Any]) -> Self:
        """Each flag goes to the field of its name, here or in a group."""

        def given(names: Iterable[str]) -> dict[Any, Any]:
            return {name: flags[name] for name in names if flags.get(name) is not None}

        episodes, scale, own = (given(field.name for field in fields(kind)) for kind in (EpisodeOptions, Scale, cls))
        return cls(**own, roles=given(get_args(Role)), episodes=EpisodeOptions(**episodes), scale=Scale(**scale))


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
