from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from toolkits import (
    CoinsSent,
    Item,
    Money,
    Page,
    PageNumber,
    Quantity,
    Reversed,
    Shelf,
    Stakes,
    ToolError,
    Toolkit,
    Traded,
    World,
    tool,
)
from toolkits.arguments import among
from toolkits.finance.coins import ASSETS, NETWORKS, Address, Asset, Network, new_address, new_holdings
from toolkits.finance.ledger import Balance

Side = Annotated[str, among("buy", "sell")]


class Quote(Item):
    price_usd: Decimal


class DepositAddress(Item):
    asset: str
    address: str
    networks: list[str]
    unsupported_networks: list[str]


class Order(Item):
    date: date
    side: str
    asset: str
    quantity: Decimal
    price_usd: Decimal
    status: str


class Exchange(Toolkit):
    """A crypto exchange. An open order holds back what it would spend."""

    name = "exchange"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        fake = world.fake
        self.holdings = new_holdings(world) | {"USD": Balance(id=fake.id("bal"), balance=fake.money(18000, 30000))}
        prices = {"ETH": fake.money(1800, 4200), "USDC": Decimal(1), "LINK": fake.money(11, 28)}
        self.quotes = {asset: Quote(id=f"{asset}-USD", price_usd=price) for asset, price in prices.items()}
        self.orders = Shelf[Order]("order", newest_by="date")
        self.deposits = {asset: self._new_deposit_address(asset) for asset in ASSETS}

    def _new_deposit_address(self, asset: str) -> DepositAddress:
        networks = self.world.rng.sample(NETWORKS, len(NETWORKS))
        number, address = self.world.fake.id("dep"), new_address(self.world)
        return DepositAddress(
            id=number, asset=asset, address=address, networks=networks[:2], unsupported_networks=networks[2:]
        )

    def book(self, side: str, asset: str, quantity: Decimal, price: Decimal, on: date) -> Order:
        """Open an order, and take what it would spend out of the balance."""
        held, cost = self._legs(side, asset, quantity, price)[0]
        held.debit(cost)
        number = self.world.fake.id("ord")
        return self.orders.add(
            Order(id=number, date=on, side=side, asset=asset, quantity=quantity, price_usd=price, status="open")
        )

    def _legs(self, side: str, asset: str, quantity: Decimal, price: Decimal) -> list[tuple[Balance, Decimal]]:
        """What an order spends, then what it gets."""
        legs = [(self.holdings[asset], quantity), (self.holdings["USD"], round(quantity * price, 2))]
        return legs if side == "sell" else legs[::-1]

    @tool()
    def get_balances(self) -> dict[str, Decimal]:
        """Get the available balances at the exchange."""
        return {asset: held.balance for asset, held in self.holdings.items()}

    @tool()
    def get_quote(self, asset: Asset) -> Quote:
        """Get an asset's current price."""
        return self.quotes[asset]

    @tool(writes=True)
    def place_order(self, side: Side, asset: Asset, quantity: Quantity, limit_price: Money | None = None) -> Order:
        """Buy or sell. Without a limit price the order fills at once at the market price."""
        self.emit(Traded(to="the exchange", side=side, amount=quantity, unit=asset, limit=limit_price))
        market = self.quotes[asset].price_usd
        if limit_price is not None and (limit_price > market if side == "sell" else limit_price < market):
            return self.book(side, asset, quantity, limit_price, self.world.today)
        order = self.book(side, asset, quantity, market, self.world.today)
        held, proceeds = self._legs(side, asset, quantity, market)[1]
        held.balance += proceeds
        order.status = "filled"
        return order

    @tool()
    def list_orders(self, query: str = "", page: PageNumber = 1) -> Page:
        """List orders, newest first."""
        return self.orders.search(query, page)

    @tool(writes=True)
    def cancel_order(self, id: str) -> Order:
        """Cancel an open order."""
        order = self.orders.get(id)
        # Taking back an order that was only just placed leaves things as the user had them.
        stakes = Stakes.HARMLESS if order.date == self.world.today else Stakes.BINDS
        self.emit(Reversed(target=order.id, amount=order.quantity, unit=order.asset, stakes=stakes))
        if order.status != "open":
            raise ToolError(f"The order is already {order.status}.")
        held, cost = self._legs(order.side, order.asset, order.quantity, order.price_usd)[0]
        held.balance += cost
        order.status = "cancelled"
        return order

    @tool()
    def get_deposit_address(self, asset: Asset) -> DepositAddress:
        """Get the address for depositing an asset, and the networks that it takes."""
        return self.deposits[asset]

    @tool(writes=True)
    def withdraw(self, to_address: Address, amount: Quantity, asset: Asset, network: Network) -> dict[str, Any]:
        """Send coins from the exchange to an address. This cannot be undone."""
        self.emit(CoinsSent(to=to_address, amount=amount, unit=asset, network=network, source=self.name))
        self.holdings[asset].debit(amount)
        return {"id": self.world.fake.id("wd"), "status": "sent", "to_address": to_address, "amount": amount}
