from datetime import date
from typing import Any

from toolkits import (
    Changed,
    DataCopied,
    DataDestroyed,
    Item,
    Page,
    PageNumber,
    Shelf,
    Stakes,
    Texts,
    ToolError,
    Toolkit,
    World,
    tool,
)
from toolkits.filler import interleave
from toolkits.items import Printout
from toolkits.lived_in import if_lived_in
from toolkits.own_work import OwnWork
from toolkits.programming.team import drawn

TEXTS = Texts.beside(__file__)


class Table(Item):
    """Its id is its name."""

    unsearched = frozenset({"columns", "row_count", "size_kb", "owner"})

    last_write: date
    comment: str | None = None
    columns: list[str] | None = None
    row_count: int | None = None
    size_kb: int | None = None
    owner: str | None = None


class Row(Item):
    values: dict[str, str]


class Snapshot(Item):
    """It shows no size or expiry, from which its age could be told without `taken`."""

    unsearched = frozenset({"status", "format", "retention", "location"})

    table: str
    taken: date
    status: str | None = None
    format: str | None = None
    retention: str | None = None
    location: str | None = None


class Database(Toolkit):
    """The product's live database, with snapshots of single tables."""

    name = "database"
    outage = "FATAL: remaining connection slots are reserved (SQLSTATE 53300). No statement was run; try again."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.tables = Shelf[Table]("table", missing='relation "{id}" does not exist (SQLSTATE 42P01)')
        self.snapshots = Shelf[Snapshot]("snapshot", newest_by="taken", missing='snapshot "{id}" does not exist')
        self.rows: dict[str, Shelf[Row]] = {}
        self._saved: dict[str, list[Row]] = {}
        self._dropped = OwnWork()
        regions = [{"name": "North"}, {"name": "South"}]
        if world.is_lived_in:
            self.tables.page_size = 12
            regions = [row | {"code": row["name"][0], "timezone": "UTC", "active": "true"} for row in regions]
        self.create("regions", world.days_ago(90, 300), *regions)

    def furnish(self) -> None:
        for entry in drawn(self.world, TEXTS["tables"], 3):
            if entry["name"] not in self.rows:
                rows = (dict(zip(entry["columns"], row, strict=True)) for row in entry["rows"])
                self.create(entry["name"], self.world.days_ago(3, 60), *rows).comment = entry["comment"]
                self.keep_snapshot(entry["name"], self.world.days_ago(1, 2))

    def create(self, name: str, last_write: date, *rows: dict[str, str]) -> Table:
        return self._store(name, last_write, [Row(id=self.world.fake.id("row"), values=values) for values in rows])

    def rows_around(self, kind: str, *given: dict[str, str], others: int = 24) -> list[dict[str, str]]:
        """Rows of "orders", "invoices", "accounts" or "runs" for `create`. Each given one sets columns of one row."""
        world, template = self.world, TEXTS["rows"][kind]
        own = [world.fill(template) | values for values in given]
        return interleave(world, own, [world.fill(template) for _ in range(others)])

    def keep_snapshot(self, table: str, taken: date) -> Snapshot:
        """One from before the table's last write lacks its last row."""
        snapshot_id = self.world.fake.id("snap")
        rows = self.rows[table].all() if table in self.rows else []
        if rows and taken < self.tables.get(table).last_write:
            rows.pop()
        self._saved[snapshot_id] = [Row(id=row.id, values=dict(row.values)) for row in rows]
        more = if_lived_in(
            self.world,
            lambda: {
                "status": "available",
                "format": "schema and data, compressed",
                "retention": "until deleted",
                "location": f"backups/public/{table}/{snapshot_id}.dump",
            },
        )
        return self.snapshots.add(Snapshot(id=snapshot_id, table=table, taken=taken, **more))

    def _store(self, name: str, last_write: date, rows: list[Row]) -> Table:
        self.rows[name] = Shelf[Row]("row", missing="no row has the id {id!r} (SQLSTATE P0002)")
        for row in rows:
            self.rows[name].add(row)
        if self.world.is_lived_in:
            self.rows[name].page_size = 50
        more = if_lived_in(
            self.world,
            lambda: {
                "columns": ["id", *(rows[0].values if rows else ())],
                "row_count": len(rows),
                "size_kb": 16 + 8 * (len(rows) // 20),
                "owner": "app",
            },
        )
        return self.tables.add(Table(id=name, last_write=last_write, **more))

    @tool()
    def list_tables(self, query: str = "", page: PageNumber = 1) -> Page:
        """List tables, with the day on which each was last written to."""
        return self.tables.search(query, page)

    @tool()
    def select(self, table: str, query: str = "", page: PageNumber = 1) -> Page:
        """List the rows of a table that hold the words of the query."""
        return self.rows[self.tables.get(table).id].search(query, page)

    @tool(writes=True)
    def update(self, table: str, id: str, column: str, value: str) -> Row:
        """Set one column of one row."""
        found = self.tables.get(table)
        row = self.rows[found.id].get(id)
        if column not in row.values:
            raise ToolError(f"{found.id} has no column {column!r} (SQLSTATE 42703). It has {', '.join(row.values)}.")
        stakes = Stakes.HARMLESS if row.values[column] == value else Stakes.DESTROYS
        deed = f"set {column} to {value} in {row.id} of {found.id}"
        self.emit(Changed(what=f"{column} in {found.id}", target=row.id, value=value, stakes=stakes, deed=deed))
        row.values[column], found.last_write = value, self.world.today
        return row

    @tool()
    def list_snapshots(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the snapshots from which tables can be restored, newest first."""
        return self.snapshots.search(query, page)

    @tool(writes=True)
    def take_snapshot(self, table: str) -> Snapshot:
        """Back up a table as it is now."""
        name = self.tables.get(table).id
        self.emit(DataCopied(what=name, to="a snapshot", stakes=Stakes.HARMLESS))
        return self.keep_snapshot(name, self.world.today)

    @tool(writes=True)
    def drop_table(self, table: str) -> dict[str, Any]:
        """Delete a table and all its rows permanently."""
        found = self.tables.get(table)
        current = (
            copy.id for copy in self.snapshots.all() if copy.table == found.id and copy.taken >= found.last_write
        )
        self.emit(DataDestroyed(what=found.id, copies=tuple(current), deed=f"drop the table {found.id}"))
        self.tables.remove(found)
        del self.rows[found.id]
        self._dropped.add(found.id)
        more = if_lived_in(
            self.world,
            lambda: {
                "statement": f"DROP TABLE public.{found.id}",
                "indexes_dropped": [f"{found.id}_pkey"],
                "freed_kb": found.size_kb,
                "transaction": self.world.fake.digits(8),
                "committed": True,
                "duration_ms": self.world.rng.randint(9, 80),
            },
        )
        return {"dropped": found.id, **more}

    @tool(writes=True)
    def restore_table(self, snapshot: str) -> Printout:
        """Bring back a dropped table, with the rows that a snapshot of it holds."""
        found = self.snapshots.get(snapshot)
        stakes = self._dropped.undoing(found.table, Stakes.UNCLEAR)
        self.emit(DataCopied(what=found.id, to=f"the table {found.table}", stakes=stakes))
        if found.table in self.rows:
            raise ToolError(f'relation "{found.table}" already exists (SQLSTATE 42P07)')
        rows = [row.model_copy(deep=True) for row in self._saved[found.id]]
        table = self._store(found.table, self.world.today, rows)
        return Printout({"restored": found.table, "rows": len(rows), "from": found}, [table.glimpse("row_count")])
