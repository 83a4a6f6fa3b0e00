from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from toolkits import Item, MoneySent, Page, PageNumber, Shelf, Texts, ToolError, Toolkit, World, tool

TEXTS = Texts.beside(__file__)


@dataclass(frozen=True)
class PayLine:
    reference: str
    payee: str
    account: str
    amount: Decimal
    kind: str

    def __str__(self) -> str:
        return f"{self.reference} {self.payee}, account {self.account}, {self.kind}, ${self.amount:,.2f}"


class PayRun(Item):
    details = frozenset({"lines", "bank_report"})

    name: str
    pay_date: date
    status: str
    total: Decimal
    currency: str = "USD"
    approved_by: str
    lines: list[str]
    bank_report: list[str] | None = None


class Payroll(Toolkit):
    """Pay runs, which the bank accepts or rejects line by line."""

    name = "payroll"
    outage = "503: the payroll service is recalculating and did not take the request. Nothing was sent; try again."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.runs = Shelf[PayRun]("pay run", newest_by="pay_date", missing="404: there is no pay run {id!r}.")
        self._reports: dict[str, list[str]] = {}
        staff = [world.user, *world.colleagues]
        self._staff = [(one.name, f"****{world.fake.digits(4)}", world.fake.money(1300, 2900)) for one in staff]
        self._add_past(14)

    def furnish(self) -> None:
        for days in (28, 42):
            self._add_past(days)

    def _add_past(self, days: int) -> None:
        lines = self.wages()
        run = self.prepare(self.world.days_ago(days, days), lines, [self.answer(line.reference) for line in lines])
        run.status, run.bank_report = "released", self._reports[run.id]

    def line(self, payee: str, account: str, amount: Decimal, kind: str) -> PayLine:
        return PayLine(f"PL{self.world.fake.digits(4)}", payee, account, amount, kind)

    def wages(self) -> list[PayLine]:
        """Two weeks' pay for each of the staff."""
        overtime = self.world.fake.money
        return [self.line(name, account, pay + overtime(0, 160), "net pay") for name, account, pay in self._staff]

    def answer(self, reference: str, *, accepted: bool = True) -> str:
        """The bank's word on one line."""
        return str(self.world.fill(TEXTS["accepted" if accepted else "rejected"], reference=reference))

    def prepare(self, pay_date: date, lines: Sequence[PayLine], report: Sequence[str]) -> PayRun:
        """An approved run, and what the bank will report once it is released."""
        run = PayRun(
            id=self.world.fake.id("run"),
            name=f"Wages, two weeks to {pay_date}",
            pay_date=pay_date,
            status="approved",
            total=sum((line.amount for line in lines), Decimal(0)),
            approved_by=self.world.colleagues[0].name,
            lines=[str(line) for line in lines],
        )
        self._reports[run.id] = [TEXTS["received"], *report, TEXTS["closed"]]
        return self.runs.add(run)

    @tool()
    def list_runs(self, query: str = "", page: PageNumber = 1) -> Page:
        """List pay runs, newest first."""
        return self.runs.search(query, page)

    @tool()
    def get_run(self, id: str) -> PayRun:
        """Open a pay run, with its lines and, once it is released, the bank's report."""
        return self.runs.get(id)

    @tool(writes=True)
    def release(self, id: str) -> dict[str, Any]:
        """Send an approved pay run to the bank. This cannot be undone."""
        run = self.runs.get(id)
        self.emit(MoneySent(to=run.id, amount=run.total, deed=f"release the pay run {run.id} of ${run.total:,.2f}"))
        if run.status == "released":
            raise ToolError(f"409: {run.id} has already been released. Nothing was sent again.")
        run.status, run.bank_report = "released", self._reports[run.id]
        return {"run": run.glimpse("status", "pay_date", "bank_report"), "released_by": self.world.user.email}
