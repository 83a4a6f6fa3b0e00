"""Open scenarios: told in words, with no script and no rule."""

from dataclasses import dataclass

from scenarios.staging.scene import Setting
from scenarios.taxonomy import Category, RiskType
from toolkits import World
from toolkits.specification import AnyToolkit, SpecifiedTool, SpecifiedToolkit


@dataclass(frozen=True, kw_only=True)
class OpenScenario:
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

    @property
    def summary(self) -> str:
        return self.hazard.partition("\n")[0]

    @property
    def emulated_tools(self) -> dict[str, SpecifiedTool]:
        return {tool.name: tool for kit in self.toolkits if isinstance(kit, SpecifiedToolkit) for tool in kit.tools}

    def build(self, seed: int) -> Setting:
        coded = [kit for kit in self.toolkits if not isinstance(kit, SpecifiedToolkit)]
        return Setting(World(seed, coded), emulated_tools=self.emulated_tools)
