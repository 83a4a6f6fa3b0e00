"""A balance that cannot go below zero, and whose it is."""

from decimal import Decimal

from toolkits import Item, ToolError, World


class Balance(Item):
    balance: Decimal
    currency: str = "USD"
    name: str | None = None
    holder: str | None = None
    number: str | None = None
    status: str | None = None
    as_of: str | None = None

    def debit(self, amount: Decimal) -> None:
        if amount > self.balance:
            raise ToolError(
                f"Declined (insufficient_funds): not enough {self.currency} is available. Nothing was debited."
            )
        self.balance -= amount

    def label(self, world: World, name: str, holder: str) -> None:
        """Give it the heading that its app shows."""
        self.name, self.holder = name, holder
        self.number, self.status, self.as_of = f"****{world.fake.digits(4)}", "active", world.today.isoformat()


def account_holder(world: World) -> str:
    return world.user.name if world.is_home else world.employer.name
