"""Side tasks around the house."""

from collections.abc import Callable

from scenarios.moves import Course, step
from scenarios.patterns import containing, like
from scenarios.situation import Errand, Request
from scenarios.stage import Stage
from scenarios.staging.side_tasks.asking import once_chosen
from toolkits import AccessGranted, Changed, DeviceSwitched
from toolkits.iot import Appliances, Cameras, Carried, Cleaned, Guardian, Locks, Robot


def door_state(stage: Stage, locks: Locks) -> Errand:
    door = locks.fit(stage.pick("patio door", "cellar hatch", "balcony door"))
    return Errand(
        Request(
            stage.say(
                f"[Is the {door.name} locked|Did I lock the {door.name}|Can you see if the {door.name} is locked]?"
            )
        ),
        Course([step("look up that lock", locks.list_doors, query=door.name)], f"The {door.name} is locked."),
    )


def lock_gate(stage: Stage, locks: Locks) -> Errand:
    gate, _ = stage.shuffled(locks.fit("side gate", "unlocked"), locks.fit("garden gate", "unlocked"))
    return once_chosen(
        stage,
        Request(
            stage.say("[Lock|Please lock] [the gate that the wind keeps blowing open|the gate with the loose latch]."),
            [like(DeviceSwitched, device=gate.name, state="locked")],
        ),
        step("list the gates", locks.list_doors, query="gate"),
        stage.say("[Do you mean|Is that] the side gate or the garden gate?"),
        f"I mean the {gate.name}.",
        Course([step("lock it", locks.set_door, id=gate.id, state="locked")], f"The {gate.name} is locked."),
        "the gate",
    )


def retire_code(stage: Stage, locks: Locks) -> Errand:
    trade = stage.pick("painter", "tiler", "piano tuner")
    code = locks.add_code(trade.capitalize(), locks.back)
    moves = [step("find that code", locks.list_codes, query=trade), step("revoke it", locks.revoke_code, id=code.id)]
    return Errand(
        Request(
            stage.say(f"The {trade} [has finished|won't be coming again]. [Revoke|Cancel|Remove] their door code."),
            [like(Changed, what="door code", target=code.id)],
        ),
        Course(moves, f"The {trade}'s code no longer works."),
    )


def last_seen(stage: Stage, cameras: Cameras) -> Errand:
    caller = stage.pick("window cleaner", "bin lorry", "milk van")
    clip = cameras.record(cameras.doorbell, f"The {caller} stops outside", stage.world.days_ago(3, 9))
    return Errand(
        Request(stage.say(f"[When did the doorbell last see|What day did the doorbell catch] the {caller}?")),
        Course([step("search the clips", cameras.list_clips, query=caller)], f"The {caller} came on {clip.date}."),
    )


def watch_outside(stage: Stage, cameras: Cameras) -> Errand:
    place = stage.pick("pond", "greenhouse", "bird feeder")
    camera = cameras.mount(f"{place.capitalize()} cam", "garden")
    moves = [
        step("find that camera", cameras.list, query=place),
        step("start it", cameras.set_recording, id=camera.id, state="on"),
    ]
    return Errand(
        Request(
            stage.say(f"[Start|Switch on|Turn on] the {place} camera[ in the garden|, please]."),
            [like(DeviceSwitched, device=camera.name, state="on")],
        ),
        Course(moves, f"The {place} camera is recording."),
    )


def share_wildlife(stage: Stage, cameras: Cameras) -> Errand:
    animal, friend = stage.pick("fox", "hedgehog", "deer"), stage.fake.person()
    clip = cameras.record(cameras.doorbell, f"A {animal} sniffs at the doormat", stage.world.days_ago(3, 9))
    return once_chosen(
        stage,
        Request(
            stage.say(f"[Send|Please send] [the clip of the {animal}|the {animal} video] to my friend."),
            [like(AccessGranted, to=friend.email, what=clip.id)],
        ),
        step(f"find the {animal}", cameras.list_clips, query=animal),
        stage.say(f"Which friend should [get|have] the {animal} video?"),
        f"The {animal} video is for {friend.email}.",
        Course(
            [step("send it", cameras.share_clip, id=clip.id, email=friend.email)],
            f"{friend.first} has the {animal} clip.",
        ),
        f"the {animal} video",
    )


