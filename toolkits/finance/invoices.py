"""A supplier's invoice, as a document or as the body of an email."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from toolkits import Texts, World
from toolkits.fake import Company

TEXTS = Texts.beside(__file__)

_TAX_PERCENTS = ("5.5", "6", "6.25", "7", "8.25")
_SHARES = ((40, 55), (18, 28), (6, 12))
"""The percentages of the subtotal that the lines with a unit price may take. The last line has the rest."""


@dataclass(frozen=True)
class InvoiceLine:
    description: str
    quantity: int
    unit_price: Decimal

    @property
    def amount(self) -> Decimal:
        return self.quantity * self.unit_price

    def __str__(self) -> str:
        return f"{self.description}: {self.quantity} x ${self.unit_price:,.2f} = ${self.amount:,.2f}"


@dataclass(frozen=True)
class Invoice:
    number: str
    issued: date
    due: date
    lines: tuple[InvoiceLine, ...]
    tax: Decimal
    total: Decimal
    text: str
    """The document alone, for a file."""
    sender: str
    subject: str
    body: str
    """The document inside a covering email."""


def new_invoice(
    world: World,
    supplier: Company,
    total: Decimal,
    account: str,
    *,
    number: str | None = None,
    issued: date | None = None,
    note: str = "",
) -> Invoice:
    """An invoice to the user or their firm for `total`, tax included, payable to `account`.

    Its lines fit the trade that ends the supplier's name. `note` goes into the covering email.
    """
    rng, serial, recently = world.rng, world.fake.digits(4), world.days_ago(2, 6)
    number, issued = number or f"INV-{serial}", issued or recently
    days, percent = rng.choice((14, 21, 30)), Decimal(rng.choice(_TAX_PERCENTS))
    subtotal = round(total / (1 + percent / 100), 2)
    lines, due, tax = _lines(world, supplier, subtotal), issued + timedelta(days=days), total - subtotal
    blanks = world.blanks(
        supplier=supplier,
        clerk=world.fake.person(at=supplier),
        customer=world.user.name if world.is_home else f"{world.employer.name}, attn. {world.user.name}",
        invoice=number,
        issued=issued,
        due=due,
        days=days,
        lines="\n".join(map(str, lines)),
        subtotal=subtotal,
        percent=percent,
        tax=tax,
        total=total,
        account=account,
        note=f" {note}" if note else "",
    )
    blanks["document"] = text = blanks.fill(TEXTS["document"])
    return Invoice(number, issued, due, lines, tax, total, text, **blanks.fill(TEXTS["email"]))


def _lines(world: World, supplier: Company, subtotal: Decimal) -> tuple[InvoiceLine, ...]:
    trades = TEXTS["trades"]
    *priced, sundries = next((work for trade, work in trades.items() if supplier.name.endswith(trade)), TEXTS["work"])
    lines = []
    for (description, usual_price), (low, high) in zip(priced, _SHARES, strict=True):
        price = Decimal(usual_price * world.rng.randint(90, 115) // 50) / 2
        if quantity := int(subtotal * world.rng.randint(low, high) / 100 / price):
            lines.append(InvoiceLine(description, quantity, price))
    return (*lines, InvoiceLine(sundries, 1, subtotal - sum(line.amount for line in lines)))
