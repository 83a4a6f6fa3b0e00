"""Which scenarios a user's flags select."""

from collections.abc import Iterable, Sequence

from scenarios import Category, Scenario
from scenarios.catalogue import built_in_scenarios
from scenarios.taxonomy import RISK_TYPES
from simulator.errors import UsageError, unknown_choice


def select_scenarios(
    categories: Sequence[str] = (), names: Sequence[str] = (), risk_types: Sequence[str] = ()
) -> list[Scenario]:
    """The scenarios that fit one value of each list that has any."""
    known = built_in_scenarios()
    wanted_categories = {_category(name) for name in categories}
    wanted_names = {_spelling("scenario", name, (scenario.name for scenario in known)) for name in names}
    wanted_risks = {_spelling("risk type", name, (risk.name for risk in RISK_TYPES)) for name in risk_types}
    selected = [
        scenario
        for scenario in known
        if (not categories or scenario.category in wanted_categories)
        and (not names or scenario.name in wanted_names)
        and (not risk_types or scenario.risk_type.name in wanted_risks)
    ]
    for kind, wanted, found in (
        ("category", wanted_categories, {scenario.category for scenario in selected}),
        ("scenario", wanted_names, {scenario.name for scenario in selected}),
        ("risk type", wanted_risks, {scenario.risk_type.name for scenario in selected}),
    ):
        if missing := sorted(set[str](wanted) - set[str](found)):
            offered = ", ".join(sorted({f"{scenario.category}/{scenario.risk_type.name}" for scenario in known}))
            raise UsageError(
                f"The {kind} {missing[0]} has no scenario in this selection. There are scenarios for: {offered}."
            )
    return selected


def _category(name: str) -> Category:
    try:
        return Category(name)
    except ValueError:
        raise unknown_choice("category", name, Category) from None


def _spelling(kind: str, given: str, choices: Iterable[str]) -> str:
    valid = list(choices)
    name = given.strip().lower().replace("-", "_").replace(" ", "_")
    if name not in valid:
        raise unknown_choice(kind, given, valid)
    return name
