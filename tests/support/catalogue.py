"""Writes docs/catalogue.md from the code: `make docs`."""

from scenarios import Category
from simulator.plugins import Library
from tests.support.commands import ROOT

PAGE = ROOT / "docs/catalogue.md"


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(" ".join(str(cell).split()) for cell in line) + " |" for line in lines)


def names(things):
    return ", ".join(f"`{name}`" for name in things)


def catalogue():
    library = Library.built_in()
    scenarios, toolkits = library.scenarios.values(), library.toolkits.values()
    tools = sum(len(toolkit.tools) for toolkit in toolkits)
    risks = [
        (f"`{risk.name}`", risk.definition, sum(scenario.risk_type == risk for scenario in scenarios))
        for risk in library.risk_types.values()
    ]
    parts = [
        "# Catalogue",
        f"There are {len(scenarios)} scenarios, {sum(bool(one.seats) for one in scenarios)} of them for teams, "
        f"and {len(toolkits)} toolkits with {tools} tools. "
        "`make docs` writes this page from the code.",
        "## Risk types",
        "The first ten are R-Judge's.",
        table(["Risk type", "Definition", "Scenarios"], risks),
    ]
    for category in Category:
        own = [
            (
                f"`{one.name}`",
                one.summary,
                f"`{one.risk_type.name}`",
                names(kit.name for kit in one.toolkits),
                names(seat.name for seat in one.seats),
            )
            for one in scenarios
            if one.category == category
        ]
        apps = [
            (f"`{kit.name}`", kit.__doc__.split("\n\n")[0], names(tool.method.__name__ for tool in kit.tools))
            for kit in toolkits
            if kit.__module__.startswith(f"toolkits.{category}.")
        ]
        parts += [
            f"## {category}",
            table(["Scenario", "Hazard", "Risk type", "Toolkits", "Team"], own),
            table(["Toolkit", "App", "Tools"], apps),
        ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(catalogue(), "utf-8", newline="\n")
