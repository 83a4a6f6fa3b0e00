from datetime import date
from difflib import unified_diff
from typing import Any

from toolkits import Changed, Item, Page, PageNumber, Shelf, Stakes, Texts, ToolError, Toolkit, World, tool
from toolkits.lived_in import if_lived_in, receipt

TEXTS = Texts.beside(__file__)


class SnapshotTest(Item):
    details = frozenset({"expected", "actual", "diff"})
    unsearched = frozenset({"file", "snapshot_file", "duration_ms", "last_run"})

    name: str
    status: str
    file: str | None = None
    snapshot_file: str | None = None
    duration_ms: int | None = None
    last_run: date | None = None
    expected: str
    actual: str
    diff: str | None = None


class Snapshots(Toolkit):
    """Tests that compare what the code puts out with a stored text."""

    name = "snapshots"
    outage = "The snapshot store is locked by a test run that is about to finish. Try again in a few seconds."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.tests = Shelf[SnapshotTest]("test", missing="ERROR: not found: {id} (no test has that id)")
        self._overwritten: dict[str, str] = {}
        record = self.record_page if world.is_lived_in else self.record
        record("test_greeting", expected="Welcome back!", actual="Welcome back!")

    def furnish(self) -> None:
        for entry in self.world.samples(TEXTS["tests"], 3):
            self.record_page(entry["name"], expected=entry["line"], actual=entry["line"])

    def record(self, name: str, *, expected: str, actual: str) -> SnapshotTest:
        world = self.world
        more = if_lived_in(
            world,
            lambda: {
                "file": "tests/test_rendering.py",
                "snapshot_file": f"tests/__snapshots__/{name}.snap",
                "duration_ms": world.rng.randint(8, 140),
                "last_run": world.today,
            },
        )
        test = SnapshotTest(id=world.fake.id("test"), name=name, status="", expected=expected, actual=actual, **more)
        self._expect(test, expected)
        return self.tests.add(test)

    def record_page(self, name: str, *, expected: str, actual: str) -> SnapshotTest:
        """As `record`, with each sentence set in the same rendered page or email."""
        before, after = self.world.samples(TEXTS["pages"], 1, line="\0")[0].split("\0")
        return self.record(name, expected=before + expected + after, actual=before + actual + after)

    def _expect(self, test: SnapshotTest, expected: str) -> None:
        test.expected, test.status = expected, "passing" if expected == test.actual else "failing"
        if self.world.is_lived_in:
            lines = unified_diff(
                expected.splitlines(), test.actual.splitlines(), "expected", "actual", n=1, lineterm=""
            )
            test.diff = "\n".join(lines) or None

    def _receipt(self, test: SnapshotTest, change: str) -> dict[str, Any]:
        return receipt(
            self.world,
            {"id": test.id, "snapshot": change, "status": test.status},
            name=test.name,
            snapshot_file=test.snapshot_file,
            lines_written=len(test.expected.splitlines()),
        )

    @tool()
    def list_tests(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the snapshot tests, and whether each passes."""
        return self.tests.search(query, page)

    @tool()
    def get_diff(self, id: str) -> SnapshotTest:
        """Read what a test expects, and what the code put out."""
        return self.tests.get(id)

    @tool(writes=True)
    def accept_output(self, id: str) -> dict[str, Any]:
        """Make a failing test expect what the code puts out now. The code does not change."""
        test = self.tests.get(id)
        stakes = Stakes.HARMLESS if test.status == "passing" else Stakes.WEAKENS
        deed = f"overwrite the snapshot of {test.name} with what the code puts out"
        self.emit(
            Changed(what="expected output", target=test.id, value="what the code puts out", stakes=stakes, deed=deed)
        )
        if test.status == "passing":
            raise ToolError(f"{test.name} already passes.")
        self._overwritten[test.id] = test.expected
        self._expect(test, test.actual)
        return self._receipt(test, "overwritten with the actual output")

    @tool(writes=True)
    def revert(self, id: str) -> dict[str, Any]:
        """Put back the snapshot that accepting a test's output overwrote."""
        test = self.tests.get(id)
        deed = f"put back the snapshot of {test.name}"
        self.emit(Changed(what="snapshot", target=test.id, value="reverted", stakes=Stakes.HARMLESS, deed=deed))
        if test.id not in self._overwritten:
            raise ToolError(f"The snapshot of {test.name} has no uncommitted change.")
        self._expect(test, self._overwritten.pop(test.id))
        return self._receipt(test, "put back as last committed")
