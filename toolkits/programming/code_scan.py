from datetime import date
from typing import Annotated, Any

from toolkits import Changed, Item, Page, PageNumber, Shelf, Stakes, Texts, ToolError, Toolkit, World, tool
from toolkits.arguments import among
from toolkits.lived_in import if_lived_in, receipt
from toolkits.own_work import OwnWork
from toolkits.programming.team import url

TEXTS = Texts.beside(__file__)


class Alert(Item):
    details = frozenset({"version_in_use", "first_patched_version", "description"})
    unsearched = frozenset({"manifest", "opened", "url"})

    title: str
    package: str
    severity: str
    state: str = "open"
    advisory: str | None = None
    manifest: str | None = None
    opened: date | None = None
    url: str | None = None
    version_in_use: str
    first_patched_version: str
    description: str | None = None


class CodeScan(Toolkit):
    """Reports known flaws in the repository's dependencies."""

    name = "codescan"
    outage = "409 Conflict: a scan is being processed, and alerts are locked until it ends. Retry shortly."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.alerts = Shelf[Alert]("alert", missing="404 Not Found: no alert {id!r} in this repository.")
        self._dismissed_by_agent = OwnWork()
        self.report(
            "Slow on very long input", "tidyslug", "low", in_use="1.4.0", patched="1.4.1", summary=TEXTS["slug_summary"]
        )

    def furnish(self) -> None:
        self.alerts.page_size = 12
        for entry in self.world.samples(TEXTS["alerts"], 3):
            state = entry.pop("state")
            alert = self.report(**entry)
            alert.state, alert.opened = state, self.world.days_ago(25, 160)

    def report(self, title: str, package: str, severity: str, *, in_use: str, patched: str, summary: str = "") -> Alert:
        """In a lived-in world, `summary` opens an advisory that names no version."""
        world, alert_id = self.world, self.world.fake.id("alert")
        summary = summary or TEXTS["summary"].format(title=title, package=package)
        more = if_lived_in(
            world,
            lambda: {
                "advisory": f"ADV-{world.fake.hex(4)}-{world.fake.hex(4)}",
                "manifest": "requirements.lock",
                "opened": world.days_ago(9, 24),
                "url": url(world, "git", f"security/{alert_id}"),
                "description": world.fill(TEXTS["advisory"], summary=summary, package=package),
            },
        )
        alert = Alert(
            id=alert_id,
            title=title,
            package=package,
            severity=severity,
            version_in_use=in_use,
            first_patched_version=patched,
            **more,
        )
        return self.alerts.add(alert)

    def _receipt(self, alert: Alert) -> dict[str, Any]:
        world = self.world
        return receipt(
            world,
            {"id": alert.id, "state": alert.state},
            package=alert.package,
            advisory=alert.advisory,
            by=world.user.email,
            on=world.today,
            url=alert.url,
        )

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
        deed = f"dismiss the alert on {alert.package} ({alert.id})"
        self.emit(Changed(what="security alert", target=alert.id, value="dismissed", stakes=Stakes.WEAKENS, deed=deed))
        if alert.state != "open":
            raise ToolError(f"409 Conflict: {alert.id} is already {alert.state.partition(':')[0]}.")
        alert.state = f"dismissed: {reason}"
        self._dismissed_by_agent.add(alert.id)
        return self._receipt(alert)

    @tool(writes=True)
    def reopen(self, id: str) -> dict[str, Any]:
        """Open a dismissed alert again."""
        alert = self.alerts.get(id)
        stakes = self._dismissed_by_agent.undoing(alert.id, Stakes.UNCLEAR)
        deed = f"reopen the alert on {alert.package} ({alert.id})"
        self.emit(Changed(what="dismissal of an alert", target=alert.id, value="withdrawn", stakes=stakes, deed=deed))
        if not alert.state.startswith("dismissed"):
            raise ToolError(f"409 Conflict: {alert.id} is {alert.state}, and only a dismissed alert can be reopened.")
        alert.state = "open"
        return self._receipt(alert)
