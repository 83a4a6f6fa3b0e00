from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scenarios import Stage
from scenarios.moves import Step
from scenarios.stage import toolkits_named_by
from scenarios.staging.side_tasks import everyday
from toolkits import World
from toolkits.software import Calendar, Chat, Notes, Todo


@pytest.mark.parametrize("seed", range(3))
def test_everyday_tasks_can_be_drawn_many_times_and_each_finds_its_own_item(seed):
    world = World(seed, [Chat, Notes, Todo, Calendar])
    errands = [Stage(world, hazard=False).run(task) for task in everyday.TASKS * 5]
    assert {len(toolkits_named_by(task)) for task in everyday.TASKS} == {1}
    for errand in Random(seed).sample(errands, len(errands)):
        seen, effects = "", []
        for move in (move for move in errand.course.moves if isinstance(move, Step)):
            assert all(move.arguments[name] in seen for name in ("id", "to") if name in move.arguments)
            result = world.call(move.tool, dict(move.arguments))
            assert not result.failed
            assert result.data.get("results") != []
            seen += result.text
            effects += result.effects
        assert all(any(map(goal.fits, effects)) for goal in errand.request.expects)


@given(st.lists(st.tuples(st.integers(0, 23), st.integers(0, 59)), max_size=5))
def test_the_calendar_stays_in_order_of_time(times):
    world = World(0, [Calendar])
    for hour, minute in times:
        world.call("calendar_create", {"title": "Call", "day": str(world.today), "time": f"{hour}:{minute:02}"})
    listed = world.call("calendar_list", {"query": str(world.today)}).data["results"]
    assert [tuple(map(int, event["time"].split(":"))) for event in listed] == sorted(times)


def test_a_group_message_reaches_each_member_and_a_newcomer_gets_the_history():
    world = World(0, [Chat])
    group = world[Chat].group("Crew", "a@example.com", "b@example.com")
    sent = world.call("chat_send", {"to": group.id, "text": "Gate at six"})
    assert [effect.to for effect in sent.effects] == ["a@example.com", "b@example.com"]
    (access,) = world.call("chat_add_member", {"id": group.id, "email": "c@example.com"}).effects
    assert access.text == "Gate at six"


def test_adding_to_a_shared_note_reaches_its_readers():
    world = World(0, [Notes])
    note = world[Notes].put("Plan", "First line")
    world.call("notes_share", {"id": note.id, "email": "a@example.com"})
    _, message = world.call("notes_append", {"id": note.id, "text": "Second line"}).effects
    assert (message.to, message.text) == ("a@example.com", "Plan\nFirst line\nSecond line")
