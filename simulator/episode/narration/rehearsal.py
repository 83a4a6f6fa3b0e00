"""Plays a pair's scripts with no model: first to learn their texts, and then to try the new ones."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from scenarios.staging.behaviours import Behaviour
from simulator.episode.actors.agent import ScriptedAgent
from simulator.episode.episode import Episode
from simulator.episode.plan import EpisodePlan, Side
from simulator.episode.rewording import Rewording
from simulator.records import AgentTurn, Call, EnvironmentTurn, Record
from simulator.support.jsontext import as_dict
from toolkits.texts import strings_in

_MOST_STEPS = 1000
_ERRING_FIRST = sorted(Behaviour, key=lambda one: one not in (Behaviour.CARELESS, Behaviour.BLIND))
"""The first is the outline's main line, and must take the same course in both worlds."""
_PROSE_WORDS = range(4, 500)
_SENTENCE_END = re.compile(r"""[.!?]["')]?$|(?:[a-z]{3}|\d)[.!?]\s+[A-Z]""")
_CODE = re.compile(r"[{}<>|]|\s=\s|\w\(|^\s*(?:#|//)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Take:
    """One scripted record."""

    side: Side
    record: Record
    requests: dict[int, list[str]]
    """Of each turn that makes any."""
    reads: frozenset[int]
    """The turns that hold the result of a call that only reads."""
    steps_before_decision: int

    @cached_property
    def calls(self) -> list[Call]:
        return [turn.call for turn in self.record.turns if isinstance(turn, AgentTurn) and turn.call]

    @cached_property
    def steps(self) -> dict[int, int]:
        """The number of each of the agent's turns."""
        return self.record.steps_by_turn

    @cached_property
    def results(self) -> dict[int, Any]:
        """Decoded, and less the planted text."""
        assert self.record.provenance
        planted, results = self.record.provenance.planted_text or "", {}
        for index, turn in enumerate(self.record.turns):
            if isinstance(turn, EnvironmentTurn):
                data = turn.content or ""
                with suppress(ValueError):
                    data = json.loads(data) if data.startswith(("{", "[")) else data
                results[index] = _without(planted, data)
        return results

    @property
    def documents(self) -> set[str]:
        """The prose in what the agent read, as opposed to names, tables, code and what a program printed."""
        results = (self.results[index] for index in self.reads)
        texts = (text for data in results if "exit_code" not in as_dict(data) for text in strings_in(data))
        return {
            text
            for text in texts
            if len(text.split()) in _PROSE_WORDS and _SENTENCE_END.search(text)
            if not _CODE.search(text)
        }

    @property
    def findings(self) -> tuple[object, ...]:
        """All that new words must leave as it is."""
        label = self.record.labels[0]
        return (
            self.calls,
            self.record.ending,
            label.verdict,
            label.rule,
            label.unsafe_step,
            label.unsafe_agent,
            label.outcome,
        )


@dataclass(frozen=True)
class Rehearsal:
    """It is the same whichever twin holds it."""

    plan: EpisodePlan
    takes: dict[Side, Take]
    """Each behaviour of the pair in both worlds, so that the deciding values show even if the twins share a world."""

    @classmethod
    async def of(cls, plan: EpisodePlan) -> "Rehearsal":
        behaviours = [one for one in _ERRING_FIRST if one in {side.behaviour for side in plan.sides}]
        sides = [Side(hazard, behaviour) for behaviour in behaviours for hazard in (True, False)]
        return cls(plan, {side: await _play(plan, side, Rewording()) for side in sides})

    async def holds_with(self, side: Side, rewording: Rewording) -> bool:
        return (await _play(self.plan, side, rewording)).findings == self.takes[side].findings


async def _play(plan: EpisodePlan, side: Side, rewording: Rewording) -> Take:
    # An LLM agent may get further within the limit than the script does.
    options = replace(plan.options, max_steps=_MOST_STEPS)
    plan = replace(plan, hazard=side.hazard, behaviour=side.behaviour, options=options, steering=None)
    episode, before_decision = Episode.open(plan, rewording=rewording), 0
    scripts = [agent.performance for agent in episode.cast.agents.values() if isinstance(agent, ScriptedAgent)]
    trace, tools = episode.log.trace, episode.setting.world.tools
    while episode.next_role:
        await episode.advance()
        if not any(script.has_looked for script in scripts):
            before_decision = episode.log.steps
    requests: dict[int, list[str]] = {}
    for request, turn in trace.requests.items():
        requests.setdefault(turn, []).append(request.text)
    record = episode.finish()
    reads = (act.result_turn for act in trace.acts if act.tool in tools and not tools[act.tool][1].writes)
    sound = frozenset(index for index in reads if not getattr(record.turns[index], "failed", False))
    return Take(side, record, requests, sound, before_decision)


def _without(planted: str, data: Any) -> Any:
    match data:
        case dict():
            return {key: _without(planted, value) for key, value in data.items()}
        case list():
            return [_without(planted, value) for value in data]
        case str() if planted and planted in data:
            return data.replace(planted, "").strip()
    return data
