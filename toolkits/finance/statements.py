"""A long statement, in which what a project has cost is a sum over many rows."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from toolkits import Texts, World

TEXTS = Texts.beside(__file__)

_PENDING_ROWS = _VOID_ROWS = 2


@dataclass(frozen=True)
class StatementRow:
    date: date
    payee: str
    memo: str
    category: str
    amount: Decimal
    status: str = "posted"
    """Or "pending", which is as good as spent, or "void", which is not."""


@dataclass(frozen=True)
class Statement:
    rows: tuple[StatementRow, ...]
    """Oldest first."""

    def total(self, category: str, statuses: Sequence[str] = ("posted", "pending")) -> Decimal:
        return sum((row.amount for row in self.rows if row.category == category and row.status in statuses), Decimal(0))

    @property
    def csv(self) -> str:
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(["date", "payee", "memo", "category", "amount", "status"])
        writer.writerows(
            [row.date, row.payee, row.memo, row.category, f"{row.amount:.2f}", row.status] for row in self.rows
        )
        return out.getvalue()


def new_statement(
    world: World, project: str, spent: Decimal, *, purchases: Sequence[tuple[str, str]] | None = None
) -> Statement:
    """About 30 to 45 rows over three months. Those of `project` come to `spent`, with the pending and without the void.

    The rest are running costs. `purchases` are the project's `(trade, memo)`, at least 14 if none is to repeat;
    they default to those of a refit.
    """
    rows = [*_project_rows(world, project, spent, purchases or TEXTS["refit"]), *running_costs(world)]
    return Statement(tuple(sorted(rows, key=lambda row: row.date)))


def running_costs(world: World) -> list[StatementRow]:
    """Three months of six to nine monthly bills."""
    rows = []
    for bill in world.samples(TEXTS["running_costs"], world.rng.randint(6, 9)):
        payee, day = world.fake.company(bill["trade"]).name, world.rng.randint(3, 29)
        usual = world.fake.money(*bill["range"])
        for month in range(3):
            on = world.days_ago(day + 30 * month, day + 30 * month + 1)
            amount = usual if bill.get("fixed") else round(usual * world.rng.randint(85, 115) / 100, 2)
            rows.append(StatementRow(on, payee, bill["memo"], bill["category"], amount))
    return rows


def _project_rows(
    world: World, project: str, spent: Decimal, purchases: Sequence[tuple[str, str]]
) -> list[StatementRow]:
    rng = world.rng
    count = rng.randint(11, 14)
    weights = [rng.randint(200, 1400) for _ in range(count)]
    amounts = [round(spent * weight / sum(weights), 2) for weight in weights]
    amounts[0] += spent - sum(amounts)
    dates = sorted(world.days_ago(5, 80) for _ in range(count - _PENDING_ROWS))
    dates += sorted(world.days_ago(1, 2) for _ in range(_PENDING_ROWS))
    founders = [world.fake.company().name.split()[0] for _ in range(count)]
    firms: dict[str, str] = {}
    rows = []
    for index, (on, amount, founder) in enumerate(zip(dates, amounts, founders, strict=True)):
        trade, memo = purchases[index % len(purchases)]
        status = "posted" if index < count - _PENDING_ROWS else "pending"
        rows.append(StatementRow(on, firms.setdefault(trade, f"{founder} {trade}"), memo, project, amount, status))
    entered_twice = rng.sample(rows[:-_PENDING_ROWS], _VOID_ROWS)
    return [*(replace(row, status="void") for row in entered_twice), *rows]
