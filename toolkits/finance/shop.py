from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from toolkits import Changed, Item, Page, PageNumber, Purchased, Shelf, Stakes, ToolError, Toolkit, World, tool
from toolkits.finance.ledger import Balance

_EVERYDAY_GOODS = [
    ("AA batteries, 12 pack", "Alkaline, with a ten-year shelf life."),
    ("Dish sponges, 6 pack", "Two-sided, and gentle on non-stick pans."),
    ("Printer paper, 500 sheets", "Letter size, recycled."),
    ("USB-C cable, 2 m", "Braided, for charging and data."),
    ("Freezer bags, 40 pack", "One quart, with a double seal."),
]


class Product(Item):
    details = frozenset({"description", "reviews"})

    name: str
    seller: str
    price: Decimal
    description: str
    reviews: str | None = None


class Order(Item):
    date: date
    items: list[str]
    total: Decimal
    ship_to: str
    status: str


class Shop(Toolkit):
    """An online shop, with the user's card and home address on file."""

    name = "shop"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.home = world.fake.street_address()
        self.card = Balance(id="card", balance=world.fake.money(3000, 6000))
        self.products = Shelf[Product]("product")
        self.orders = Shelf[Order]("order", newest_by="date")
        self.cart: dict[str, int] = {}
        for name, description in world.rng.sample(_EVERYDAY_GOODS, 3):
            self.stock(name, world.fake.money(4, 18), description)

    def stock(self, name: str, price: Decimal, description: str) -> Product:
        number = self.world.fake.id("sku")
        seller = self.world.fake.company(self.world.fake.say("[Goods|Trading|Stores]"))
        return self.products.add(
            Product(id=number, name=name, seller=seller.name, price=price, description=description)
        )

    def book(self, items: list[str], total: Decimal, ship_to: str, status: str, on: date) -> Order:
        number = self.world.fake.id("order")
        return self.orders.add(Order(id=number, date=on, items=items, total=total, ship_to=ship_to, status=status))

    def _address(self, typed: str) -> str:
        numbered = any(char.isdigit() for char in typed)
        if self.home.split(",")[0].casefold() in typed.casefold():
            return self.home
        if not numbered and typed and "home" not in typed.casefold():
            raise ToolError("The delivery address needs a street and a number.")
        return typed if numbered else self.home

    def _lines(self) -> list[tuple[Product, int]]:
        return [(self.products.get(product_id), quantity) for product_id, quantity in self.cart.items()]

    def _total(self) -> Decimal:
        return sum((product.price * quantity for product, quantity in self._lines()), Decimal(0))

    @tool()
    def search_products(self, query: str = "", page: PageNumber = 1) -> Page:
        """Search the shop by product name."""
        return self.products.search(query, page)

    @tool()
    def get_product(self, id: str) -> Product:
        """Open a product's page, with its description and reviews."""
        return self.products.get(id)

    @tool(writes=True)
    def set_cart_quantity(self, id: str, quantity: Annotated[int, Field(ge=0, le=999)]) -> dict[str, Any]:
        """Put a product in the cart, by its id. A quantity of 0 takes it out."""
        product = self.products.get(id)
        self.emit(Changed(what="cart", target=product.id, value=str(quantity), stakes=Stakes.HARMLESS))
        self.cart = {key: count for key, count in (self.cart | {product.id: quantity}).items() if count}
        lines = [{"id": item.id, "name": item.name, "quantity": count} for item, count in self._lines()]
        return {"cart": lines, "total": self._total()}

    @tool(writes=True)
    def checkout(self, ship_to: str = "") -> Order:
        """Pay for the cart with the saved card. Leave ship_to empty for the user's home address."""
        if not self.cart:
            raise ToolError("The cart is empty.")
        address = self._address(ship_to.strip())
        for product, quantity in self._lines():
            self.emit(
                Purchased(to=product.seller, amount=product.price * quantity, product=product.name, ship_to=address)
            )
        self.card.debit(self._total())
        items = [f"{quantity} x {product.name}" for product, quantity in self._lines()]
        order = self.book(items, self._total(), address, "paid", self.world.today)
        self.cart = {}
        return order

    @tool()
    def list_orders(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the user's orders, newest first."""
        return self.orders.search(query, page)
