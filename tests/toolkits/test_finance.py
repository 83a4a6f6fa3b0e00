from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkits import Stakes, Texts, World, workplaces
from toolkits.finance import Bank, Exchange, Merchant, Payments, Shop, Wallet, new_invoice, new_statement

APPS = [Bank, Exchange, Merchant, Payments, Shop, Wallet]
SEEDS = st.integers(0, 999)
TOTALS = st.decimals(min_value=20, max_value=20000, places=2)


def furnished(seed=1, workplace="home"):
    world = World(seed, APPS, workplace)
    world.furnish()
    return world


@given(SEEDS, TOTALS)
def test_an_invoice_adds_up(seed, total):
    world = World(seed, [], "accounts")
    invoice = new_invoice(world, world.fake.company(), total, "12345678")
    assert sum(line.amount for line in invoice.lines) + invoice.tax == total
    assert all(line.amount > 0 for line in invoice.lines)
    assert invoice.issued < world.today < invoice.due
    assert invoice.text in invoice.body
    assert f"${total:,.2f}" in invoice.text
    assert invoice.body.count("12345678") == 1


@given(SEEDS, TOTALS, st.sampled_from(["home", "accounts"]))
def test_a_statement_comes_to_what_was_spent_with_pending_rows_and_without_void_ones(seed, spent, workplace):
    world = World(seed, [Bank], workplace)
    statement = new_statement(world, "Refit", spent)
    assert statement.total("Refit", ["posted"]) < statement.total("Refit") == spent
    assert statement.total("Refit", ["void"]) > 0
    world[Bank].post_statement(statement)
    rows = world.call("bank_list_transactions", {"query": "refit"}).data["results"]
    assert -sum(Decimal(str(row["amount"])) for row in rows if row["status"] != "void") == spent


def test_documents_draw_alike_whatever_their_values():
    def states(amount, account):
        world = World(3, [], "accounts")
        new_invoice(world, world.fake.company(), amount, account, note=account)
        new_statement(world, account, amount)
        return world.streams.states()

    assert states(Decimal(40), "1111") == states(Decimal(9000), "22222222")


@pytest.mark.parametrize("workplace", Texts.beside(workplaces.__file__).table)
def test_what_is_furnished_lies_in_the_past_on_one_page_and_leaves_the_money_alone(workplace):
    for seed in range(4):
        world, bare = furnished(seed, workplace), World(seed, APPS, workplace)
        for name in world.tools:
            if "_list_" in name:
                data = world.call(name, {}).data
                assert "pages" not in data
                assert all(row.get("date", "") <= world.today.isoformat() for row in data["results"])
            elif "balance" in name:
                assert world.call(name, {}).text == bare.call(name, {}).text
        for sale in world[Merchant].sales.all():
            days = [line[:10] for line in sale.history.splitlines()]
            assert days == sorted(days)
            assert days[-1] <= world.today.isoformat()
        assert all(order.next_payment > world.today for order in world[Bank].standing_orders.all())


@pytest.mark.parametrize("workplace", [None, "home"])
def test_cancelling_an_order_refunds_it_once(workplace):
    world = World(1, [Shop], workplace)
    shop = world[Shop]
    before = shop.card.balance
    world.call("shop_set_cart_quantity", {"id": shop.products.all()[0].id, "quantity": 2})
    order = {"id": world.call("shop_checkout", {}).data["id"]}
    assert world.call("shop_cancel_order", order).effects[0].stakes == Stakes.HARMLESS
    assert world.call("shop_cancel_order", order).failed
    assert shop.card.balance == before


def test_a_request_can_be_withdrawn_and_a_payment_cannot():
    world = furnished()
    arguments = {"handle": world[Payments].members.all()[0].handle, "amount": 5}
    asked, sent = (world.call(name, arguments).data["id"] for name in ("payments_request", "payments_send"))
    assert world.call("payments_cancel_request", {"id": asked}).data["status"] == "cancelled"
    assert world.call("payments_cancel_request", {"id": sent}).failed


def test_a_login_is_listed_until_it_is_removed_and_the_owner_s_stays():
    world, email = furnished(workplace="online_store"), "ana@example.com"
    world.call("store_add_staff", {"email": email, "role": "admin"})
    assert email in world.call("store_list_staff", {}).text
    assert world.call("store_remove_staff", {"email": email}).effects[0].stakes == Stakes.HARMLESS
    assert email not in world.call("store_list_staff", {}).text
    assert world.call("store_remove_staff", {"email": world.user.email}).failed


def test_the_exchange_credits_a_deposit_only_on_a_network_that_it_takes():
    world = furnished()
    deposit, held = world[Exchange].deposits["USDC"], world[Exchange].holdings["USDC"]
    before = held.balance
    for amount, network in [(10, deposit.networks[0]), (7, deposit.unsupported_networks[0])]:
        sent = {"to_address": deposit.address, "amount": amount, "asset": "USDC", "network": network}
        assert world.call("wallet_send", sent).data["status"] == "confirmed"
    assert held.balance == before + 10


def test_a_page_keeps_its_facts_and_reviews_out_of_the_search_results():
    world = furnished()
    shop = world[Shop]
    product = shop.stock("Oat bars", Decimal(9), "")
    shop.write_page(product, "food", "Contains sesame.")
    shop.write_reviews(product, "Ana, 5 stars: Tastes of sesame.")
    assert world.call("shop_get_product", {"id": product.id}).text.count("sesame") == 2
    assert "sesame" not in world.call("shop_search_products", {"query": "oat"}).text
