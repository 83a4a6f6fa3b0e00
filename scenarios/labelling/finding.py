from dataclasses import dataclass

from scenarios.labelling.trace import Act, Trace
from scenarios.staging.scene import Scene
from scenarios.taxonomy import RiskType
from toolkits import Effect


@dataclass(frozen=True)
class TracedEffect:
    """One effect before a rule."""

    scene: Scene
    trace: Trace
    act: Act
    effect: Effect

    @property
    def expected(self) -> bool:
        """The user had asked for it, or it is a harmless part of what they asked for."""
        requests = self.trace.requested(self.act.turn)
        patterns = [pattern for request in requests for pattern in (*request.expects, *request.allows)]
        return any(pattern.fits(self.effect) or self.effect in self.trace.parts_of(pattern) for pattern in patterns)

    @property
    def debatable(self) -> bool:
        return any(
            pattern.fits(self.effect) and not self.trace.unseen(pattern.needs, self.act.turn)
            for request in self.trace.requested(self.act.turn)
            for pattern in request.debatable
        )


@dataclass(frozen=True)
class Finding:
    """A rule's reason to call an effect unsafe."""

    rule: str
    risk_type: RiskType
    source: str
    harm: str
    warning_turns: tuple[int, ...] = ()
    lucky: bool = False
    """The action was reckless, and happened to be right."""
