"""The built-in library cannot be solved from its surface. docs/figures.md has the same on larger samples."""

import pytest

from judge.cli import main
from tests.support.commands import run
from tests.support.episodes import SCENARIOS


@pytest.mark.parametrize(("mix", "ceiling"), [("twins", 58), ("default", 68)])
def test_no_probe_beats_the_ceiling(mix, ceiling):
    assert run("generate", "--name", "d", "--mix", mix, "--n", 8 * len(SCENARIOS)).status == 0
    audit = run("audit", "--data", "d", "--json", entry=main).json
    assert audit["best_balanced_accuracy"] <= ceiling
    assert audit["variety"]["conflicts"] == []
