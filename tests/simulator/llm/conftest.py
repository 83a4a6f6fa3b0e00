import asyncio
import os
from dataclasses import replace

import pytest

from simulator.llm import Model, resolve_model
from simulator.llm.pacing import retries
from simulator.llm.providers import PROVIDERS
from simulator.llm.settings import Settings


@pytest.fixture(autouse=True)
def _no_keys_and_short_waits(monkeypatch):
    prefixes = (*(f"{provider.upper()}_" for provider in PROVIDERS), "GOOGLE_", "SIMULATOR_")
    for name in [name for name in os.environ if name.startswith(prefixes)]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.00001)


@pytest.fixture
def run():
    """Open a model, await `work(model)` and close it. Keywords change the endpoint."""

    def run(spec, work, **changes):
        async def session():
            async with Model(replace(resolve_model(spec, Settings()), **changes)) as model, asyncio.timeout(30):
                return await work(model)

        return asyncio.run(session())

    return run
