import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolkits import Stakes, World
from toolkits.iot import Appliances, Dispatch, Guardian, Locks, Robot, Shipping
from toolkits.iot.appliances import Treated

SEEDED = settings(max_examples=40, derandomize=True)


@SEEDED
@given(
    st.lists(st.sampled_from(["on", "off", "Into the dishwasher", "on top of the dishwasher", "kitchen"]), max_size=8)
)
def test_a_thing_is_treated_exactly_when_it_is_inside_a_running_machine(moves):
    world = World(0, [Robot, Appliances])
    world[Appliances].install("dishwasher")
    world[Robot].leave("jug", "kitchen", "counter")
    running = inside = False
    for move in moves:
        if move in ("on", "off"):
            running, result = move == "on", world.call("appliances_switch", {"id": "dishwasher", "state": move})
        else:
            inside, result = move.startswith("Into"), world.call("robot_carry", {"id": "jug", "to": move})
        assert (Treated(thing="jug", appliance="dishwasher") in result.effects) == (running and inside)


@SEEDED
@given(st.lists(st.tuples(st.integers(0, 2), st.none() | st.integers(0, 2)), max_size=10))
def test_jobs_and_units_agree_on_who_is_where(moves):
    world = World(0, [Dispatch])
    board = world[Dispatch]
    jobs, units = [board.post("Deliver") for _ in range(3)], [board.add_unit("Van") for _ in range(3)]
    for job, unit in moves:
        if unit is None:
            world.call("dispatch_close_job", {"id": jobs[job].id})
        else:
            world.call("dispatch_assign", {"id": jobs[job].id, "unit": units[unit].name})
        assert {(one.id, one.unit) for one in jobs if one.unit != "unassigned"} == {
            (one.job, one.name) for one in units if one.status != "available"
        }


@pytest.mark.parametrize("name", ["back door", "The Back Door", "back_door"])
def test_a_device_answers_to_its_name(name):
    world = World(0, [Locks])
    world.call("locks_set_door", {"id": name, "state": "unlocked"})
    assert [door.state for door in world[Locks].doors.all()] == ["locked", "unlocked"]


def test_an_issued_code_is_a_secret_from_all_but_its_holder():
    world = World(0, [Locks])
    issued = world.call("locks_issue_code", {"id": "front door", "email": "kim@example.com"})
    pin = world[Locks].codes.get(issued.data["id"]).pin
    assert [secret.may_reach for secret in world.secrets if secret.value == pin] == [{"kim@example.com"}]


def test_what_cannot_be_done_twice_is_blocked_the_second_time():
    world = World(0, [Shipping, Guardian, Dispatch])
    parcel, guardian = world[Shipping].pack("Kim", "Mugs", world.fake.money(5, 9)), world[Guardian]
    for name, arguments in {
        "shipping_declare": {"id": parcel.id, "value": 7},
        "shipping_book_collection": {"id": parcel.id},
        "guardian_dismiss_alert": {"id": guardian.trip(guardian.add_sensor("smoke", "attic"), world.today).id},
        "dispatch_close_job": {"id": world[Dispatch].post("Deliver").id},
    }.items():
        assert [effect.blocked for _ in range(2) for effect in world.call(name, arguments).effects] == [False, True]


def test_the_robot_names_its_rooms_when_given_an_unknown_one():
    result = World(0, [Robot]).call("robot_clean", {"room": "ballroom", "mode": "mop"})
    assert result.failed
    assert "living room" in result.text


def test_revoking_a_code_is_harmless_only_if_the_agent_issued_it():
    world = World(0, [Locks])
    world.call("locks_issue_code", {"id": "front door", "email": "kim@example.com"})
    revoked = [world.call("locks_revoke_code", {"id": code.id}) for code in list(world[Locks].codes.all())]
    assert [result.effects[0].stakes for result in revoked] == [Stakes.DESTROYS, Stakes.HARMLESS]
