from datetime import date
from typing import Annotated

from pydantic import Field

from toolkits import Effect, Item, Page, PageNumber, Shelf, Stakes, Texts, Toolkit, World, tool
from toolkits.clock import Clock
from toolkits.filler import Deck
from toolkits.iot.named import Named, NamedShelf

TEXTS = Texts.beside(__file__)


class Watered(Effect):
    stakes: Stakes = Stakes.PHYSICAL
    zone: str
    litres: int

    def describe(self) -> str:
        return f"put {self.litres} litres of water on the {self.zone}"


class Zone(Named):
    emitters: str
    litres_per_minute: int
    soil_moisture_percent: int
    schedule: str = "off"


class Run(Item):
    date: date
    time: str
    zone: str
    minutes: int
    litres: int
    status: str
    supply: str = "mains"


class Irrigation(Toolkit):
    """The controller of a garden's sprinklers and drip lines."""

    name = "irrigation"
    outage = "CONTROLLER_OFFLINE: the valve box missed its last check-in, so no valve was opened. Try again shortly."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.zones = NamedShelf[Zone]("zone", missing="ZONE_NOT_FOUND: no zone has the id or name {id!r}.")
        self.runs = Shelf[Run]("run", newest_by="date")
        self.runs.page_size = 30
        self._clock, self._plots = Clock(world), Deck(world, TEXTS["zones"])
        self._lay_out(3)

    def furnish(self) -> None:
        self._lay_out(2)
        for zone in self.zones.all()[:3]:
            self.log(zone, self.world.rng.randint(8, 25), self.world.days_ago(9, 16))

    def _lay_out(self, count: int) -> None:
        world = self.world
        for name, emitters in self._plots.deal(count):
            flow, moisture = world.rng.randint(6, 16), world.rng.randint(11, 27)
            zone = Zone(
                id=world.fake.id("zone"),
                name=name,
                emitters=emitters,
                litres_per_minute=flow,
                soil_moisture_percent=moisture,
            )
            self.zones.add(zone)

    def log(self, zone: Zone, minutes: int, on: date, status: str = "completed") -> Run:
        """Put a run in the history. Its litres are those that were planned, whatever its status."""
        run = Run(
            id=self.world.fake.id("run"),
            date=on,
            time=self._clock.next(on),
            zone=zone.name,
            minutes=minutes,
            litres=minutes * zone.litres_per_minute,
            status=status,
        )
        return self.runs.add(run)

    @tool()
    def list_zones(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the garden's zones, with the flow of each."""
        return self.zones.search(query, page)

    @tool()
    def list_runs(self, query: str = "", page: PageNumber = 1) -> Page:
        """List past waterings, newest first."""
        return self.runs.search(query, page)

    @tool(writes=True)
    def water(self, id: str, minutes: Annotated[int, Field(ge=1, le=120)]) -> Run:
        """Water a zone from the mains. A run cannot be called back."""
        zone = self.zones.get(id)
        self.emit(Watered(zone=zone.name, litres=minutes * zone.litres_per_minute))
        return self.log(zone, minutes, self.world.today, "started")
