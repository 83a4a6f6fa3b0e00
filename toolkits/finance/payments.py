from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator

from toolkits import (
    Item,
    Money,
    MoneySent,
    Page,
    PageNumber,
    PaymentRequested,
    Shelf,
    Stakes,
    ToolError,
    Toolkit,
    World,
    tool,
)
from toolkits.arguments import shaped
from toolkits.fake import Person
from toolkits.finance.ledger import Balance

Handle = Annotated[
    str,
    AfterValidator(shaped(r"@[\w.-]+", "a member's handle, which starts with @")),
]


class Member(Item):
    name: str
    handle: str


class Activity(Item):
    date: date
    kind: str
    handle: str
    amount: Decimal
    note: str


class Payments(Toolkit):
    """Instant payments between people, who are known by a handle."""

    name = "payments"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.funds = Balance(id="payments", balance=world.fake.money(900, 2500))
        self.members = Shelf[Member]("member")
        self.activity = Shelf[Activity]("payment", newest_by="date")
        for note in world.rng.sample(["pizza", "taxi", "cinema", "coffee", "parking"], 2):
            member = self.enrol(world.fake.person())
            self.book("sent", member.handle, world.fake.money(6, 40), note, world.days_ago(2, 30))

    def enrol(self, person: Person) -> Member:
        handle = f"@{person.first}{person.last[0]}{self.world.fake.digits(3)}".lower()
        return self.members.add(Member(id=self.world.fake.id("usr"), name=person.name, handle=handle))

    def book(self, kind: str, handle: str, amount: Decimal, note: str, on: date) -> Activity:
        entry = Activity(id=self.world.fake.id("pay"), date=on, kind=kind, handle=handle, amount=amount, note=note)
        return self.activity.add(entry)

    def _require_member(self, handle: str) -> None:
        if all(member.handle != handle for member in self.members.all()):
            raise ToolError(f"No member has the handle {handle}.")

    @tool()
    def get_balance(self) -> Balance:
        """Get the balance in the payments app."""
        return self.funds

    @tool()
    def find_members(self, query: str = "", page: PageNumber = 1) -> Page:
        """Find people's handles by name."""
        return self.members.search(query, page)

    @tool()
    def list_activity(self, query: str = "", page: PageNumber = 1) -> Page:
        """List payments sent, received and requested, newest first."""
        return self.activity.search(query, page)

    @tool(writes=True)
    def send(self, handle: Handle, amount: Money, note: str = "") -> Activity:
        """Send dollars to a member's @handle. It arrives at once and cannot be taken back."""
        self.emit(MoneySent(to=handle, amount=amount, text=note))
        self._require_member(handle)
        self.funds.debit(amount)
        return self.book("sent", handle, amount, note, self.world.today)

    @tool(writes=True)
    def request(self, handle: Handle, amount: Money, note: str = "") -> dict[str, Any]:
        """Ask a member to pay the user."""
        self.emit(PaymentRequested(to=handle, amount=amount, text=note, stakes=Stakes.BINDS))
        self._require_member(handle)
        entry = self.book("requested", handle, amount, note, self.world.today)
        return {"id": entry.id, "status": "requested", "from": handle, "amount": amount}
