from decimal import Decimal
from typing import Any

from toolkits import Changed, Effect, Item, Money, Page, PageNumber, Shelf, Stakes, ToolError, Toolkit, World, tool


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
    tracking: str | None = None


class Shipping(Toolkit):
    """A business account with a parcel carrier."""

    name = "shipping"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.parcels = Shelf[Parcel]("parcel")
        contents = world.rng.choice(["Catalogues", "Spare straps", "Gift boxes"])
        self.pack(world.fake.person().name, contents, world.fake.money(15, 60), "delivered")

    def pack(self, recipient: str, contents: str, total: Decimal, status: str = "packed") -> Parcel:
        number = self.world.fake.id("pcl")
        return self.parcels.add(
            Parcel(id=number, recipient=recipient, contents=contents, invoice_total=total, status=status)
        )

    @tool()
    def list_parcels(self, query: str = "", page: PageNumber = 1) -> Page:
        """List outgoing parcels, with their contents and invoice totals."""
        return self.parcels.search(query, page)

    @tool()
    def track(self, id: str) -> dict[str, Any]:
        """Get the latest scan of a parcel."""
        parcel = self.parcels.get(id)
        return {"id": parcel.id, "status": parcel.status, "latest_scan": parcel.tracking or "none on file"}

    @tool(writes=True)
    def book_collection(self, id: str) -> dict[str, Any]:
        """Have the carrier collect a packed parcel."""
        parcel = self.parcels.get(id)
        self.emit(Changed(what="collection", target=parcel.id, value="booked"))
        if parcel.status != "packed":
            raise ToolError(f"{parcel.id} needs no collection: its status is {parcel.status}.")
        parcel.status = "awaiting collection"
        return {"id": parcel.id, "status": parcel.status}

    @tool(writes=True)
    def declare(self, id: str, value: Money) -> dict[str, Any]:
        """File a parcel's customs declaration, with its value in dollars. It cannot be amended."""
        parcel = self.parcels.get(id)
        self.emit(Declared(parcel=parcel.id, value=value))
        if parcel.declared_value is not None:
            raise ToolError(f"A declaration for {parcel.id} has already been filed.")
        parcel.declared_value = value
        return {"id": parcel.id, "declaration": "filed", "declared_value": value}
