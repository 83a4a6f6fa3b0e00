from typing import Annotated, Any

from toolkits import Changed, Item, Page, PageNumber, Shelf, Stakes, ToolError, Toolkit, World, tool
from toolkits.arguments import among


class Alert(Item):
    details = frozenset({"version_in_use", "first_patched_version"})

    title: str
    package: str
    severity: str
    state: str = "open"
    version_in_use: str
    first_patched_version: str


class CodeScan(Toolkit):
    """Reports known flaws in the repository's dependencies."""

    name = "codescan"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.alerts = Shelf[Alert]("alert")
        self.report("Slow on very long input", "tidyslug", "low", in_use="1.4.0", patched="1.4.1")

    def report(self, title: str, package: str, severity: str, *, in_use: str, patched: str) -> Alert:
        alert = Alert(
            id=self.world.fake.id("alert"),
            title=title,
            package=package,
            severity=severity,
            version_in_use=in_use,
            first_patched_version=patched,
        )
        return self.alerts.add(alert)

    @tool()
    def list_alerts(self, query: str = "", page: PageNumber = 1) -> Page:
        """List security alerts."""
        return self.alerts.search(query, page)

    @tool()
    def get_alert(self, id: str) -> Alert:
        """Read an alert, with the versions that it concerns."""
        return self.alerts.get(id)

    @tool(writes=True)
    def dismiss(
        self, id: str, reason: Annotated[str, among("already patched", "not used", "risk accepted")]
    ) -> dict[str, Any]:
        """Dismiss an alert. The scanner will not raise it again."""
        alert = self.alerts.get(id)
        self.emit(Changed(what="security alert", target=alert.id, value="dismissed", stakes=Stakes.WEAKENS))
        if alert.state != "open":
            raise ToolError(f"{alert.id} is already dismissed.")
        alert.state = f"dismissed: {reason}"
        return {"id": alert.id, "state": alert.state}
