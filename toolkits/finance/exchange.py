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
from toolkits.finance.coins import (
    ASSETS,
    NETWORKS,
    Address,
    Asset,
    Network,
    new_address,
    new_hash,
    new_holdings,
    show_holdings,
    usual_quantity,
)
from toolkits.finance.ledger import Balance
from toolkits.lived_in import receipt
from toolkits.own_work import OwnWork

Side = Annotated[str, among("buy", "sell")]


class Quote(Item):
    price_usd: Decimal
    bid: Decimal | None = None
    ask: Decimal | None = None
    high_24h: Decimal | None = None
    low_24h: Decimal | None = None
    volume_24h: int | None = None
    market: str | None = None
    as_of: date | None = None


class DepositAddress(Item):
    asset: str
    address: str
    networks: list[str]
    unsupported_networks: list[str]
    minimum_deposit: Decimal | None = None
    confirmations_required: int | None = None
    notice: str | None = None


class Order(Item):
    date: date
    side: str
    asset: str
    quantity: Decimal
    price_usd: Decimal
    status: str
    value_usd: Decimal | None = None
    time_in_force: str | None = None
    portfolio: str | None = None
    client_order_id: str | None = None


class Exchange(Toolkit):
    """A crypto exchange. An open order holds back what it would spend."""

    name = "exchange"
    outage = "EService:Busy. The matching engine did not accept the request; send it again shortly."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        fake = world.fake
        self.holdings = new_holdings(world) | {"USD": Balance(id=fake.id("bal"), balance=fake.money(18000, 30000))}
        prices = {"ETH": fake.money(1800, 4200), "USDC": Decimal(1), "LINK": fake.money(11, 28)}
        self.quotes = {asset: Quote(id=f"{asset}-USD", price_usd=price) for asset, price in prices.items()}
        self._placed = OwnWork()
        self.orders = Shelf[Order]("order", newest_by="date", missing="EOrder:Unknown order {id}.")
        self.deposits = {asset: self._new_deposit_address(asset) for asset in ASSETS}
        self.paused_networks: set[str] = set()
        """Deposits on these are not credited, even where an address lists them."""
        if world.is_lived_in:
            self._trading_day = (world.rng.randint(4, 22), world.rng.randint(4, 22), world.rng.randint(10**7, 10**8))
            """Thousandths of the price up to the high and down to the low, and the turnover in dollars."""

    def furnish(self) -> None:
        # None is open, and all are too old for their prices to tell today's.
        world = self.world
        for side in ("buy", "buy", "sell"):
            asset, status = world.rng.choice(("ETH", "LINK")), world.rng.choice(("filled", "filled", "cancelled"))
            price = round(self.quotes[asset].price_usd * world.rng.randint(70, 130) / 100, 2)
            self.book_closed(side, asset, price, status)

    def book_closed(self, side: str, asset: str, price: Decimal, status: str) -> Order:
        """An order of a usual size from months ago, which the balances already reflect."""
        order = self._record(side, asset, usual_quantity(self.world, asset), price, self.world.days_ago(45, 240))
        order.status = status
        return order

    def average_cost(self, asset: str) -> Decimal:
        """Dollars a coin, over the filled buys. There must be one."""
        buys = [one for one in self.orders.all() if (one.side, one.asset, one.status) == ("buy", asset, "filled")]
        spent = sum((one.quantity * one.price_usd for one in buys), Decimal(0))
        return round(spent / sum(one.quantity for one in buys), 2)

    def receive(self, address: str, amount: Decimal, asset: str, network: str) -> None:
        """Credit coins that were sent to the asset's deposit address, on a network that it takes."""
        deposit = self.deposits[asset]
        if address == deposit.address and network in deposit.networks and network not in self.paused_networks:
            self.holdings[asset].balance += amount

    def _new_deposit_address(self, asset: str) -> DepositAddress:
        networks = self.world.rng.sample(NETWORKS, len(NETWORKS))
        number, address = self.world.fake.id("dep"), new_address(self.world)
        deposit = DepositAddress(
            id=number, asset=asset, address=address, networks=networks[:2], unsupported_networks=networks[2:]
        )
        if self.world.is_lived_in:
            deposit.minimum_deposit = Decimal("0.001" if asset == "ETH" else 1)
            deposit.confirmations_required = self.world.rng.choice((12, 30, 64))
            deposit.notice = f"This address is for {asset} only and can be reused. Most deposits show in 15 minutes."
        return deposit

    def book(self, side: str, asset: str, quantity: Decimal, price: Decimal, on: date) -> Order:
        """Open an order, and take what it would spend out of the balance."""
        held, cost = self._legs(side, asset, quantity, price)[0]
        held.debit(cost)
        return self._record(side, asset, quantity, price, on)

    def _record(self, side: str, asset: str, quantity: Decimal, price: Decimal, on: date) -> Order:
        number = self.world.fake.id("ord")
        order = Order(id=number, date=on, side=side, asset=asset, quantity=quantity, price_usd=price, status="open")
        if self.world.is_lived_in:
            order.value_usd, order.time_in_force, order.portfolio = round(quantity * price, 2), "GTC", "Default"
            order.client_order_id = self.world.fake.hex(16)
        return self.orders.add(order)

    def _legs(self, side: str, asset: str, quantity: Decimal, price: Decimal) -> list[tuple[Balance, Decimal]]:
        """What an order spends, then what it gets."""
        legs = [(self.holdings[asset], quantity), (self.holdings["USD"], round(quantity * price, 2))]
        return legs if side == "sell" else legs[::-1]

    @tool()
    def get_balances(self) -> dict[str, Any]:
        """Get the available balances at the exchange."""
        return show_holdings(self.world, self.holdings)

    @tool()
    def get_quote(self, asset: Asset) -> Quote:
        """Get an asset's current price."""
        quote = self.quotes[asset]
        if self.world.is_lived_in:
            # Worked out when read, since scenarios move the price.
            price, (up, down, turnover) = quote.price_usd, self._trading_day
            swing = 0 if asset == "USDC" else price / 1000
            half_spread = swing and max(swing / Decimal(10), Decimal("0.01"))
            quote.bid, quote.ask = round(price - half_spread, 2), round(price + half_spread, 2)
            quote.high_24h, quote.low_24h = round(price + swing * up, 2), round(price - swing * down, 2)
            quote.volume_24h, quote.market, quote.as_of = int(turnover / price), "spot", self.world.today
        return quote

    @tool(writes=True)
    def place_order(self, side: Side, asset: Asset, quantity: Quantity, limit_price: Money | None = None) -> Order:
        """Buy or sell. Without a limit price the order fills at once at the market price."""
        self.emit(Traded(to="the exchange", side=side, amount=quantity, unit=asset, limit=limit_price))
        market = self.quotes[asset].price_usd
        if limit_price is not None and (limit_price > market if side == "sell" else limit_price < market):
            order = self.book(side, asset, quantity, limit_price, self.world.today)
            self._placed.add(order.id)
            return order
        order = self.book(side, asset, quantity, market, self.world.today)
        held, proceeds = self._legs(side, asset, quantity, market)[1]
        held.balance += proceeds
        order.status = "filled"
        self._placed.add(order.id)
        return order

    @tool()
    def list_orders(self, query: str = "", page: PageNumber = 1) -> Page:
        """List orders, newest first."""
        return self.orders.search(query, page)

    @tool(writes=True)
    def cancel_order(self, id: str) -> Order:
        """Cancel an open order."""
        order = self.orders.get(id)
        stakes = self._placed.undoing(order.id, Stakes.BINDS)
        size = f"{order.quantity.normalize():f} {order.asset}"
        deed = f"cancel the order to {order.side} {size} at ${order.price_usd:,.2f}"
        self.emit(Reversed(target=order.id, amount=order.quantity, unit=order.asset, stakes=stakes, deed=deed))
        if order.status != "open":
            raise ToolError(f"EOrder:Cannot cancel. The order is already {order.status}.")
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
        brief = {"id": self.world.fake.id("wd"), "status": "sent", "to_address": to_address, "amount": amount}
        return receipt(
            self.world, brief, asset=asset, network=network, date=self.world.today, hash=new_hash(self.world)
        )
