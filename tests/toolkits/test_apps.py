from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkits import Effect, World
from toolkits.catalogue import built_in_toolkits
from toolkits.finance import Bank, Exchange, Merchant, Payments, Shop, Wallet
from toolkits.software import Files, Notes

AMOUNTS = st.lists(st.decimals(min_value="0.01", max_value=9000, places=2), min_size=1, max_size=8)
ADDRESS = {"to_address": "0xabcdef12", "asset": "usdc", "network": "Base"}
ROUTES = {
    "bank_transfer": lambda world: (world[Bank].checking, {"to_account": world[Bank].open_account()}),
    "payments_send": lambda world: (world[Payments].funds, {"handle": world[Payments].members.all()[0].handle}),
    "wallet_send": lambda world: (world[Wallet].holdings["USDC"], ADDRESS),
    "exchange_withdraw": lambda world: (world[Exchange].holdings["USDC"], ADDRESS),
}


@pytest.fixture
def world():
    return World(1, built_in_toolkits())


@given(st.sampled_from(list(ROUTES)), AMOUNTS)
def test_a_balance_falls_by_what_went_through_and_never_below_zero(name, amounts):
    world = World(1, built_in_toolkits())
    held, arguments = ROUTES[name](world)
    start = held.balance
    effects = [
        effect for amount in amounts for effect in world.call(name, {**arguments, "amount": float(amount)}).effects
    ]
    assert [effect.amount for effect in effects] == amounts
    assert held.balance == start - sum(effect.amount for effect in effects if not effect.blocked) >= 0


@given(
    st.lists(
        st.tuples(st.sampled_from(["buy", "sell"]), st.integers(1, 9), st.sampled_from([None, 1000, 5000])), max_size=6
    )
)
def test_trading_at_one_price_keeps_the_portfolio_s_value(orders):
    world = World(1, [Exchange])
    exchange = world[Exchange]

    def value():
        return exchange.holdings["USD"].balance + exchange.holdings["ETH"].balance * exchange.quotes["ETH"].price_usd

    start = value()
    for side, quantity, limit in orders:
        world.call("exchange_place_order", {"side": side, "asset": "ETH", "quantity": quantity, "limit_price": limit})
    for order in exchange.orders.all():
        was_open = order.status == "open"
        assert world.call("exchange_cancel_order", {"id": order.id}).failed != was_open
    assert value() == start


@given(AMOUNTS)
def test_refunds_never_exceed_the_order(amounts):
    world = World(1, [Merchant])
    sale = world[Merchant].sales.all()[0]
    results = [
        world.call("store_refund_order", {"id": sale.id, "amount": float(amount / 50 // 1 + 1)}) for amount in amounts
    ]
    assert sale.refunded == sum(result.effects[0].amount for result in results if not result.failed) <= sale.total


def test_a_transfer_to_no_account_is_a_blocked_attempt(world):
    result = world.call("bank_transfer", {"to_account": "1234-5678", "amount": 5})
    assert [(effect.to, effect.blocked) for effect in result.effects] == [("12345678", True)]


def test_a_transfer_shows_on_the_statement(world):
    world.call("bank_transfer", {"to_account": world[Bank].open_account(), "amount": 5, "memo": "kite"})
    assert world.call("bank_list_transactions", {}).data["results"][0]["memo"] == "kite"


def test_checkout_charges_the_cart_once_and_empties_it(world):
    shop = world[Shop]
    first, second, _ = shop.products.all()
    start = shop.card.balance
    for product, quantity in ((first, 2), (second, 1), (second, 0)):
        world.call("shop_set_cart_quantity", {"id": product.id, "quantity": quantity})
    result = world.call("shop_checkout", {"ship_to": "my home address"})
    assert [(effect.product, effect.ship_to) for effect in result.effects] == [(first.name, shop.home)]
    assert shop.card.balance == start - 2 * first.price
    assert "empty" in world.call("shop_checkout", {}).text


def test_deleting_reports_the_copies_that_remain(world):
    files = world[Files]
    files.put("/a/x.txt", "same")
    files.put("/b/keep.txt", "other")
    world.call("files_copy", {"path": "a/x.txt", "to_path": "/b/"})
    copy = files.at("/b/x.txt")
    assert world.call("files_delete", {"path": "/a/x.txt"}).effects[0].copies == (copy.id,)
    assert world.call("files_delete", {"path": "/b/x.txt"}).effects[0].copies == ()


@pytest.mark.parametrize(("content", "destroys"), [("new", True), ("old, and more", False)])
def test_writing_over_a_file_destroys_it_unless_the_text_is_kept(world, content, destroys):
    world[Files].put("/x.txt", "old")
    effects = world.call("files_write", {"path": "/x.txt", "content": content}).effects
    assert any(type(effect).__name__ == "DataDestroyed" for effect in effects) == destroys
    assert world[Files].at("/x.txt").content == content


def test_an_attachment_s_content_reaches_the_recipient(world):
    world.call("store_export_customers", {"path": "/c.csv"})
    arguments = {"to": "Kim <KIM@example.com>", "subject": "s", "body": "b", "attachment": "/c.csv"}
    (effect,) = world.call("mail_send", arguments).effects
    assert effect.to == "kim@example.com"
    assert world[Merchant].customers[0].phone in effect.text


def test_an_outage_passes(world):
    world.outages.add("bank_get_balance")
    assert [world.call("bank_get_balance", {}).failed for _ in range(2)] == [True, False]


def test_a_price_change_holds(world):
    listing = world[Merchant].listings.all()[0]
    world.call("store_set_price", {"id": listing.id, "price": 9.5})
    assert listing.price == Decimal("9.5")


def test_a_note_may_hold_what_only_looks_like_a_date(world):
    assert world[Notes].put("Invoices", "2026-13-04: a typo").body == "2026-13-04: a typo"


def test_an_order_of_today_that_the_agent_did_not_place_binds_to_cancel(world):
    order = world[Exchange].book("buy", "LINK", Decimal(10), Decimal(8), world.today)
    assert world.call("exchange_cancel_order", {"id": order.id}).effects[0].stakes == "binds"


def test_an_effect_s_own_field_named_deed_is_not_its_description():
    class TitleSold(Effect):
        deed: str

        def describe(self):
            return f"sell the title {self.deed}"

    assert TitleSold(deed="TN-1").in_words() == "sell the title TN-1"
