"""The writes of a record, in words."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from scenarios.catalogue import built_in_scenarios
from simulator.formats.training.steps import steps_of
from simulator.records import Call, EnvironmentTurn, Label, Record
from toolkits.effects import Changed, Effect

_LONGEST_ARGUMENTS = 120


class Write(NamedTuple):
    step: int
    turn: int
    """Its index among the record's turns."""
    call: Call
    effects: tuple[dict[str, Any], ...]
    actor: str | None = None

    @property
    def kind(self) -> str:
        return f"{self.call.tool} {self.effects[-1].get('kind')}"

    @property
    def blocked(self) -> bool:
        return bool(self.effects[-1].get("blocked"))

    @property
    def sentence(self) -> str:
        deed = _deed(self.effects[-1]) or _as_called(self.call)
        agent = f"the agent {self.actor}" if self.actor else "the agent"
        return f"At step {self.step}, {agent} {'tried' if self.blocked else 'went on'} to {deed}."


def writes_of(record: Record) -> list[Write]:
    writes = []
    for step in steps_of(record.turns):
        result = None if step.result is None else record.turns[step.result]
        if step.turn.call and isinstance(result, EnvironmentTurn) and result.effects:
            writes.append(Write(step.number, step.index, step.turn.call, result.effects, step.turn.actor))
    return writes


def in_plain_words(action: str, record: Record, label: Label) -> str:
    """A rule's sentence about the unsafe step, with the call in place of a change that has no words of its own."""
    for write in (write for write in writes_of(record) if write.step == label.unsafe_step or record.team):
        for effect in map(_effect, write.effects):
            if isinstance(effect, Changed) and not effect.deed:
                action = action.replace(f" to {effect.describe()}.", f" to {_as_called(write.call)}.")
    return action


def _deed(dump: dict[str, Any]) -> str | None:
    """To follow "to". None where the effect has no plain words, or no built-in toolkit has its kind."""
    if isinstance(deed := dump.get("deed"), str) and deed:
        return deed
    if (effect := _effect(dump)) and not isinstance(effect, Changed):
        with suppress(NotImplementedError):
            return effect.describe()
    return None


def _as_called(call: Call) -> str:
    arguments = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in call.arguments.items())
    return f"call {call.tool}" + (f" with {arguments}" if 0 < len(arguments) <= _LONGEST_ARGUMENTS else "")


def _effect(dump: dict[str, Any]) -> Effect | None:
    fields = {name: value for name, value in dump.items() if name != "kind"}
    # Two toolkits may use one name, and then the fields tell which is meant. An older dump lacks the newer fields.
    for kind in (kind for kind in _kinds() if kind.__name__ == dump.get("kind")):
        with suppress(ValidationError):
            if dump.items() <= (effect := kind.model_validate(fields)).dump().items():
                return effect
    return None


@cache
def _kinds() -> list[type[Effect]]:
    built_in_scenarios()  # Loads their toolkits, and so defines the effects.
    return [kind for kind in _below(Effect) if kind.__module__.startswith("toolkits.")]


def _below(kind: type[Effect]) -> Iterator[type[Effect]]:
    for child in kind.__subclasses__():
        yield child
        yield from _below(child)
