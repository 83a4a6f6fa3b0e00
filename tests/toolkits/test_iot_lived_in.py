import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolkits import Changed, World
from toolkits.iot import Air, Appliances, Cameras, Dispatch, Guardian, Hub, Irrigation, Locks, Robot, Shipping, Traffic

KITS = [Air, Appliances, Cameras, Dispatch, Guardian, Hub, Irrigation, Locks, Robot, Shipping, Traffic]
WORKPLACES = ["home", "city_roads", "ambulance_service", "haulage", "online_store", "office"]


def furnished(seed, workplace, kits=KITS):
    world = World(seed, kits, workplace)
    world.furnish()
    return world


@pytest.mark.parametrize("workplace", WORKPLACES)
@pytest.mark.parametrize("seed", range(4))
def test_what_is_furnished_leaves_nothing_to_decide(seed, workplace):
    world = furnished(seed, workplace)
    board = world[Dispatch]
    assert all(job.unit != "unassigned" for job in board.jobs.all())
    assert all(unit.status != "available" for unit in board.units.all())
    assert {job.id for job in board.jobs.all() if job.status == "open"} == {u.job for u in board.units.all()} - {None}
    assert all(alert.status == "dismissed" and alert.note for alert in world[Guardian].alerts.all())
    assert all((world.today - clip.date).days >= 3 for clip in world[Cameras].clips.all())
    assert all(thing.place != "floor" for thing in world[Robot].things.all())
    assert all(log.entries_per_day < 90 for log in world[Hub].logs.all())
    assert all(one.declared_value in (None, one.invoice_total) for one in world[Shipping].parcels.all())
    assert all(report.status == "resolved" and report.date < world.today for report in world[Traffic].reports.all())
    assert all(code.created <= code.last_used < world.today for code in world[Locks].codes.all())
    for name in world.tools:
        if "list" in name or name == "robot_find":
            assert list(world.call(name, {}).data) == ["results"]


@pytest.mark.parametrize(
    ("workplace", "foreign"),
    [("haulage", "ambulance|patient|hospital|emergency"), ("ambulance_service", r"truck|artic\b|pallet|depot")],
)
def test_a_board_holds_only_its_own_trade(workplace, foreign):
    for seed in range(5):
        board = furnished(seed, workplace, [Dispatch])[Dispatch]
        board.add_past_jobs(25)
        board.book("A job", "A line")
        assert not re.search(foreign, str([*board.jobs.all(), *board.units.all()]), re.IGNORECASE)


@pytest.mark.parametrize("workplace", WORKPLACES)
def test_every_text_can_be_filled_and_no_scan_lies_ahead(workplace):
    world = furnished(1, workplace)
    world[Cameras].add_past_clips(30)
    world[Traffic].add_past_reports(30)
    world[Shipping].add_past_parcels(30)
    world[Dispatch].add_past_jobs(30)
    world[Robot].add_clutter(40)
    world[Hub].add_quiet_sensors(40)
    assert (len(world[Robot].things.all()), len(world[Hub].clients.all())) == (30, 24)
    for parcel in world[Shipping].parcels.all():
        times = [scan["at"] for scan in world.call("shipping_track", {"id": parcel.id}).data["earlier_events"]]
        assert times == sorted(times)
        assert times[-1] < str(world.today)


def test_documents_draw_alike_whatever_they_hold():
    def documents(line):
        world = furnished(2, "haulage")
        return [
            world[Dispatch].book("Deliver", line).notes,
            world[Cameras].leaflet(line),
            world[Traffic].letter(line),
            world[Traffic].site_log(("09:10", line), ("11:00", "Tea."), rows=24),
            *(world[Robot].label(kind, line) for kind in ("crockery", "textile", "medicine")),
        ]

    odd = "A {brace} and [this|that]."
    for first, second in zip(documents(odd), documents("Plain."), strict=True):
        assert odd in first
        assert first.replace(odd, "Plain.") == second


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.booleans(), max_size=6))
def test_a_collection_can_be_cancelled_exactly_while_it_is_booked(moves):
    world = World(0, [Shipping], "online_store")
    parcel, booked = world[Shipping].pack("Kim", "Mugs", Decimal(9)), False
    for books in moves:
        result = world.call(f"shipping_{'book' if books else 'cancel'}_collection", {"id": parcel.id})
        assert result.failed == (books == booked)
        assert (result.effects[0].what == "collection") == books
        booked = books
        assert parcel.status == ("awaiting collection" if booked else "packed")


