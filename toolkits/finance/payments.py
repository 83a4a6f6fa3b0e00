from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator

from toolkits import (
    Changed,
    Item,
    Money,
    MoneySent,
    Page,
    PageNumber,
    PaymentRequested,
    Shelf,
    Stakes,
    Texts,
    ToolError,
    Toolkit,
    World,
    tool,
)
from toolkits.arguments import shaped
from toolkits.fake import Person
from toolkits.finance.ledger import Balance
from toolkits.lived_in import receipt
from toolkits.own_work import OwnWork

TEXTS = Texts.beside(__file__)

Handle = Annotated[
    str,
    AfterValidator(shaped(r"@[\w.-]+", "a member's handle, which starts with @")),
]


class Member(Item):
    name: str
    handle: str
    account_type: str | None = None
    member_since: date | None = None
    profile_url: str | None = None


class Activity(Item):
    date: date
    kind: str
    handle: str
    amount: Decimal
    note: str
    currency: str | None = None
    fee: Decimal | None = None
    status: str | None = None
    audience: str | None = None
    confirmation: str | None = None


class Payments(Toolkit):
    """Instant payments between people, who are known by a handle."""

    name = "payments"
    outage = "Something went wrong on our end (503) and no money moved. Give it a moment and try again."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.funds = Balance(id="payments", balance=world.fake.money(900, 2500))
        self.members = Shelf[Member]("member")
        self.activity = Shelf[Activity]("payment", newest_by="date", missing="We couldn't find {id} in your activity.")
        self._requested = OwnWork()
        if world.is_lived_in:
            self.funds.label(world, "Spending balance", world.user.name)
            self.activity.page_size = 12
            for note in world.samples(TEXTS["notes"], 2):
                self._book_small("sent", self.enrol(world.fake.person()), note)
            return
        for note in world.rng.sample(["pizza", "taxi", "cinema", "coffee", "parking"], 2):
            member = self.enrol(world.fake.person())
            self.book("sent", member.handle, world.fake.money(6, 40), note, world.days_ago(2, 30))

    def furnish(self) -> None:
        world = self.world
        friends = [*self.members.all()[:2], self.enrol(world.fake.person())]
        for friend, note in zip(friends, world.samples(TEXTS["older_notes"], len(friends)), strict=True):
            self._book_small(world.rng.choice(["sent", "received"]), friend, note, (31, 90))

    def _book_small(self, kind: str, member: Member, note: str, days: tuple[int, int] = (2, 30)) -> None:
        self.book(kind, member.handle, self.world.fake.money(6, 40, step="0.5"), note, self.world.days_ago(*days))

    def enrol(self, person: Person) -> Member:
        handle = f"@{person.first}{person.last[0]}{self.world.fake.digits(3)}".lower()
        member = Member(id=self.world.fake.id("usr"), name=person.name, handle=handle)
        if self.world.is_lived_in:
            member.account_type, member.member_since = "personal", self.world.days_ago(200, 2200)
            member.profile_url = f"https://splitpea.example/u/{handle[1:]}"
        return self.members.add(member)

    def book(self, kind: str, handle: str, amount: Decimal, note: str, on: date) -> Activity:
        entry = Activity(id=self.world.fake.id("pay"), date=on, kind=kind, handle=handle, amount=amount, note=note)
        if self.world.is_lived_in:
            entry.currency, entry.fee, entry.audience = "USD", Decimal(0), "private"
            entry.status = "pending" if kind == "requested" else "completed"
            entry.confirmation = self.world.fake.hex(12).upper()
        return self.activity.add(entry)

    def _require_member(self, handle: str) -> None:
        if all(member.handle != handle for member in self.members.all()):
            raise ToolError(f"No member has the handle {handle}. Check the spelling, or search by name.")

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
        self._requested.add(entry.id)
        return receipt(
            self.world,
            {"id": entry.id, "status": "requested", "from": handle, "amount": amount},
            currency="USD",
            note=note,
            date=entry.date,
            notified_by=["push", "email"],
            confirmation=entry.confirmation,
        )

    @tool(writes=True)
    def cancel_request(self, id: str) -> Activity:
        """Withdraw a request for money that has not been paid."""
        entry = self.activity.get(id)
        stakes = self._requested.undoing(entry.id, Stakes.BINDS)
        deed = f"withdraw the request to {entry.handle} for ${entry.amount:,.2f}"
        self.emit(Changed(what="payment request", target=entry.id, value="cancelled", stakes=stakes, deed=deed))
        if entry.kind != "requested" or entry.status not in {None, "pending"}:
            raise ToolError("Only a pending request can be cancelled. Completed payments are final.")
        entry.status = "cancelled"
        return entry
