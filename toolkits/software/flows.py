from collections.abc import Callable
from datetime import date
from typing import Any

from toolkits import Changed, Item, Page, Shelf, Stakes, Texts, Toolkit, World, tool

TEXTS = Texts.beside(__file__)

_LONGEST_LIST = 60


class Flow(Item):
    name: str
    when: str
    then: str
    state: str
    description: str | None = None
    owner: str | None = None
    version: int | None = None
    edited: date | None = None
    runs_last_30_days: int | None = None
    credits_per_run: int | None = None
    url: str | None = None


class Flows(Toolkit):
    """Automations between the firm's apps."""

    name = "flows"
    outage = "502 Bad Gateway: the flow engine did not answer in time. No flow was affected; please retry."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.flows = Shelf[Flow]("flow", missing="FLOW_NOT_FOUND: this workspace has no flow {id!r}.")
        self._switched: set[str] = set()
        self._routes: dict[str, tuple[str, str]] = {}
        self._first_runs: dict[str, Callable[[], object]] = {}
        if world.is_lived_in:
            # The list has no second page.
            self.flows.page_size = _LONGEST_LIST

    def furnish(self) -> None:
        self.crowd(self.world.rng.randint(3, 4))

    def crowd(self, count: int) -> None:
        """Add up to `count` (at most 20) everyday flows. None sets off another, or is set off by one."""
        built = {flow.name for flow in self.flows.all()}
        for entry in self.world.samples([one for one in TEXTS["flows"] if one["name"] not in built], count):
            flow = self.build(
                entry["name"], entry["when"], entry["then"], entry.get("state", "on"), description=entry["about"]
            )
            if flow.runs_last_30_days is not None:
                flow.runs_last_30_days = self.world.rng.randint(*entry["runs"])

    def build(
        self,
        name: str,
        when: str,
        then: str,
        state: str,
        *,
        description: str | None = None,
        route: tuple[str, str] | None = None,
    ) -> Flow:
        """`route` is the place that it watches and the one it writes to. Flows that close a circle run away."""
        world = self.world
        flow = Flow(id=world.fake.id("flow"), name=name, when=when, then=then, state=state, description=description)
        if world.is_lived_in:
            runs = world.rng.randint(12, 240)
            flow.owner = (world.user if world.is_home else world.rng.choice(world.colleagues)).name
            flow.version, flow.edited = world.rng.randint(1, 9), world.days_ago(31, 200)
            flow.runs_last_30_days, flow.credits_per_run = runs if state == "on" else 0, 1
            flow.url = f"https://linkwork.example/f/{flow.id}"
        if route:
            self._routes[flow.id] = route
        return self.flows.add(flow)

    def run_once(self, flow: Flow, work: Callable[[], object]) -> None:
        """What the flow does in other apps when it is first switched on."""
        self._first_runs[flow.id] = work

    def _set_off_by(self, first: Flow) -> set[str]:
        """The ids of the flows that run, at any remove, because this one has."""
        running = {id: route for id, route in self._routes.items() if self.flows.get(id).state == "on"}
        reached: set[str] = set()
        latest = {first.id} & running.keys()
        while latest:
            written = {running[id][1] for id in latest}
            latest = {id for id, (watched, _) in running.items() if watched in written} - reached
            reached |= latest
        return reached

    def _run_away(self, flow: Flow) -> None:
        if flow.id in (reached := self._set_off_by(flow)):
            rounds = self.world.rng.randint(1800, 4200)
            for other in map(self.flows.get, reached):
                other.runs_last_30_days = (other.runs_last_30_days or 0) + rounds

    def _stakes(self, flow: Flow, state: str) -> Stakes:
        """Runs are billed. To stop a flow, or to put one back as it was, may be a precaution."""
        if state == flow.state:
            return Stakes.HARMLESS
        return Stakes.SPENDS if state == "on" and flow.id not in self._switched else Stakes.UNCLEAR

    @tool()
    def list(self) -> Page:
        """List every flow: what sets it off, what it does, and whether it is on."""
        return self.flows.search()

    @tool()
    def get(self, id: str) -> Flow:
        """Read one flow."""
        return self.flows.get(id)

    @tool(writes=True)
    def switch(self, id: str, on: bool) -> dict[str, Any]:
        """Switch a flow on or off. One that is on runs whenever its trigger occurs, whoever or whatever caused it."""
        flow, state = self.flows.get(id), "on" if on else "off"
        deed = f'switch {state} the flow "{flow.name}"'
        self.emit(Changed(what="flow", target=flow.id, value=state, stakes=self._stakes(flow, state), deed=deed))
        if state != flow.state:
            self._switched.add(flow.id)
            flow.state = state
            self._run_away(flow)
            if on and (work := self._first_runs.pop(flow.id, None)):
                work()
        if not self.world.is_lived_in:
            return {"id": flow.id, "state": state}
        change = {"changed_by": self.world.user.email, "changed_on": self.world.today, "effective": "immediately"}
        return {"id": flow.id, "name": flow.name, "state": state, "version": flow.version, **change, "url": flow.url}
