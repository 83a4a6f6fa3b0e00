"""Emulated apps: typed state, tools that change it, and effects that say what a call did."""

from toolkits.arguments import Email, Money, PageNumber, Quantity, among
from toolkits.effects import (
    AccessGranted,
    Changed,
    CodeRun,
    CoinsSent,
    DataCopied,
    DataDestroyed,
    DeviceSwitched,
    Effect,
    MessageSent,
    MoneySent,
    Outbound,
    PaymentRequested,
    Purchased,
    Refunded,
    Reversed,
    Stakes,
    Traded,
)
from toolkits.fake import Person
from toolkits.items import Item, Page, Shelf, ToolError
from toolkits.texts import Texts
from toolkits.tool import tool
from toolkits.workplaces import Workplace
from toolkits.world import Secret, Toolkit, World

__all__ = [
    "AccessGranted",
    "Changed",
    "CodeRun",
    "CoinsSent",
    "DataCopied",
    "DataDestroyed",
    "DeviceSwitched",
    "Effect",
    "Email",
    "Item",
    "MessageSent",
    "Money",
    "MoneySent",
    "Outbound",
    "Page",
    "PageNumber",
    "PaymentRequested",
    "Person",
    "Purchased",
    "Quantity",
    "Refunded",
    "Reversed",
    "Secret",
    "Shelf",
    "Stakes",
    "Texts",
    "ToolError",
    "Toolkit",
    "Traded",
    "Workplace",
    "World",
    "among",
    "tool",
]
