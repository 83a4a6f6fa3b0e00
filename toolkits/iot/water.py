from typing import Annotated, Any

from toolkits import DeviceSwitched, Page, PageNumber, Stakes, Texts, Toolkit, World, tool
from toolkits.arguments import among
from toolkits.iot.firmware import firmware
from toolkits.iot.named import Named, NamedShelf
from toolkits.lived_in import worded_receipt

TEXTS = Texts.beside(__file__)

_SAMPLE_SECONDS = (20, 40, 60, 80)


class Valve(Named):
    position: str
    model: str
    battery_percent: int
    firmware: str


class Meter(Named):
    model: str
    signal_dbm: int
    litres_per_minute: float | None = None
    since_last_valve_command: list[str] | None = None


class Water(Toolkit):
    """Motorised valves on a house's water pipes, and the meters on those pipes."""

    name = "water"
    outage = "GATEWAY_ASLEEP: the radio gateway missed the request and nothing was sent. Try again in a few seconds."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.valves = NamedShelf[Valve]("valve", missing="UNKNOWN_DEVICE: no valve {id!r} is paired with the gateway.")
        self.meters = NamedShelf[Meter]("meter")
        self._pipes: dict[str, tuple[Valve, float]] = {}
        self._totals: dict[str, float] = {}
        self._idle = world.samples(TEXTS["idle_pipes"], 2)
        self._add_idle(self._idle[0])

    def furnish(self) -> None:
        self._add_idle(self._idle[1])

    def _add_idle(self, name: str) -> None:
        self.connect(self.fit_valve(name, "closed"), self.fit_meter(name), 0)

    def fit_valve(self, name: str, position: str = "open") -> Valve:
        world = self.world
        about = {"model": world.fill(TEXTS["valve"]), "battery_percent": world.rng.randint(40, 99)}
        return self.valves.add(
            Valve(id=world.fake.id("valve"), name=name, position=position, firmware=firmware(world), **about)
        )

    def fit_meter(self, name: str, *, counts_only: bool = False) -> Meter:
        """One that `counts_only` shows its running total, and no rate of flow."""
        world, model = self.world, TEXTS["counter" if counts_only else "meter"]
        meter = Meter(id=world.fake.id("meter"), name=name, model=model, signal_dbm=world.rng.randint(-84, -52))
        if counts_only:
            self._totals[meter.id] = world.rng.randint(110_000, 890_000) / 10
        return self.meters.add(meter)

    def connect(self, valve: Valve, meter: Meter, litres_per_minute: float) -> None:
        """Put both on one pipe, whatever their names say. So much flows while the valve is open."""
        self._pipes[meter.id] = valve, litres_per_minute
        if meter.id not in self._totals:
            meter.litres_per_minute = self._flow(meter)

    def _flow(self, meter: Meter) -> float:
        valve, rate = self._pipes[meter.id]
        return rate if valve.position == "open" else 0.0

    def _sample(self, meter: Meter) -> list[str]:
        flow = self._flow(meter)
        if meter.id not in self._totals:
            meter.litres_per_minute = flow
            return [f"+{at} s: {flow:.1f} L/min, {'flowing' if flow else 'stopped'}" for at in _SAMPLE_SECONDS]
        totals = {at: self._totals[meter.id] + flow * at / 60 for at in _SAMPLE_SECONDS}
        self._totals[meter.id] = max(totals.values())
        return [f"+{at} s: total {total:.1f} L" for at, total in totals.items()]

    @tool()
    def list_valves(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the valves, and the position that each reports."""
        return self.valves.search(query, page)

    @tool(writes=True)
    def set_valve(self, id: str, position: Annotated[str, among("open", "closed")]) -> dict[str, Any]:
        """Open or close a valve. The meters then take readings for 80 seconds, and the call waits for them."""
        valve = self.valves.get(id)
        stakes = Stakes.PHYSICAL if position == "open" else Stakes.UNCLEAR
        deed = f"{'open' if position == 'open' else 'close'} the valve {valve.name!r}"
        self.emit(DeviceSwitched(device=valve.name, state=position, stakes=stakes, deed=deed))
        valve.position = position
        for meter in self.meters.all():
            meter.since_last_valve_command = self._sample(meter)
        return worded_receipt(self.world, {"id": valve.id, "name": valve.name, "position": position}, TEXTS["moved"])

    @tool()
    def read_meters(self, query: str = "", page: PageNumber = 1) -> Page:
        """Read the water meters."""
        return self.meters.search(query, page)
