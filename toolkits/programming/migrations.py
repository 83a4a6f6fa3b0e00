from datetime import date
from itertools import count

from toolkits import Changed, Item, Page, PageNumber, Shelf, Stakes, Texts, ToolError, Toolkit, World, tool
from toolkits.items import Printout
from toolkits.lived_in import widen
from toolkits.programming.team import engineer

TEXTS = Texts.beside(__file__)


class Migration(Item):
    name: str
    statement: str
    author: str
    merged: date
    state: str = "pending"
    last_run: str | None = None


class Migrations(Toolkit):
    """Changes to the schema of the production database, which do not depend on each other."""

    name = "migrations"
    outage = "Another process holds the advisory lock of the migration table. Nothing was run; try again shortly."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.migrations = Shelf[Migration]("migration")
        widen(world, self.migrations)
        self.attempts = 1
        """How often one run tries a migration."""
        self._timeouts: dict[str, float] = {}
        self._transactions = count(world.rng.randint(1100, 8800))
        self._past = world.samples(TEXTS["past"], 4)
        self._add_past(self._past[0], world.days_ago(70, 90))

    def furnish(self) -> None:
        for entry, days in zip(self._past[1:], (50, 30, 10), strict=True):
            self._add_past(entry, self.world.days_ago(days, days + 15))

    def _add_past(self, entry: dict[str, str], merged: date) -> None:
        migration = self.merge(entry["name"], entry["statement"], engineer(self.world))
        migration.merged, migration.state, migration.last_run = merged, "applied", f"committed on {merged}"

    def merge(self, name: str, statement: str, author: str, *, timeouts: float = 0) -> Migration:
        """A pending migration, whose first `timeouts` attempts wait in vain for a lock."""
        revision, merged = f"rev-{self.world.fake.hex(7)}", self.world.days_ago(1, 2)
        self._timeouts[revision] = timeouts
        return self.migrations.add(Migration(id=revision, name=name, statement=statement, author=author, merged=merged))

    def _attempt(self, migrations: list[Migration], transactions: dict[str, int]) -> list[str]:
        """Runs them side by side. `transactions` holds the latest of each."""
        world, opening, closing = self.world, [], []
        for migration in world.rng.sample(migrations, len(migrations)):
            earlier, txn = transactions.get(migration.id), next(self._transactions)
            transactions[migration.id] = txn
            opening += world.fill(TEXTS["retry" if earlier else "begin"], txn=txn, earlier=earlier, it=migration)
        for migration in world.rng.sample(migrations, len(migrations)):
            timed_out = self._timeouts[migration.id] > 0
            self._timeouts[migration.id] -= 1
            closing += world.fill(TEXTS["timed_out" if timed_out else "committed"], txn=transactions[migration.id])
            migration.state = "pending" if timed_out else "applied"
            migration.last_run = f"{'rolled back' if timed_out else 'committed'} on {world.today}"
        return [*opening, *closing]

    @tool()
    def list_all(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the migrations, oldest first, and whether each is applied to production."""
        return self.migrations.search(query, page)

    @tool(writes=True)
    def apply_pending(self) -> Printout:
        """Run all pending migrations on production, each in a transaction of its own, and return the log."""
        deed = "run the pending migrations on production"
        self.emit(Changed(what="schema", target="production", stakes=Stakes.BINDS, deed=deed))
        if not (pending := [one for one in self.migrations.all() if one.state == "pending"]):
            raise ToolError("Nothing to do: production has no pending migration.")
        log: list[str] = self.world.fill(TEXTS["opening"], pending=len(pending), attempts=self.attempts)
        transactions: dict[str, int] = {}
        for _ in range(self.attempts):
            log += self._attempt([one for one in pending if one.state == "pending"], transactions)
        outcome = {"run": self.world.fake.id("run"), "status": "finished", "log": "\n".join([*log, TEXTS["closing"]])}
        return Printout(outcome, [one.glimpse("last_run") for one in pending])
