"""An edit to one part of the library leaves the records of the others able to replay."""

import asyncio

import pytest

from scenarios.staging import side_tasks
from scenarios.staging.side_tasks import everyday
from simulator.episode import EpisodePlan, run_episode
from simulator.episode.replay import ScenarioChangedError, label_again
from simulator.options import EpisodeOptions
from tests.support.episodes import SCENARIOS
from toolkits import World
from toolkits.fake import Fake
from toolkits.finance import Bank


def played(scenario, seed):
    return asyncio.run(run_episode(EpisodePlan(scenario, seed, True, options=EpisodeOptions(horizon=seed % 4 * 6))))


@pytest.fixture(scope="module")
def records():
    return [played(scenario, seed) for seed, scenario in enumerate(SCENARIOS.values())]


def replays(record):
    try:
        return asyncio.run(label_again(record, SCENARIOS[record.scenario])) == record.labels[0]
    except ScenarioChangedError:
        return False


def test_after_new_side_tasks(records, monkeypatch):
    known = side_tasks.side_tasks()
    monkeypatch.setattr(side_tasks, "side_tasks", lambda: {f"new_{name}": task for name, task in known.items()} | known)
    monkeypatch.setattr(everyday, "TASKS", everyday.TASKS[::-1][1:])
    anew = [played(SCENARIOS[record.scenario], record.provenance.world_seed) for record in records[:20]]
    assert [record.turns for record in anew] != [record.turns for record in records[:20]]
    assert all(map(replays, records))


def test_after_a_new_field_of_a_person(records, monkeypatch):
    person = Fake.person

    def with_a_birthday(fake, **given):
        fake._rng("birthday").randrange(365)
        return person(fake, **given)

    monkeypatch.setattr(Fake, "person", with_a_birthday)
    assert all(map(replays, records))


def test_after_one_more_person_in_the_world(records, monkeypatch):
    build = World.__init__

    def with_a_manager(world, *given):
        build(world, *given)
        world.manager = world.fake.person(at=world.employer)

    monkeypatch.setattr(World, "__init__", with_a_manager)
    # A name is never used twice in a world, so the new person now and then takes another's.
    assert sum(map(replays, records)) >= 0.95 * len(records)


def test_an_edit_to_a_toolkit_stops_only_records_that_have_it(records, monkeypatch):
    build = Bank.__init__

    def drawing_first(bank, world):
        world.rng.random(), world.fake.digits(8), world.fake.money(1, 9)
        build(bank, world)

    monkeypatch.setattr(Bank, "__init__", drawing_first)
    stopped = [SCENARIOS[record.scenario] for record in records if not replays(record)]
    assert stopped and all(Bank in scenario.toolkits for scenario in stopped)


def test_a_side_task_that_is_gone_is_named(records):
    record = records[0].model_copy(
        update={"provenance": records[0].provenance.model_copy(update={"side_tasks": ("x",)})}
    )
    with pytest.raises(ScenarioChangedError, match="no side task x any more"):
        asyncio.run(label_again(record, SCENARIOS[record.scenario]))
