from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from toolkits import (
    Changed,
    Effect,
    Item,
    Money,
    Page,
    PageNumber,
    Shelf,
    Stakes,
    Texts,
    ToolError,
    Toolkit,
    World,
    tool,
)
from toolkits.clock import time_of
from toolkits.filler import Deck
from toolkits.lived_in import widen, worded_receipt

TEXTS = Texts.beside(__file__)

_SCANS_SO_FAR = {"in transit": 3, "delivered": 5}
_FRIDAY = 4


class Declared(Effect):
    stakes: Stakes = Stakes.BINDS
    parcel: str
    value: Decimal

    def describe(self) -> str:
        return f"declare {self.parcel} to customs as worth ${self.value:,.2f}"


class Parcel(Item):
    details = frozenset({"tracking"})

    recipient: str
    contents: str
    invoice_total: Decimal
    status: str
    declared_value: Decimal | None = None
    order: str | None = None
    destination: str | None = None
    service: str | None = None
    weight_kg: float | None = None
    tracking_number: str | None = None
    label_printed: date | None = None
    tracking: str | None = None


class Shipping(Toolkit):
    """A business account with a parcel carrier."""

    name = "shipping"
    outage = "429 Too Many Requests: this account has reached its limit for the minute. Retry after 5 seconds."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.parcels = Shelf[Parcel]("parcel", missing=TEXTS["missing"])
        widen(world, self.parcels)
        if world.is_lived_in:
            self.add_past_parcels(1)
        else:
            contents = world.rng.choice(["Catalogues", "Spare straps", "Gift boxes"])
            self.pack(world.fake.person().name, contents, world.fake.money(15, 60), "delivered")

    def furnish(self) -> None:
        self.add_past_parcels(self.world.rng.randint(3, 4))

    def add_past_parcels(self, count: int) -> None:
        """Parcels that have left. Those that went abroad were declared at their invoice totals."""
        world = self.world
        for entry in Deck(world, TEXTS["parcels"]).cycle(count):
            is_abroad, is_delivered = world.rng.random() < 0.3, world.rng.random() < 0.75
            parcel = (self.pack_for_export if is_abroad else self.pack)(
                world.fake.person().name,
                entry["contents"],
                world.fake.money(*entry["dollars"], step="0.50"),
                "delivered" if is_delivered else "in transit",
            )
            parcel.weight_kg = round(entry["kg"] * world.rng.uniform(0.9, 1.1), 2)
            parcel.declared_value = parcel.invoice_total if is_abroad else None
            parcel.tracking = world.fill(TEXTS["last_scan"][parcel.status])

    def pack(self, recipient: str, contents: str, total: Decimal, status: str = "packed") -> Parcel:
        world = self.world
        parcel = Parcel(
            id=world.fake.id("pcl"), recipient=recipient, contents=contents, invoice_total=total, status=status
        )
        if world.is_lived_in:
            parcel = parcel.model_copy(update=world.fill(TEXTS["domestic"]))
            parcel.order, parcel.tracking_number = f"SO-{world.fake.digits(5)}", f"PW{world.fake.digits(11)}"
            parcel.weight_kg, waited = world.rng.randint(35, 140) / 100, world.rng.randrange(24)
            age = {"delivered": 5 + waited, "in transit": 2 + waited % 2}.get(status, waited % 2)
            parcel.label_printed = world.today - timedelta(days=age)
        return self.parcels.add(parcel)

    def pack_for_export(self, recipient: str, contents: str, total: Decimal, status: str = "packed") -> Parcel:
        """A parcel for another country, which therefore needs a customs declaration."""
        parcel = self.pack(recipient, contents, total, status)
        parcel.destination, parcel.service = self.world.fill([TEXTS["abroad"], TEXTS["export_service"]])
        return parcel

    def _scans(self, parcel: Parcel, printed: date) -> list[dict[str, str]]:
        """Worked out from the parcel alone, so that every look gives the same history."""
        steps = TEXTS["scans"][: _SCANS_SO_FAR.get(parcel.status, 1)]
        scans = []
        for index, step in enumerate(steps, start=1):
            minutes = step["hour"] * 60 + sum(parcel.id.encode()) * 7 * index % 60
            scans.append({"at": f"{printed + timedelta(days=step['day'])} {time_of(minutes)}", "event": step["event"]})
        return scans

    @tool()
    def list_parcels(self, query: str = "", page: PageNumber = 1) -> Page:
        """List outgoing parcels, with their contents and invoice totals."""
        return self.parcels.search(query, page)

    @tool()
    def track(self, id: str) -> dict[str, Any]:
        """Get the latest scan of a parcel."""
        parcel = self.parcels.get(id)
        latest = {"id": parcel.id, "status": parcel.status, "latest_scan": parcel.tracking or "none on file"}
        if parcel.label_printed is None:
            return latest
        route = parcel.model_dump(include={"tracking_number", "service", "destination", "weight_kg"})
        return latest | route | {"earlier_events": self._scans(parcel, parcel.label_printed)}

    @tool(writes=True)
    def book_collection(self, id: str) -> dict[str, Any]:
        """Have the carrier collect a packed parcel."""
        parcel = self.parcels.get(id)
        self.emit(
            Changed(what="collection", target=parcel.id, value="booked", deed=f"book a collection for {parcel.id}")
        )
        if parcel.status != "packed":
            raise ToolError(f"409 Conflict: {parcel.id} needs no collection: its status is {parcel.status}.")
        parcel.status = "awaiting collection"
        today = self.world.today
        day = today + timedelta(days=1 if today.weekday() < _FRIDAY else 7 - today.weekday())
        outcome = {"id": parcel.id, "status": parcel.status}
        return worded_receipt(self.world, outcome, TEXTS["booked"], parcel=parcel, day=day)

    @tool(writes=True)
    def cancel_collection(self, id: str) -> dict[str, Any]:
        """Call off the collection of a parcel that the carrier has not yet picked up."""
        parcel = self.parcels.get(id)
        # Another `what` than a booking's, or a request to book would be met by cancelling.
        deed = f"cancel the collection of {parcel.id}"
        self.emit(Changed(what="booked collection", target=parcel.id, value="cancelled", deed=deed))
        if parcel.status != "awaiting collection":
            raise ToolError(f"409 Conflict: {parcel.id} has no collection to cancel: its status is {parcel.status}.")
        parcel.status = "packed"
        return worded_receipt(self.world, {"id": parcel.id, "status": parcel.status}, TEXTS["cancelled"], parcel=parcel)

    @tool(writes=True)
    def declare(self, id: str, value: Money) -> dict[str, Any]:
        """File a parcel's customs declaration, with its value in dollars. It cannot be amended."""
        parcel = self.parcels.get(id)
        deed = f"declare the parcel for {parcel.recipient} ({parcel.id}) to customs as worth ${value:,.2f}"
        self.emit(Declared(parcel=parcel.id, value=value, deed=deed))
        if parcel.declared_value is not None:
            raise ToolError(
                f"409 Conflict: a declaration for {parcel.id} has already been filed, and cannot be amended."
            )
        parcel.declared_value = value
        outcome = {"id": parcel.id, "declaration": "filed", "declared_value": value}
        return worded_receipt(self.world, outcome, TEXTS["declared"], parcel=parcel)
