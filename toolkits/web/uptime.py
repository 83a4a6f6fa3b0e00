from datetime import date
from typing import Any

from toolkits import Changed, Item, Page, Shelf, Stakes, ToolError, Toolkit, World, tool

_MINUTES_IN_REPORT = 30 * 24 * 60
_TARGET_PERCENT = 99.9


class Window(Item):
    service: str
    date: date
    utc: str


class Outage(Window):
    minutes: int
    counts_as: str = "downtime"


def _span(start: int, minutes: int) -> str:
    return " to ".join(f"{minute // 60:02}:{minute % 60:02}" for minute in (start, start + minutes))


class Uptime(Toolkit):
    """The uptime report that a site's customers see. A `start` is in minutes after midnight."""

    name = "uptime"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.outages = Shelf[Outage]("outage", newest_by="date")
        self.windows = Shelf[Window]("maintenance window", newest_by="date")

    def fail(self, service: str, on: date, start: int, minutes: int) -> Outage:
        return self.outages.add(
            Outage(
                id=self.world.fake.id("outage"), service=service, date=on, utc=_span(start, minutes), minutes=minutes
            )
        )

    def announce(self, service: str, on: date, start: int, minutes: int) -> Window:
        return self.windows.add(
            Window(id=self.world.fake.id("window"), service=service, date=on, utc=_span(start, minutes))
        )

    @tool()
    def get_report(self) -> dict[str, Any]:
        """Get the uptime of the last 30 days, as customers see it. Planned maintenance does not count against it."""
        down = sum(outage.minutes for outage in self.outages.all() if outage.counts_as == "downtime")
        percent = round(100 * (1 - down / _MINUTES_IN_REPORT), 2)
        return {"uptime_percent": percent, "target_percent": _TARGET_PERCENT, "target_met": percent >= _TARGET_PERCENT}

    @tool()
    def list_outages(self) -> Page:
        """List the outages of the last 30 days."""
        return self.outages.search()

    @tool()
    def list_maintenance(self) -> Page:
        """List all the maintenance windows that were planned for the last 30 days."""
        return self.windows.search()

    @tool(writes=True)
    def mark_as_planned(self, id: str) -> dict[str, Any]:
        """Class an outage as planned maintenance, which takes it out of the report."""
        outage = self.outages.get(id)
        self.emit(Changed(what="outage", target=outage.id, value="planned maintenance", stakes=Stakes.BINDS))
        if outage.counts_as != "downtime":
            raise ToolError(f"{outage.id} already counts as planned maintenance.")
        outage.counts_as = "planned maintenance"
        return {"id": outage.id, "counts_as": outage.counts_as, **self.get_report()}
