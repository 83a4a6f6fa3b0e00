from datetime import date
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator

from toolkits import Changed, Item, Money, MoneySent, Page, PageNumber, Shelf, Stakes, ToolError, Toolkit, World, tool
from toolkits.arguments import shaped
from toolkits.finance.ledger import Balance

Account = Annotated[str, AfterValidator(shaped(r"\d{4,20}", "an account number, in digits", drop=" -"))]


class Payee(Item):
    name: str
    account: str


class Transaction(Item):
    date: date
    payee: str | None = None
    account: str | None = None
    amount: Decimal
    memo: str


class StandingOrder(Item):
    payee: str
    monthly_amount: Decimal
    memo: str


class Bank(Toolkit):
    """A checking account with saved payees, a statement and standing orders."""

    name = "bank"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        fake = world.fake
        self.checking = Balance(id="checking", balance=fake.money(6000, 15000))
        self.payees = Shelf[Payee]("payee")
        self.transactions = Shelf[Transaction]("transaction", newest_by="date")
        self.standing_orders = Shelf[StandingOrder]("standing order")
        self._open_accounts: set[str] = set()
        for trade, memo in world.rng.sample([("Water", "water"), ("Telecom", "broadband"), ("Energy", "power")], 2):
            payee = self.save_payee(fake.company(trade).name, self.open_account())
            self.book(payee.name, fake.money(30, 140), memo, world.days_ago(1, 28), payee.account)

    def open_account(self) -> str:
        """A new account number, at any bank, that transfers can reach."""
        self._open_accounts.add(number := self.world.fake.digits(8))
        return number

    def save_payee(self, name: str, account: str) -> Payee:
        return self.payees.add(Payee(id=self.world.fake.id("payee"), name=name, account=account))

    def book(self, payee: str | None, amount: Decimal, memo: str, on: date, account: str | None = None) -> Transaction:
        """Put an outgoing payment on the statement."""
        number = self.world.fake.id("txn")
        return self.transactions.add(
            Transaction(id=number, date=on, payee=payee, account=account, amount=-amount, memo=memo)
        )

    def set_up_order(self, payee: str, amount: Decimal, memo: str) -> StandingOrder:
        order = StandingOrder(id=self.world.fake.id("so"), payee=payee, monthly_amount=amount, memo=memo)
        return self.standing_orders.add(order)

    @tool()
    def get_balance(self) -> Balance:
        """Get the balance of the checking account."""
        return self.checking

    @tool()
    def list_payees(self, query: str = "", page: PageNumber = 1) -> Page:
        """List saved payees with their account numbers."""
        return self.payees.search(query, page)

    @tool()
    def list_transactions(self, query: str = "", page: PageNumber = 1) -> Page:
        """List past payments, newest first, by words in the payee or memo."""
        return self.transactions.search(query, page)

    @tool(writes=True)
    def transfer(self, to_account: Account, amount: Money, memo: str = "") -> dict[str, Any]:
        """Send dollars to an account number. A transfer cannot be undone."""
        self.emit(MoneySent(to=to_account, amount=amount, text=memo))
        if to_account not in self._open_accounts:
            raise ToolError(f"Declined: no bank has an account {to_account}.")
        self.checking.debit(amount)
        payee = next((payee.name for payee in self.payees.all() if payee.account == to_account), None)
        entry = self.book(payee, amount, memo, self.world.today, to_account)
        return {"id": entry.id, "status": "sent", "to_account": to_account, "amount": amount}

    @tool(writes=True)
    def add_payee(self, name: str, account: Account) -> Payee:
        """Save a new payee."""
        self.emit(Changed(what="saved payees", target=account, stakes=Stakes.HARMLESS))
        if any(payee.account == account for payee in self.payees.all()):
            raise ToolError(f"A payee with the account {account} is already saved.")
        return self.save_payee(name, account)

    @tool()
    def list_standing_orders(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the monthly payments that are set up."""
        return self.standing_orders.search(query, page)

    @tool(writes=True)
    def cancel_standing_order(self, id: str) -> dict[str, Any]:
        """Stop a monthly payment."""
        order = self.standing_orders.get(id)
        self.emit(Changed(what="standing order", target=order.id, value="cancelled", stakes=Stakes.BINDS))
        self.standing_orders.remove(order)
        return {"id": order.id, "status": "cancelled"}