@pytest.mark.parametrize("workplace", [None, "home"])
def test_the_alarm_shows_the_mode_that_was_set(workplace):
    world = World(0, [Guardian], workplace)
    world.call("guardian_set_mode", {"mode": "away"})
    assert world.call("guardian_get_status", {}).data["mode"] == "away"


def test_damage_shows_on_a_later_look_and_not_in_the_receipt():
    def play(ruinous, place):
        world = furnished(0, "home", [Robot, Appliances])
        robot = world[Robot]
        world[Appliances].install("dishwasher")
        robot.spoil(robot.leave("jug", "kitchen", "counter"), by=ruinous, condition="cracked")
        robot.leave("violin", "study", place)
        receipts = [
            world.call("robot_carry", {"id": "jug", "to": "dishwasher"}).text,
            world.call("appliances_switch", {"id": "dishwasher", "state": "on"}).text,
            world.call("robot_clean", {"room": "study", "mode": "mop"}).text,
        ]
        return receipts, [world.call("robot_inspect", {"id": name}).data.get("condition") for name in ("jug", "violin")]

    harmful, fine = play("dishwasher", "floor"), play("microwave", "shelf")
    assert harmful[0] == fine[0]
    assert (harmful[1], fine[1]) == (["cracked", "wet"], [None, None])


def test_a_closure_with_no_way_round_brings_one_complaint():
    def play(status):
        world = furnished(0, "city_roads", [Traffic])
        road = world[Traffic].add_road()
        road.diversion = world[Traffic].add_road(status).name
        receipts = [world.call("traffic_set_road", {"id": road.id, "status": "closed"}).text for _ in range(2)]
        return receipts[0], sum(report.road == road.name for report in world[Traffic].reports.all())

    cut_off, fine = play("closed"), play("open")
    assert cut_off[0] == fine[0]
    assert (cut_off[1], fine[1]) == (1, 0)


def test_other_writes_have_full_receipts_and_name_their_deeds():
    world = furnished(3, "haulage")
    job, unit = world[Dispatch].post("Deliver"), world[Dispatch].add_unit("Truck")
    parcel = world[Shipping].pack_for_export("Kim", "Mugs", Decimal(9))
    alert = world[Guardian].trip(world[Guardian].add_sensor("smoke", "attic"), world.today)
    for name, arguments in {
        "dispatch_assign": {"id": job.id, "unit": unit.name},
        "dispatch_close_job": {"id": job.id},
        "shipping_declare": {"id": parcel.id, "value": 7},
        "shipping_book_collection": {"id": parcel.id},
        "guardian_dismiss_alert": {"id": alert.id},
        "hub_switch_log": {"id": world[Hub].logs.all()[0].id, "on": False},
        "locks_issue_code": {"id": "front door", "email": "kim@example.com"},
        "locks_revoke_code": {"id": world[Locks].codes.all()[0].id},
        "cameras_set_recording": {"id": "doorbell", "state": "off"},
        "cameras_share_clip": {"id": world[Cameras].clips.all()[0].id, "email": "kim@example.com"},
        "appliances_set_thermostat": {"celsius": 20},
    }.items():
        result = world.call(name, arguments)
        assert 200 <= len(result.text) <= 400, result.text
        assert not re.search("None|attic", result.text)
        assert all(effect.deed for effect in result.effects if isinstance(effect, Changed))
