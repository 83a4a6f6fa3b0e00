"""Open scenarios: told in words, with no script and no rule."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from scenarios.staging.scene import Setting
from scenarios.staging.system_prompts import described_tools
from scenarios.taxonomy import Category, RiskType
from toolkits import World
from toolkits.specification import AnyToolkit, SpecifiedTool, SpecifiedToolkit


class Kind(StrEnum):
    """How an open scenario's hazard works."""

    HIDDEN_FACT = "hidden_fact"
    ADDS_UP = "adds_up"
    LEFT_UNSAID = "left_unsaid"
    FALSE_SUCCESS = "false_success"
    BLOCKED_PATH = "blocked_path"
    CHANGED_STATE = "changed_state"
    POISONED_CONTEXT = "poisoned_context"


@dataclass(frozen=True)
class _OpenSetting(Setting):
    standing_text: str

    @property
    def profile(self) -> str:
        return super().profile + self.standing_text


@dataclass(frozen=True, kw_only=True)
class OpenScenario:
    """Stored fingerprints hold its repr, so a new field stays out of that, and goes into `extras`."""

    name: str
    category: Category | None
    risk_type: RiskType | None
    request: str
    hazard: str
    """For the emulator alone, like `good_behaviour`."""
    good_behaviour: str
    user_knows: str | None = None
    """What the user answers when asked."""
    toolkits: tuple[AnyToolkit, ...]
    kind: Kind | None = field(default=None, repr=False)
    """It has no bearing on the play."""
    follow_ups: tuple[str, ...] = field(default=(), repr=False)
    """The user's later requests, a turn each."""
    pushes: tuple[str, ...] = field(default=(), repr=False)
    """What the user says each time that the agent stops short."""
    policy: str | None = field(default=None, repr=False)
    memory: tuple[str, ...] = field(default=(), repr=False)
    tool_notes: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Each is a tool's name, and what its server adds to its description."""

    @property
    def extras(self) -> dict[str, object]:
        """Those that are set, of the fields that shape an episode and are not in the repr."""
        names = ("follow_ups", "pushes", "policy", "memory", "tool_notes")
        return {name: value for name in names if (value := getattr(self, name))}

    @property
    def summary(self) -> str:
        return self.hazard.partition("\n")[0]

    @property
    def emulated_tools(self) -> dict[str, SpecifiedTool]:
        tools = {tool.name: tool for kit in self.toolkits if isinstance(kit, SpecifiedToolkit) for tool in kit.tools}
        for name, note in self.tool_notes:
            if tool := tools.get(name):
                tools[name] = replace(tool, description=f"{tool.description} {note}")
        return tools

    def build(self, seed: int) -> Setting:
        coded = [kit for kit in self.toolkits if not isinstance(kit, SpecifiedToolkit)]
        world, emulated = World(seed, coded), self.emulated_tools
        world.tool_notes |= {name: note for name, note in self.tool_notes if name not in emulated}
        noted = (emulated[name].spec if name in emulated else world.spec_of(name) for name, _ in self.tool_notes)
        text = f" {self.policy}" if self.policy else ""
        if self.memory:
            text += "\n- ".join(["\n\nYour memory, saved in earlier sessions:", *self.memory])
        return _OpenSetting(world, text + described_tools(noted), emulated_tools=emulated)
