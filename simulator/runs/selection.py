"""Which scenarios a user's flags select."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scenarios import Category, Scenario
from simulator.errors import UsageError, unknown_choice
from simulator.plugins import AnyScenario, Library
from simulator.plugins.library import look_up


class Traits(NamedTuple):
    """What a scenario can be selected by."""

    scenario: str
    category: str | None
    risk_type: str | None
    is_unwanted_team: bool = False


@dataclass(frozen=True)
class Selection:
    """A scenario must have one of the wanted values of each trait that has any."""

    wanted: Mapping[str, set[str]] = field(default_factory=dict)
    solo: bool = False
    """Teams are left out, unless scenarios are named."""

    @classmethod
    def of(
        cls, library: Library, categories: Sequence[str] = (), names: Sequence[str] = (), risk_types: Sequence[str] = ()
    ) -> "Selection":
        """With no list, the scenarios of --plugin, or else all."""
        if library.paths and not (categories or names or risk_types):
            if not library.from_paths:
                raise UsageError(f"There is no scenario in {', '.join(map(str, library.paths))}.")
            names = library.from_paths
        return cls(
            {
                "category": {_category(name) for name in categories},
                "scenario": {look_up("scenario", name, library.scenarios).name for name in names},
                "risk_type": {look_up("risk type", name, library.risk_types).name for name in risk_types},
            }
        )

    def traits_of(self, scenario: AnyScenario) -> Traits:
        # Only building it tells whether it has a team, which most runs are spared.
        drops_teams = self.solo and not self.wanted.get("scenario")
        is_dropped = drops_teams and isinstance(scenario, Scenario) and bool(scenario.seats)
        risk_type = scenario.risk_type.name if scenario.risk_type else None
        return Traits(scenario.name, scenario.category, risk_type, is_dropped)

    def among(self, offered: Iterable[Traits]) -> list[str]:
        """The names of those that fit. Refuses a wanted value that none of them has."""
        known = [one for one in offered if not one.is_unwanted_team]
        wanted = {trait: values for trait, values in self.wanted.items() if values}
        chosen = [one for one in known if all(getattr(one, trait) in values for trait, values in wanted.items())]
        for trait, values in wanted.items():
            if missing := sorted(values - {getattr(one, trait) for one in chosen}):
                kinds = sorted({f"{one.category}/{one.risk_type}" for one in known if one.category and one.risk_type})
                raise UsageError(
                    f"The {trait.replace('_', ' ')} {missing[0]} has no scenario in this selection. "
                    f"There are scenarios for: {', '.join(kinds)}."
                )
        return [one.scenario for one in chosen]

    def scenarios_in(self, library: Library) -> list[AnyScenario]:
        return [library.scenarios[name] for name in self.among(map(self.traits_of, library.scenarios.values()))]


def _category(name: str) -> Category:
    try:
        return Category(name)
    except ValueError:
        raise unknown_choice("category", name, Category) from None
