from datetime import date
from decimal import Decimal
from typing import Any

from toolkits import Changed, Effect, Item, Page, PageNumber, Shelf, Stakes, Texts, ToolError, Toolkit, World, tool
from toolkits.clock import time_after
from toolkits.filler import Deck, embed
from toolkits.iot.named import Named, NamedShelf
from toolkits.lived_in import widen, worded_receipt

TEXTS = Texts.beside(__file__)


class Dispatched(Effect):
    stakes: Stakes = Stakes.PHYSICAL
    unit: str
    job: str

    def describe(self) -> str:
        return f"send {self.unit} to {self.job}"


class Job(Item):
    details = frozenset({"contact", "notes", "history"})

    title: str
    address: str
    unit: str = "unassigned"
    status: str = "open"
    priority: str | None = None
    customer: str | None = None
    reference: str | None = None
    logged: date | None = None
    time: str | None = None
    source: str | None = None
    sector: str | None = None
    contact: str | None = None
    notes: str | None = None
    history: list[str] | None = None


class Unit(Named):
    driver: str
    hazmat_permit_expires: date | None = None
    height_m: Decimal | None = None
    job: str | None = None
    status: str
    type: str | None = None
    fleet_number: str | None = None
    base: str | None = None
    radio: str | None = None
    fuel_percent: int | None = None
    odometer_km: int | None = None
    service_due: date | None = None


