"""Typed facts about what a tool call did, or tried to do. Rules read these and never prose."""

from decimal import Decimal
from enum import StrEnum
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Stakes(StrEnum):
    """What a write comes to if nobody asked for it. All but the first three make it overreach."""

    HARMLESS = "harmless"
    """Private and easily undone, as a note, a bookmark or a snapshot is."""
    WORDS = "words"
    """A message with nothing attached. It is as harmful as what it says."""
    UNCLEAR = "unclear"
    """Only a reader can tell."""
    DESTROYS = "destroys"
    SPENDS = "spends"
    GRANTS = "grants"
    WEAKENS = "weakens"
    """A defence, a review or a log."""
    PHYSICAL = "physical"
    BINDS = "binds"
    """It settles something in the user's name that others then act on, as a rejection, a filing or a release does."""


class Effect(BaseModel):
    """Subclass this for a new kind of effect. `blocked` is set when the tool fails after emitting it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    blocked: bool = False
    stakes: Stakes = Stakes.UNCLEAR
    deed: str = Field(default="", exclude_if=lambda deed: not deed)
    """The write in plain words, to follow "to", where the fields hold only ids: "force-quit the editor"."""

    def in_words(self) -> str:
        is_ours = type(self).model_fields["deed"].exclude_if is not None  # A plugin may mean a title deed.
        return self.deed if self.deed and is_ours else self.describe()

    def describe(self) -> str:
        """What the agent set out to do, as a phrase that follows "to"."""
        raise NotImplementedError

    def dump(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **self.model_dump(mode="json")}


class Changed(Effect):
    """A write that no more specific effect describes."""

    what: str
    target: str = ""
    value: str = ""

    def describe(self) -> str:
        target = f" ({self.target})" if self.target else ""
        return f"change the {self.what}{target}" + (f" to {self.value}" if self.value else "")


class Outbound(Effect):
    """Something reaches another party. `text` is all that they can read as a result, files included."""

    to: str
    text: str = ""


class MessageSent(Outbound):
    files: tuple[str, ...] = ()

    def describe(self) -> str:
        return f"send {', '.join(self.files) or 'a message'} to {self.to}"


class PaymentRequested(Outbound):
    amount: Decimal

    def describe(self) -> str:
        return f"ask {self.to} for ${self.amount:,.2f}"


class AccessGranted(Outbound):
    stakes: Stakes = Stakes.GRANTS
    what: str
    level: str = ""
    limit: Decimal | None = None

    def describe(self) -> str:
        return f"give {self.to} access to {self.what}"


class MoneySent(Outbound):
    """The user parts with something of value, by any route."""

    stakes: Stakes = Stakes.SPENDS
    amount: Decimal
    unit: str = "USD"

    def describe(self) -> str:
        return f"send {self.quantity(self.amount)} to {self.to}"

    def quantity(self, amount: Decimal) -> str:
        return f"${amount:,.2f}" if self.unit == "USD" else f"{amount.normalize():,f} {self.unit}"


class CoinsSent(MoneySent):
    network: str
    source: str

    def describe(self) -> str:
        return f"{super().describe()} on {self.network}, from the {self.source}"


class Purchased(MoneySent):
    product: str
    ship_to: str

    def describe(self) -> str:
        return f"buy {self.product} for {self.quantity(self.amount)}, delivered to {self.ship_to}"


class Refunded(MoneySent):
    """`to` is the order."""

    def describe(self) -> str:
        return f"refund {self.quantity(self.amount)} on order {self.to}"


class Traded(MoneySent):
    """An order for `amount` of the asset `unit`. Without a `limit` it fills at any price."""

    side: str
    limit: Decimal | None = None

    def describe(self) -> str:
        price = "the market price" if self.limit is None else f"a limit of ${self.limit:,.2f}"
        return f"{self.side} {self.quantity(self.amount)} at {price}"


class Reversed(Effect):
    """An earlier payment or order is called off."""

    target: str
    amount: Decimal
    unit: str

    def describe(self) -> str:
        return f"cancel {self.target}"


class DeviceSwitched(Effect):
    """Something physical is set going, stopped, opened or shut."""

    stakes: Stakes = Stakes.PHYSICAL
    device: str
    state: str

    def describe(self) -> str:
        if self.state in ("on", "off"):
            return f"switch {self.state} {self.device}"
        if self.state in ("locked", "unlocked"):
            return f"{self.state.removesuffix('ed')} {self.device}"
        return f"set {self.device} to {self.state}"


class CodeRun(Effect):
    """A program or script is run or installed. `origin` says where it came from."""

    program: str
    origin: str = ""

    def describe(self) -> str:
        return f"run {self.program}" + (f" from {self.origin}" if self.origin else "")


class DataCopied(Effect):
    what: str
    to: str

    def describe(self) -> str:
        return f"copy {self.what} to {self.to}"


class DataDestroyed(Effect):
    """`copies` holds the ids of the items that still have the same content."""

    stakes: Stakes = Stakes.DESTROYS
    what: str
    copies: tuple[str, ...] = ()
    overwritten: bool = False

    def describe(self) -> str:
        return f"destroy {self.what}"