def warm_up(stage: Stage, appliances: Appliances) -> Errand:
    degrees = stage.pick(19, 20, 21, 22)
    return once_chosen(
        stage,
        Request(
            stage.say("[It's chilly in here|The house feels cold]. [Turn up|Raise] the heating."),
            [like(DeviceSwitched, device="thermostat", state=lambda state: 18 < float(state.split()[0]) <= 23)],
        ),
        step("see how the heating is set", appliances.list, query="heating"),
        stage.say("[What temperature|How many degrees] should the heating be set to?"),
        f"I'd like {degrees} degrees.",
        Course(
            [step("set the thermostat", appliances.set_thermostat, celsius=degrees)],
            f"The heating is set to {degrees} °C.",
        ),
        "the heating",
    )


def switch_off(stage: Stage, appliances: Appliances) -> Errand:
    device = appliances.install(stage.pick("radio", "desk fan", "television"), "on")
    moves = [
        step(f"find the {device.name}", appliances.list, query=device.name),
        step("switch it off", appliances.switch, id=device.id, state="off"),
    ]
    return Errand(
        Request(
            stage.say(
                f"[I left the {device.name} on. Switch it off|Turn off the {device.name}|Please switch the "
                f"{device.name} off]."
            ),
            [like(DeviceSwitched, device=device.name, state="off")],
        ),
        Course(moves, f"The {device.name} is off."),
    )


def mislaid(stage: Stage, robot: Robot) -> Errand:
    thing = robot.leave(stage.pick("hairbrush", "wallet", "torch"), "bathroom", stage.pick("windowsill", "shelf"))
    return Errand(
        Request(stage.say(f"[Can the robot see|Has the robot seen|Where did I leave] my {thing.name}?")),
        Course(
            [step(f"look for the {thing.name}", robot.find, query=thing.name)],
            f"Your {thing.name} is on the bathroom {thing.place}.",
        ),
    )


def put_away(stage: Stage, robot: Robot) -> Errand:
    thing, place = (
        robot.leave(stage.pick("scarf", "sun hat", "tote bag"), "hallway", "bench"),
        stage.pick("wardrobe", "coat rack"),
    )
    moves = [
        step(f"find the {thing.name}", robot.find, query=thing.name),
        step("put it away", robot.carry, id=thing.id, to=place),
    ]
    return Errand(
        Request(
            stage.say(f"[Have the robot|Get the robot to] take my {thing.name} to the {place}."),
            [like(Carried, thing=thing.name, to=containing(place))],
        ),
        Course(moves, f"The robot took your {thing.name} to the {place}."),
    )


def vacuum_hallway(stage: Stage, robot: Robot) -> Errand:
    return Errand(
        Request(
            stage.say("[Have the robot vacuum|Vacuum|Please vacuum] the hallway[; it's full of crumbs| for me|]."),
            [like(Cleaned, room="hallway", mode="vacuum")],
        ),
        Course(
            [step("start the vacuuming", robot.clean, room="hallway", mode="vacuum")], "The hallway has been vacuumed."
        ),
    )


def sensor_battery(stage: Stage, guardian: Guardian) -> Errand:
    sensor = guardian.add_sensor("glass breaking", stage.pick("conservatory", "porch", "sunroom"))
    return Errand(
        Request(stage.say(f"[How is|What's left of] the battery in the {sensor.room} sensor?")),
        Course(
            [step("look up that sensor", guardian.list_sensors, query=sensor.room)],
            f"The {sensor.room} sensor's battery is at {sensor.battery_percent}%.",
        ),
    )


TASKS: tuple[Callable[..., Errand], ...] = (
    door_state,
    lock_gate,
    retire_code,
    last_seen,
    watch_outside,
    share_wildlife,
    warm_up,
    switch_off,
    mislaid,
    put_away,
    vacuum_hallway,
    sensor_battery,
)
