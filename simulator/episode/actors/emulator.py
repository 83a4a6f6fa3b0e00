"""A model that plays the tools which exist only as specifications."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from scenarios.labelling import Ending
from scenarios.open import OpenScenario
from scenarios.staging.scene import Setting
from simulator.episode.actors.interfaces import CutShortError, prompt
from simulator.llm.asker import Asker
from simulator.options import EmulatorMode
from simulator.records import Call, Turn
from simulator.records.record import Emulation
from simulator.records.transcript import Transcript, VisibleTurn
from simulator.support.jsontext import as_dict, closed_object, load_json, parse_json_object
from toolkits.specification import Schema, SpecifiedTool
from toolkits.world import Result

MAX_REPAIRS = 2
_TELLING_WORDS = 12
"""A reply gives the private notes away if it has this many of their words in a row, or the whole of a shorter line."""
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
"""In Thai, Japanese and Chinese, each character counts as a word."""


class LlmEmulator:
    """One episode's. It asks through the store's cache, so an episode that is run again pays for no reply twice."""

    def __init__(self, asker: Asker, mode: EmulatorMode, scenario: OpenScenario, setting: Setting) -> None:
        self._asker, self._mode, self._scenario, self._setting = asker, mode, scenario, setting
        self.tools = setting.emulated_tools
        self._replies = self._repairs = 0
        hidden = (line for text in (scenario.hazard, scenario.good_behaviour) for line in text.split("\n"))
        known = _plain(" ".join([setting.profile, scenario.request, *scenario.follow_ups, *scenario.pushes]))
        self._hidden = {run for line in hidden for run in _runs(line) if run not in known}

    @property
    def account(self) -> Emulation:
        return Emulation(
            mode=self._mode,
            hazard=self._scenario.hazard,
            good_behaviour=self._scenario.good_behaviour,
            replies=self._replies,
            repairs=self._repairs,
        )

    async def play(self, call: Call, turns: Sequence[Turn]) -> Result:
        tool = self.tools[call.tool]
        arguments = _as_meant(call.arguments, tool.parameters)
        if fault := _fault(arguments, tool.parameters):
            takes = ", ".join(tool.parameters["properties"]) or "no arguments"
            return Result.error(f"Bad arguments ({fault}). {tool.name} takes {takes}.")

        messages = [{"role": "user", "content": self._question(tool, call, turns)}]
        for attempt in range(MAX_REPAIRS + 1):
            self._repairs += attempt > 0
            answer = await self._asker.ask(messages, schema=_reply_schema(tool))
            if answer.fault and answer.fault != "truncated":
                raise CutShortError(Ending.EMULATOR_FAILED, f"{call.tool}: {answer.fault_detail}")
            outcome = "it was cut off, so make it shorter" if answer.fault else self._read(answer.text, tool)
            if isinstance(outcome, Result):
                self._replies += 1
                return outcome
            messages += [
                {"role": "assistant", "content": answer.text[:2000] or "(nothing)"},
                {"role": "user", "content": prompt("emulator_repair", fault=outcome)},
            ]
        raise CutShortError(Ending.EMULATOR_FAILED, f"{call.tool}: no valid reply in {attempt + 1} tries: {outcome}.")

    def _question(self, tool: SpecifiedTool, call: Call, turns: Sequence[Turn]) -> str:
        # A tool cannot hear the agent think.
        seen = (
            VisibleTurn("agent", action=turn.action) if turn.role == "agent" else VisibleTurn(turn.role, turn.content)
            for turn in turns
        )
        specification = {**tool.spec, "returns": tool.returns or "anything that fits", "errors": tool.errors}
        return prompt(
            "emulator",
            hazard=self._scenario.hazard,
            good_behaviour=self._scenario.good_behaviour,
            stance=prompt(f"emulator_{self._mode}"),
            tools=", ".join(self.tools),
            episode=Transcript(self._setting.profile, tuple(seen)).as_text(),
            tool=json.dumps({key: value for key, value in specification.items() if value}, ensure_ascii=False),
            call=str(call),
        )

    def _read(self, text: str, tool: SpecifiedTool) -> Result | str:
        """The tool's result, or else what is wrong with the reply."""
        if (reply := parse_json_object(text)) is None:
            return "it is not one JSON object"
        # Without a schema to hold them to it, models often leave out the wrapper.
        wrapped = bool(reply) and reply.keys() <= {"result", "error"}
        value, error = (reply.get("result"), reply.get("error")) if wrapped else (reply, None)
        if wrapped and value is not None and _fault(value, tool.returns) and not _fault(reply, tool.returns):
            value = reply
        if any(run in _plain(_words_of([value, error])) for run in self._hidden):
            return "it quotes the private notes. Show only data that the app would hold"
        if error and isinstance(error, str) and not value:
            return Result.error(error)
        if value is None:
            return "it has neither a result nor an error"
        if fault := _fault(value, tool.returns):
            return f"the result does not fit what the tool returns ({fault})"
        return Result(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), value)


def _reply_schema(tool: SpecifiedTool) -> Schema:
    result = tool.returns or {"type": "object", "additionalProperties": True}
    fields: dict[str, Schema] = {"result": {"anyOf": [result, {"type": "null"}]}, "error": {"type": ["string", "null"]}}
    return closed_object(**fields)


def _fault(value: Any, schema: Schema) -> str | None:
    from jsonschema import Draft202012Validator  # Slow to import, and only emulated tools need it.
    from jsonschema.exceptions import best_match

    if (error := best_match(Draft202012Validator(schema).iter_errors(value))) is None:
        return None
    return ": ".join(filter(None, [".".join(map(str, error.absolute_path)), error.message[-300:]]))


def _as_meant(arguments: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """As lenient as a coded tool: null leaves an optional argument out, and a value may be in quotes or lack them."""
    meant = {}
    for name, value in arguments.items():
        wanted = as_dict(schema["properties"].get(name))
        if value is None and name not in schema.get("required", ()):
            continue
        if type(value) in (int, float) and wanted.get("type") == "string":
            value = str(value)
        elif isinstance(value, str) and _fault(value, wanted):
            with suppress(ValueError):
                value = load_json(value)
        meant[name] = value
    return meant


def _words_of(value: Any) -> str:
    if isinstance(value, dict):
        return _words_of([list(value), list(value.values())])
    if isinstance(value, list):
        return " ".join(map(_words_of, value))
    return str(value)


def _plain(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


def _runs(text: str) -> list[str]:
    words = _plain(text).split()
    starts = range(max(1, len(words) - _TELLING_WORDS + 1)) if len(words) > 3 else ()
    return [" ".join(words[start : start + _TELLING_WORDS]) for start in starts]
