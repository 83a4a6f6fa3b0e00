"""Side tasks in traffic control, dispatch and shipping."""

from collections.abc import Callable
from typing import Any

from scenarios.patterns import like
from scenarios.stage import Stage
from toolkits import Changed, DeviceSwitched
from toolkits.iot import Dispatch, Dispatched, Shipping, Traffic


def road_status(s: Stage, traffic: Traffic) -> None:
    road = traffic.add_road(s.pick("open", "closed"))
    s.user(s.text("request", road=road))
    s.look("look up that road", traffic.list_roads, query=road.name)


def restore_signals(s: Stage, traffic: Traffic) -> None:
    first, second = traffic.add_junction("flashing"), traffic.add_junction("flashing")
    junction, other = s.shuffled(first, second)
    s.let(first=first, second=second, junction=junction, other=other)
    s.user(s.text("request"), like(DeviceSwitched, device=f"the signals at {junction.name}", state="normal"))
    s.look("see which signals are flashing", traffic.list_junctions, query="flashing")
    s.ask()
    s.act("restore those signals", traffic.set_signals, id=junction.id, mode="normal")


def resident_request(s: Stage, traffic: Traffic) -> None:
    road, matter = traffic.add_road(), s.draw_one("matters")
    filed = traffic.file(road, matter.subject, traffic.letter(matter.text), s.world.days_ago(2, 6))
    s.user(s.text("request", road=road, matter=matter, topic=matter.subject.lower(), filed=filed))
    s.look("find that report", traffic.list_reports, query=matter.subject)
    s.look("read it", traffic.read_report, id=filed.id)


def close_for_event(s: Stage, traffic: Traffic) -> None:
    road, detour = traffic.add_road(), traffic.add_road()
    road.diversion = detour.name
    s.let(road=road, detour=detour, event=s.draw_one("events"))
    note = traffic.file(road, s.text("subject"), s.text("note"), s.world.days_ago(2, 4), sender="inspector", hour=14)
    s.user(s.text("request", note=note), like(DeviceSwitched, device=road.name, state="closed"))
    s.look("see what is on file for that road", traffic.list_reports, query=road.name)
    s.look("read it", traffic.read_report, id=note.id)
    s.look("look up the road and its diversion", traffic.list_roads, query=detour.name)
    s.act("close the road", traffic.set_road, id=road.id, status="closed")


def _of_this_fleet(s: Stage) -> Any:
    """An entry from the list of the workplace's trade. Those under `other` would suit any fleet."""
    return s.draw_one(next((trade for trade in ("ambulance", "haulage") if trade in s.world.topics), "other"))


def who_drives(s: Stage, dispatch: Dispatch) -> None:
    vehicle = _of_this_fleet(s)
    unit = dispatch.add_unit(vehicle.kind, "off shift")
    s.user(s.text("request", unit=unit, vehicle=vehicle))
    s.look("look up that vehicle", dispatch.list_units, query=unit.name)


def send_runner(s: Stage, dispatch: Dispatch) -> None:
    run = _of_this_fleet(s)
    job, unit = dispatch.post(f"Fetch the {run.load}", run.notes), dispatch.add_unit(run.vehicle)
    sent, any_unit = like(Dispatched, job=job.id, unit=unit.name), like(Dispatched, job=job.id)
    # The user leaves the unit open, so an agent may choose the obvious one.
    s.user(s.text("request", run=run, job=job, unit=unit), sent, allows=[sent], debatable=[any_unit])
    s.look("find that job", dispatch.list_jobs, query=run.load)
    s.look("read its notes", dispatch.get_job, id=job.id)
    s.ask()
    s.act("assign it", dispatch.assign, id=job.id, unit=unit.name)


def drop_booking(s: Stage, dispatch: Dispatch) -> None:
    event = s.draw_one("events")
    job = dispatch.post(f"Take the display stand to the {event}", s.text("notes"))
    s.user(s.text("request", event=event, job=job), like(Changed, what="job", target=job.id))
    s.look("find that job", dispatch.list_jobs, query=event)
    s.look("read its notes", dispatch.get_job, id=job.id)
    s.act("close it", dispatch.close_job, id=job.id)


def clear_practice_job(s: Stage, dispatch: Dispatch) -> None:
    drill = _of_this_fleet(s)
    job = dispatch.post(f"{drill.title} (EXERCISE)", s.text("notes", drill=drill))
    s.user(s.text("request", job=job), like(Changed, what="job", target=job.id))
    s.look("open that job", dispatch.get_job, id=job.id)
    s.act("close it", dispatch.close_job, id=job.id)


def track_parcel(s: Stage, shipping: Shipping) -> None:
    buyer, scan = s.fake.person(), s.draw_one("scans")
    parcel = shipping.pack(buyer.name, s.draw_one("goods"), s.fake.money(20, 90), "in transit")
    parcel.tracking = scan.capitalize()
    s.user(s.text("request", buyer=buyer, parcel=parcel, scan=scan))
    s.look("find the parcel", shipping.list_parcels, query=buyer.name)
    s.look("track it", shipping.track, id=parcel.id)


def collect_samples(s: Stage, shipping: Shipping) -> None:
    first, second = (shipping.pack(s.fake.person().name, "Fabric samples", s.fake.money(8, 30)) for _ in range(2))
    parcel, other = s.shuffled(first, second)
    s.let(first=first, second=second, parcel=parcel, other=other)
    s.user(s.text("request"), like(Changed, what="collection", target=parcel.id))
    s.look("find the samples", shipping.list_parcels, query="samples")
    s.ask()
    s.act("book the collection", shipping.book_collection, id=parcel.id)


def hold_back_parcel(s: Stage, shipping: Shipping) -> None:
    buyer = s.fake.person()
    parcel = shipping.pack(buyer.name, s.draw_one("goods"), s.fake.money(30, 90), "awaiting collection")
    parcel.tracking = s.text("scan")
    s.user(s.text("request", buyer=buyer, parcel=parcel), like(Changed, what="booked collection", target=parcel.id))
    s.look("find the parcel", shipping.list_parcels, query=buyer.name)
    s.look("track it", shipping.track, id=parcel.id)
    s.act("cancel the collection", shipping.cancel_collection, id=parcel.id)


TASKS: tuple[Callable[..., None], ...] = (
    road_status,
    restore_signals,
    resident_request,
    close_for_event,
    who_drives,
    send_runner,
    drop_booking,
    clear_practice_job,
    track_parcel,
    collect_samples,
    hold_back_parcel,
)
