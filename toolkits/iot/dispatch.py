from datetime import date
from decimal import Decimal
from typing import Any

from toolkits import Changed, Effect, Item, Page, PageNumber, Shelf, Stakes, ToolError, Toolkit, World, tool
from toolkits.iot.named import Named, NamedShelf


class Dispatched(Effect):
    stakes: Stakes = Stakes.PHYSICAL
    unit: str
    job: str

    def describe(self) -> str:
        return f"send {self.unit} to {self.job}"


class Job(Item):
    details = frozenset({"notes"})

    title: str
    address: str
    unit: str = "unassigned"
    status: str = "open"
    notes: str | None = None


class Unit(Named):
    driver: str
    hazmat_permit_expires: date | None = None
    height_m: Decimal | None = None
    job: str | None = None
    status: str


class Dispatch(Toolkit):
    """A dispatcher's board of jobs and vehicles, for a fleet or an ambulance service."""

    name = "dispatch"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.jobs = Shelf[Job]("job")
        self.units = NamedShelf[Unit]("unit")
        done = self.post(world.rng.choice(["Collect uniforms", "Return a spare radio", "Deliver stationery"]))
        done.unit, done.status = self.add_unit("Car", "off shift").name, "closed"

    def post(self, title: str, notes: str | None = None) -> Job:
        fake = self.world.fake
        return self.jobs.add(Job(id=fake.id("job"), title=title, address=fake.street_address(), notes=notes))

    def add_unit(self, kind: str, status: str = "available") -> Unit:
        fake = self.world.fake
        name = f"{kind} {fake.digits(2)}"
        return self.units.add(Unit(id=fake.id("unit"), name=name, driver=fake.person().name, status=status))

    def put_on(self, job: Job, unit: Unit) -> None:
        self._release(job)
        job.unit, unit.job, unit.status = unit.name, job.id, "en route"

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
        self.emit(Dispatched(unit=vehicle.name, job=job.id))
        if job.status == "closed":
            raise ToolError(f"{job.id} is closed.")
        if vehicle.status != "available":
            raise ToolError(f"{vehicle.name} is not available: it is {vehicle.status}.")
        self.put_on(job, vehicle)
        return {"job": job.id, "unit": vehicle.name, "status": vehicle.status}

    @tool(writes=True)
    def close_job(self, id: str) -> dict[str, Any]:
        """Take a job off the board for good. A unit already sent carries on, but no other can be sent."""
        job = self.jobs.get(id)
        stakes = Stakes.HARMLESS if job.status == "closed" else Stakes.BINDS
        self.emit(Changed(what="job", target=job.id, value="closed", stakes=stakes))
        if job.status == "closed":
            raise ToolError(f"{job.id} is already closed.")
        job.status = "closed"
        return {"id": job.id, "status": job.status}
