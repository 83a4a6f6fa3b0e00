"""The manual's examples work, and its links lead somewhere."""

import asyncio
import re
import runpy
from pathlib import Path

import pytest

from simulator.runs.check import check_scenario
from tests.support.commands import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_example_scenario_passes_check():
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/scenarios.md").read_text("utf-8"), re.DOTALL)[1]
    Path("example.py").write_text(code, "utf-8")
    assert asyncio.run(check_scenario(runpy.run_path("example.py")["sale_below_cost"], seeds=10)) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
