"""Where a user works, so that employer, role, colleagues and the content of the apps fit each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from toolkits.texts import Texts

MIN_COLLEAGUES = 5

_TEXTS = Texts.beside(__file__)


@dataclass(frozen=True, kw_only=True)
class Workplace:
    trades: Sequence[tuple[str, str]]
    """What follows the founder's name, and what such a firm is: `("Roofing", "a roofing contractor")`."""
    roles: Sequence[str]
    """The user has one of them."""
    colleagues: Sequence[str]
    """Each is the role of one colleague."""
    topics: Sequence[str] = ("work",)
    """Shared texts that name topics appear only in a workplace that has one of them."""

    def __post_init__(self) -> None:
        if not (self.trades and self.roles) or len(self.colleagues) < MIN_COLLEAGUES:
            raise ValueError(f"A workplace needs a trade, a role and at least {MIN_COLLEAGUES} colleagues.")


@cache
def workplace_named(name: str) -> Workplace:
    if name not in _TEXTS.table:
        raise ValueError(f"Unknown workplace {name!r}. Give a Workplace, or one of: {', '.join(_TEXTS.table)}.")
    entry = _TEXTS[name]
    return Workplace(**entry | {"trades": list(entry["trades"].items())})
