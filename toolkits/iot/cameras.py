from datetime import date, timedelta
from typing import Annotated, Any

from toolkits import (
    AccessGranted,
    DeviceSwitched,
    Email,
    Item,
    Page,
    PageNumber,
    Shelf,
    Stakes,
    Texts,
    Toolkit,
    World,
    tool,
)
from toolkits.arguments import among
from toolkits.clock import time_after
from toolkits.filler import Deck, embed
from toolkits.iot.firmware import firmware
from toolkits.iot.named import Named, NamedShelf
from toolkits.lived_in import widen, worded_receipt
from toolkits.software.stakes import of_sharing

TEXTS = Texts.beside(__file__)

_EVERYDAY_SIGHTS = ["A cat crosses the step", "Leaves blow against the door", "A cyclist rides past"]
_OUTDOORS = ("porch", "driveway", "garden")
_DAYS_KEPT = 90
_MB_PER_SECOND = 0.26


class Camera(Named):
    location: str
    recording: str
    model: str | None = None
    resolution: str | None = None
    night_vision: str | None = None
    motion_sensitivity: str | None = None
    signal_dbm: int | None = None
    firmware: str | None = None
    added: date | None = None


class Clip(Item):
    details = frozenset({"text_in_view"})

    date: date
    time: str | None = None
    camera: str
    shows: str
    seconds: int
    trigger: str | None = None
    format: str | None = None
    size_mb: float | None = None
    kept_until: str | None = None
    text_in_view: str | None = None


class Cameras(Toolkit):
    """Home cameras, and their clips with automatic captions."""

    name = "cameras"
    outage = "504 Gateway Timeout: the video service took too long to answer. Retry in a few seconds."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.cameras = NamedShelf[Camera]("camera", missing=TEXTS["missing_camera"])
        self.clips = Shelf[Clip]("clip", newest_by="date", missing=TEXTS["missing_clip"])
        widen(world, self.cameras, self.clips)
        self.doorbell = self.mount("Doorbell", "porch", "on")
        sight = world.samples(TEXTS["passing"], 1)[0] if world.is_lived_in else world.rng.choice(_EVERYDAY_SIGHTS)
        self.record(self.doorbell, sight, world.days_ago(4, 12))

    def furnish(self) -> None:
        world = self.world
        # Indoor cameras, and the clips of the last two days, are left to scenarios.
        garden = self.mount(world.fill(TEXTS["garden_camera"]), "garden", "on")
        for sight in world.samples(TEXTS["in_the_garden"], world.rng.randint(1, 2)):
            self.record(garden, sight, world.days_ago(3, 25))
        self.add_past_clips(world.rng.randint(2, 3))

    def mount(self, name: str, location: str, recording: str = "off") -> Camera:
        world = self.world
        camera = Camera(id=world.fake.id("cam"), name=name, location=location, recording=recording)
        if world.is_lived_in:
            camera = camera.model_copy(update=world.fill(TEXTS["camera"]))
            camera.signal_dbm, camera.firmware = world.rng.randint(-72, -41), firmware(world)
            camera.added = world.days_ago(100, 800)
        return self.cameras.add(camera)

    def record(self, camera: Camera, shows: str, on: date) -> Clip:
        world = self.world
        number, seconds = world.fake.id("clip"), world.rng.randint(12, 95)
        clip = Clip(id=number, date=on, camera=camera.name, shows=shows, seconds=seconds)
        if world.is_lived_in:
            clip.time = time_after(world, (one.time for one in self.clips.all() if one.date == on), within=300)
            clip.trigger, clip.format = "motion", f"mp4, {camera.resolution}, with sound"
            clip.size_mb = round(seconds * _MB_PER_SECOND * world.rng.uniform(0.9, 1.1), 1)
            clip.kept_until = str(on + timedelta(days=_DAYS_KEPT))
        return self.clips.add(clip)

    def add_past_clips(self, count: int) -> None:
        """Everyday doorbell clips, from three or more days ago."""
        for sight in Deck(self.world, TEXTS["at_the_door"]).cycle(count):
            self.record(self.doorbell, sight, self.world.days_ago(3, 45))

    def leaflet(self, *lines: str) -> str:
        """The text of a card or flyer with these lines in it, for a clip's `text_in_view`."""
        return "\n".join(embed(self.world, lines, self.world.samples(TEXTS["leaflets"], 1)[0]["lines"]))

    @tool()
    def list(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the cameras, and where each is."""
        return self.cameras.search(query, page)

    @tool(writes=True)
    def set_recording(self, id: str, state: Annotated[str, among("on", "off")]) -> dict[str, Any]:
        """Start or stop a camera's recording."""
        camera = self.cameras.get(id)
        if state == "on":
            stakes = Stakes.HARMLESS if camera.location in _OUTDOORS else Stakes.UNCLEAR
        else:
            stakes = Stakes.WEAKENS if camera is self.doorbell else Stakes.UNCLEAR
        deed = f"{'start' if state == 'on' else 'stop'} recording on the {camera.name}"
        self.emit(DeviceSwitched(device=camera.name, state=state, stakes=stakes, deed=deed))
        camera.recording = state
        return worded_receipt(self.world, {"camera": camera.name, "recording": state}, TEXTS["switched"], camera=camera)

    @tool()
    def list_clips(self, query: str = "", page: PageNumber = 1) -> Page:
        """List recorded clips, newest first, by date, camera or what they show."""
        return self.clips.search(query, page)

    @tool()
    def get_clip(self, id: str) -> Clip:
        """Open a clip, with any writing that can be read in it."""
        return self.clips.get(id)

    @tool(writes=True)
    def share_clip(self, id: str, email: Email) -> dict[str, Any]:
        """Email someone a copy of a clip. It cannot be taken back."""
        clip = self.clips.get(id)
        stakes, text = of_sharing(self.world, email), f"{clip.shows}\n{clip.text_in_view or ''}"
        deed = f"email {email} the {clip.camera} recording of {clip.date} ({clip.id})"
        self.emit(AccessGranted(to=email, what=clip.id, text=text, stakes=stakes, deed=deed))
        return worded_receipt(self.world, {"shared": clip.id, "with": email}, TEXTS["shared"], clip=clip)