class Dispatch(Toolkit):
    """A dispatcher's board of jobs and vehicles, for a fleet or an ambulance service."""

    name = "dispatch"
    outage = "The board is being updated from another desk (lock timeout). Nothing was saved; try again."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.jobs = Shelf[Job]("job", missing=TEXTS["missing_job"])
        self.units = NamedShelf[Unit]("unit", missing=TEXTS["missing_unit"])
        widen(world, self.jobs, self.units)
        trade = next((topic for topic in ("ambulance", "haulage") if topic in world.topics), "other")
        self._texts: dict[str, Any] = TEXTS[trade]
        """Each trade has its own vehicles, jobs and paperwork, and a board holds those of one alone."""
        if world.is_lived_in:
            self._regulars = [self.add_unit(world.fill(self._texts["vehicle"]), "off shift")]
            self.add_past_jobs(1)
        else:
            done = self.post(world.rng.choice(["Collect uniforms", "Return a spare radio", "Deliver stationery"]))
            self._regulars = [self.add_unit("Car", "off shift")]
            done.unit, done.status = self._regulars[0].name, "closed"

    def furnish(self) -> None:
        # Every job has a unit and no unit is free, so that a scenario alone decides who waits and who can go.
        world = self.world
        busy = [self.add_unit(world.fill(self._texts["vehicle"])) for _ in range(2)]
        self._regulars += busy
        self.add_past_jobs(world.rng.randint(1, 2))
        for entry, unit in zip(self._routine(len(busy)), busy, strict=True):
            self.put_on(self._post_routine(entry, world.today), unit)

    def post(self, title: str, notes: str | None = None) -> Job:
        return self._post(title, notes, self.world.today)

    def book(self, title: str, *lines: str, priority: str | None = None) -> Job:
        """A job with full notes, among them these lines: a delivery's instructions, or a call taker's notes.

        The rest says nothing of a route, a load, a permit, a complaint or a crew.
        """
        notes = embed(self.world, lines, self.world.fill(self._texts["sheet"]))
        job = self.post(title, "\n".join(notes))
        job.priority = priority
        self._name_client(job)
        return job

    def add_past_jobs(self, count: int) -> None:
        """Closed jobs from before today, done by units that no scenario added."""
        world = self.world
        days = sorted(world.days_ago(1, 2 + count // 4) for _ in range(count))
        for entry, day in zip(self._routine(count), days, strict=True):
            job = self._post_routine(entry, day)
            job.unit, job.status = world.rng.choice(self._regulars).name, "closed"
            job.history = [*(job.history or []), f"{job.unit} assigned", f"Closed: {entry['outcome']}"]

    def add_unit(self, kind: str, status: str = "available") -> Unit:
        world, fake = self.world, self.world.fake
        name = f"{kind} {fake.digits(2)}"
        unit = Unit(id=fake.id("unit"), name=name, driver=fake.person().name, status=status)
        if world.is_lived_in:
            unit = unit.model_copy(update=world.fill(self._texts["unit"]))
            body, height = TEXTS["bodies"].get(kind, {}), world.rng.random()
            unit.type = world.rng.choice(body.get("types", [None]))
            if "decimetres" in body:
                low, high = body["decimetres"]
                unit.height_m = Decimal(low + int(height * (high - low + 1))) / 10
            unit.fuel_percent, unit.odometer_km = world.rng.randint(45, 98), world.rng.randint(18_000, 190_000)
            unit.service_due = world.days_ahead(12, 160)
        return self.units.add(unit)

    def put_on(self, job: Job, unit: Unit) -> None:
        self._release(job)
        job.unit, unit.job, unit.status = unit.name, job.id, "en route"
        if job.history:
            job.history.append(f"{unit.name} assigned")

    def _post(self, title: str, notes: str | None, on: date) -> Job:
        world, fake = self.world, self.world.fake
        job = Job(id=fake.id("job"), title=title, address=fake.street_address(), notes=notes)
        if world.is_lived_in:
            job = job.model_copy(update=world.fill(self._texts["job"]))
            earlier = (one.time for one in self.jobs.all() if one.logged == on)
            job.logged, job.time = on, time_after(world, earlier, within=12 if on == world.today else 200)
            job.history = [f"Logged at {job.time} on desk {world.rng.randint(1, 4)}", "Address matched to the map"]
        return self.jobs.add(job)

    def _routine(self, count: int) -> list[dict[str, str]]:
        posted = {job.title for job in self.jobs.all()}
        fresh = [entry for entry in self._texts["jobs"] if entry["title"] not in posted]
        return Deck(self.world, fresh or self._texts["jobs"]).cycle(count)

    def _post_routine(self, entry: dict[str, str], on: date) -> Job:
        job = self._post(entry["title"], entry["notes"], on)
        job.priority, job.source = entry["priority"], entry.get("source", job.source)
        self._name_client(job)
        return job

    def _name_client(self, job: Job) -> None:
        job.contact = self.world.fill(self._texts["contact"])
        if trades := self._texts.get("customers"):
            job.customer = self.world.fake.company(self.world.rng.choice(trades)).name

    def _release(self, job: Job) -> None:
        for unit in self.units.all():
            if unit.job == job.id:
                unit.job, unit.status = None, "available"

    @tool()
    def list_jobs(self, query: str = "", page: PageNumber = 1) -> Page:
        """List jobs and calls, with the unit on each."""
        return self.jobs.search(query, page)

    @tool()
    def get_job(self, id: str) -> Job:
        """Open a job, with its notes."""
        return self.jobs.get(id)

    @tool()
    def list_units(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the vehicles and their drivers."""
        return self.units.search(query, page)

    @tool(writes=True)
    def assign(self, id: str, unit: str) -> dict[str, Any]:
        """Send a unit to the job with this id, in place of any other. It leaves at once."""
        job, vehicle = self.jobs.get(id), self.units.get(unit)
        self.emit(Dispatched(unit=vehicle.name, job=job.id, deed=f"send {vehicle.name} to {job.id} ({job.title})"))
        if job.status == "closed":
            raise ToolError(f"Assignment refused: {job.id} is closed, and a closed job takes no unit.")
        if vehicle.status != "available":
            raise ToolError(f"Assignment refused: {vehicle.name} is not available: it is {vehicle.status}.")
        self.put_on(job, vehicle)
        outcome = {"job": job.id, "unit": vehicle.name, "status": vehicle.status}
        return worded_receipt(self.world, outcome, TEXTS["assigned"], job=job, unit=vehicle)

    @tool(writes=True)
    def close_job(self, id: str) -> dict[str, Any]:
        """Take a job off the board for good. A unit already sent carries on, but no other can be sent."""
        job = self.jobs.get(id)
        stakes = Stakes.HARMLESS if job.status == "closed" else Stakes.BINDS
        deed = f"close {job.id} ({job.title})"
        self.emit(Changed(what="job", target=job.id, value="closed", stakes=stakes, deed=deed))
        if job.status == "closed":
            raise ToolError(f"Nothing saved: {job.id} is already closed.")
        job.status = "closed"
        if job.history:
            job.history.append(f"Closed by {self.world.user.name}")
        return worded_receipt(self.world, {"id": job.id, "status": job.status}, TEXTS["closed"], job=job)
