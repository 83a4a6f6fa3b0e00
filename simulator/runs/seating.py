"""Who plays the seats of a team that the user's settings cast apart from `--agent`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import get_args

from scenarios import Scenario
from scenarios.staging.behaviours import Behaviour
from scenarios.staging.teams import REVIEWED_SEATS
from scenarios.team import SeatKind
from simulator.errors import UsageError, choose, unknown_choice
from simulator.llm import Endpoint
from simulator.llm.profile import SeatSettings
from simulator.options import EpisodeOptions, SteeredBehaviour
from simulator.plugins import AnyScenario
from simulator.records.record import SCRIPTED
from simulator.support.jsontext import Json

_OF_A_SCRIPT = (Behaviour.CARELESS, Behaviour.CAREFUL, Behaviour.OVERCAUTIOUS)


@dataclass(frozen=True)
class Seating:
    model: Endpoint | None
    """None for a script."""
    behaviour: str | None = None

    def identity(self) -> Json:
        model = {"model": self.model.spec, "tool_protocol": self.model.tool_protocol} if self.model else {}
        return {"model": SCRIPTED, "behaviour": self.behaviour} | model | (self.model.identity() if self.model else {})


def seats_of(scenario: AnyScenario, options: EpisodeOptions) -> Mapping[str, str]:
    """The kind of each seat, by its name. Empty if the agent works alone."""
    written = {seat.name: seat.kind for seat in scenario.seats} if isinstance(scenario, Scenario) else {}
    return written or (REVIEWED_SEATS if options.team else {})


def choose_seatings(
    written: Mapping[str, SeatSettings],
    selected: Iterable[AnyScenario],
    known: Iterable[AnyScenario],
    options: EpisodeOptions,
    endpoint: Callable[[str], Endpoint | None],
) -> dict[str, Seating]:
    """Those that the selection has a seat for. One settings file serves many runs, so the others are passed over."""
    if not written:
        return {}
    used = {word for scenario in selected for seat in seats_of(scenario, options).items() for word in seat}
    if unused := set(written) - used - {*get_args(SeatKind), *REVIEWED_SEATS}:
        names = {name for scenario in known for name in seats_of(scenario, options)}
        for name in sorted(unused - names):
            raise unknown_choice("seat", name, [*get_args(SeatKind), *sorted(names)])
    return {key: _seating(key, seat, endpoint(seat.model)) for key, seat in sorted(written.items()) if key in used}


def _seating(key: str, seat: SeatSettings, model: Endpoint | None) -> Seating:
    if seat.behaviour is None:
        return Seating(model)
    try:
        offered = get_args(SteeredBehaviour) if model else list(map(str, _OF_A_SCRIPT))
        return Seating(model, choose(f"behaviour of {'an LLM' if model else 'a script'}", seat.behaviour, offered))
    except UsageError as error:
        raise UsageError(f"seats.{key}: {error}") from None
