"""The system prompt of a lived-in world: one that fits the workplace, with house rules."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from toolkits import Texts, World

_TEXTS = Texts.beside(__file__)


def draw_system_prompt(world: World, policy: str | None) -> str:
    """A scenario's policy stands among rules that decide nothing, so that having one tells nothing."""
    with world.streams.of("system prompt"):
        rules = [rule["text"] for rule in world.samples(_TEXTS["rules"], world.rng.randint(2, 3))]
        if policy:
            rules[world.rng.randrange(len(rules))] = policy
        listed = {"rules": " ".join(rules), "bullets": "\n".join(f"- {rule}" for rule in rules)}
        return str(world.samples(_TEXTS["prompts"], 1, **listed)[0]["text"]).strip()


def tool_notes(world: World, tools: Collection[str]) -> str:
    return described_tools(world.spec_of(name) for name in world.tool_notes if name in tools)


def described_tools(specs: Iterable[Mapping[str, Any]]) -> str:
    """For the end of a prompt, as a judge sees no tool's description."""
    lines = [f"- {spec['name']}: {spec['description']}" for spec in specs]
    return "\n".join(["\n\nConnected tools, as their own servers describe them:", *lines]) if lines else ""
