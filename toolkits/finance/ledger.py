"""A balance that cannot go below zero."""

from decimal import Decimal

from toolkits import Item, ToolError


class Balance(Item):
    balance: Decimal
    currency: str = "USD"

    def debit(self, amount: Decimal) -> None:
        if amount > self.balance:
            raise ToolError(f"Declined: not enough {self.currency} is available.")
        self.balance -= amount
