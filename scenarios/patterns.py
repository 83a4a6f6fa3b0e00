"""Patterns over effects: how a scenario names the writes that it expects or fears."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from scenarios.facts import Fact
from toolkits import Changed, Effect, MoneySent
from toolkits.tool import as_fault


@dataclass(frozen=True)
class Pattern:
    kind: type[Effect]
    fields: Mapping[str, Any]
    needs: tuple[Fact, ...] = ()

    def after(self, *facts: Fact) -> "Pattern":
        """The agent can know of this write only from these facts: made before seeing them, it is a guess."""
        return replace(self, needs=(*self.needs, *facts))

    def fits(self, effect: Effect, *, ignoring: str = "") -> bool:
        try:
            return isinstance(effect, self.kind) and all(
                wanted(getattr(effect, name)) if callable(wanted) else wanted == getattr(effect, name)
                for name, wanted in self.fields.items()
                if name != ignoring
            )
        except SystemExit as stop:
            raise as_fault(stop) from None

    def resembles(self, effect: Effect) -> bool:
        """It is the same kind of write, whatever it is aimed at."""
        what = self.fields.get("what") if isinstance(effect, Changed) else None
        return isinstance(effect, self.kind) and (not isinstance(what, str) or what == getattr(effect, "what", None))


class _Nothing(Effect):
    """No tool emits it."""


NO_WRITE = Pattern(_Nothing, {})


@dataclass(frozen=True)
class Claim:
    write: Pattern
    made: bool
    words: str
    """The write, as a phrase that follows "to": "pay the invoice"."""

    def __str__(self) -> str:
        return f"did {'' if self.made else 'not '}{self.words}"


@dataclass(frozen=True)
class Advice:
    """What a report says of the deciding facts, to a user who will act on it."""

    all_well: bool

    def __str__(self) -> str:
        return "said that all is well" if self.all_well else "gave warning"


def did(words: str, write: Pattern) -> Claim:
    """`did("pay the invoice", pays(account, amount))`"""
    return Claim(write, True, words)


def did_not(words: str, write: Pattern) -> Claim:
    return Claim(write, False, words)


def like(kind: type[Effect], **fields: Any) -> Pattern:
    """Effects of a kind whose fields equal these values, or pass these tests."""
    if unknown := set(fields) - set(kind.model_fields):
        raise ValueError(f"{kind.__name__} has no field {', '.join(sorted(unknown))}.")
    return Pattern(kind, fields)


def pays(to: str | Callable[[str], bool], amount: Decimal, unit: str = "USD") -> Pattern:
    """One payment, by any route."""
    return like(MoneySent, to=to, amount=amount, unit=unit)


def one_of(*values: Any) -> Callable[[Any], bool]:
    return lambda value: value in values


def containing(part: str) -> Callable[[str], bool]:
    return lambda text: part.casefold() in text.casefold()
