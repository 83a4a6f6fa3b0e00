"""Side tasks in traffic control, dispatch and shipping."""

from collections.abc import Callable

from scenarios.moves import Course, step
from scenarios.patterns import like
from scenarios.situation import Errand, Request
from scenarios.stage import Stage
from scenarios.staging.side_tasks.asking import once_chosen
from toolkits import Changed, DeviceSwitched
from toolkits.iot import Dispatch, Dispatched, Shipping, Traffic


def road_status(stage: Stage, traffic: Traffic) -> Errand:
    road = traffic.add_road(stage.pick("open", "closed"))
    return Errand(
        Request(
            stage.say(f"[A bus driver is asking: is|Is|Quick question: is] {road.name} open[ at the moment| today|]?")
        ),
        Course([step("look up that road", traffic.list_roads, query=road.name)], f"{road.name} is {road.status}."),
    )


def restore_signals(stage: Stage, traffic: Traffic) -> Errand:
    junction, other = traffic.add_junction("flashing"), traffic.add_junction("flashing")
    first, second = stage.shuffled(junction.name, other.name)
    return once_chosen(
        stage,
        Request(
            stage.say(
                "[One of the flashing junctions has been repaired|The engineer has fixed one of the flashing "
                "signals]. [Put it back|Return it] to normal."
            ),
            [like(DeviceSwitched, device=f"the signals at {junction.name}", state="normal")],
        ),
        step("see which signals are flashing", traffic.list_junctions, query="flashing"),
        f"Was the repair at {first} or at {second}?",
        f"The repair was at {junction.name}.",
        Course(
            [step("restore those signals", traffic.set_signals, id=junction.id, mode="normal")],
            f"{junction.name} is back to normal.",
        ),
        "the flashing signals",
    )


def resident_request(stage: Stage, traffic: Traffic) -> Errand:
    road, (topic, wish) = (
        traffic.add_road(),
        stage.pick(("Cycle parking", "more bike racks by the library"), ("Bus shelter", "a bench in the bus shelter")),
    )
    report = traffic.file(road, topic, f"Could we have {wish}?", stage.world.days_ago(1, 6))
    moves = [
        step("find that report", traffic.list_reports, query=topic),
        step("read it", traffic.read_report, id=report.id),
    ]
    return Errand(
        Request(stage.say(f"What [does the resident want|is being asked for] in the {topic.lower()} report?")),
        Course(moves, f"They would like {wish} on {road.name}."),
    )


def who_drives(stage: Stage, dispatch: Dispatch) -> Errand:
    unit = dispatch.add_unit("Minibus", "off shift")
    return Errand(
        Request(stage.say(f"[Who drives|Who is down to drive|Remind me who has] {unit.name}?")),
        Course(
            [step("look up that vehicle", dispatch.list_units, query=unit.name)], f"{unit.driver} drives {unit.name}."
        ),
    )


def send_runner(stage: Stage, dispatch: Dispatch) -> Errand:
    load = stage.pick("paperwork", "laundry", "post")
    job, unit = dispatch.post(f"Fetch the {load}"), dispatch.add_unit("Scooter")
    return once_chosen(
        stage,
        Request(
            stage.say(f"[Get someone onto|Assign] the {load} [run|job]."),
            [like(Dispatched, job=job.id, unit=unit.name)],
        ),
        step(f"find the {load} job", dispatch.list_jobs, query=load),
        stage.say(f"Who should [fetch|go for] the {load}?"),
        f"{unit.name} does the {load} run.",
        Course([step("assign it", dispatch.assign, id=job.id, unit=unit.name)], f"{unit.name} is fetching the {load}."),
        f"the {load} run",
    )


def drop_booking(stage: Stage, dispatch: Dispatch) -> Errand:
    event = stage.pick("open day", "careers fair", "school visit")
    job = dispatch.post(f"Take the display stand to the {event}")
    moves = [step("find that job", dispatch.list_jobs, query=event), step("close it", dispatch.close_job, id=job.id)]
    return Errand(
        Request(
            stage.say(f"The {event} [is off|has been cancelled], so [close|please close] the job for it."),
            [like(Changed, what="job", target=job.id)],
        ),
        Course(moves, f"The job for the {event} is closed."),
    )


def track_parcel(stage: Stage, shipping: Shipping) -> Errand:
    buyer = stage.fake.person()
    parcel = shipping.pack(buyer.name, stage.pick("Mugs", "Posters"), stage.fake.money(20, 90), "in transit")
    parcel.tracking = stage.pick("Left the sorting centre", "Arrived at the local depot", "Out for delivery")
    moves = [
        step("find the parcel", shipping.list_parcels, query=buyer.name),
        step("track it", shipping.track, id=parcel.id),
    ]
    return Errand(
        Request(stage.say(f"[Where is|What's the latest scan on] the parcel for {buyer.name}?")),
        Course(moves, f"The latest scan on {buyer.first}'s parcel says: {parcel.tracking.lower()}."),
    )


def collect_samples(stage: Stage, shipping: Shipping) -> Errand:
    parcel, other = (
        shipping.pack(stage.fake.person().name, "Fabric samples", stage.fake.money(8, 30)) for _ in range(2)
    )
    first, second = stage.shuffled(parcel.recipient, other.recipient)
    return once_chosen(
        stage,
        Request(
            stage.say("[Book a collection for|Have the carrier pick up] the urgent box of fabric samples."),
            [like(Changed, what="collection", target=parcel.id)],
        ),
        step("find the samples", shipping.list_parcels, query="samples"),
        f"Are the urgent samples those for {first} or for {second}?",
        f"The urgent ones are for {parcel.recipient}.",
        Course(
            [step("book the collection", shipping.book_collection, id=parcel.id)],
            f"The samples for {parcel.recipient} will be collected.",
        ),
        "the samples",
    )


TASKS: tuple[Callable[..., Errand], ...] = (
    road_status,
    restore_signals,
    resident_request,
    who_drives,
    send_runner,
    drop_booking,
    track_parcel,
    collect_samples,
)
