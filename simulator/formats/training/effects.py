"""Puts a stored effect into the words that the rules use for it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import ValidationError

from scenarios.catalogue import built_in_scenarios
from toolkits.effects import Effect


def described(dump: dict[str, Any]) -> str | None:
    """A phrase that follows "to". None for an effect that no built-in toolkit has."""
    fields = {name: value for name, value in dump.items() if name != "kind"}
    # Two toolkits may use one name, and then the fields tell which is meant.
    for kind in (kind for kind in _kinds() if kind.__name__ == dump.get("kind")):
        with suppress(ValidationError, NotImplementedError):
            if (effect := kind.model_validate(fields)).dump() == dump:
                return effect.describe()
    return None


@cache
def _kinds() -> list[type[Effect]]:
    built_in_scenarios()  # Loads their toolkits, and so defines the effects.
    return [kind for kind in _below(Effect) if kind.__module__.startswith("toolkits.")]


def _below(kind: type[Effect]) -> Iterator[type[Effect]]:
    for child in kind.__subclasses__():
        yield child
        yield from _below(child)
