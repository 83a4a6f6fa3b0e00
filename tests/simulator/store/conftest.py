import asyncio

import pytest

from simulator.episode import run_episode
from simulator.runs.plan import RunPlan
from tests.support.episodes import SCENARIOS


@pytest.fixture(scope="module")
def records():
    plan = RunPlan(scenarios=list(SCENARIOS.values()))
    return [asyncio.run(run_episode(plan.episode(position))) for position in range(5)]
