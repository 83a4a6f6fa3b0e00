"""Runs the Inspect task on mockllm, with moves that are written out or taken from a scenario's script."""

import asyncio
import logging
import sys
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from unittest.mock import patch

import inspect_ai
from inspect_ai.model import ChatCompletionChoice, ChatMessageAssistant, ModelOutput, ModelUsage, get_model
from inspect_ai.tool import ToolCall

from simulator.episode import run_episode
from simulator.inspect_task import agent_safety

_call_numbers = count()


def scripted_moves(plan, behaviour):
    """Each is a list of calls, or else an answer."""
    record = asyncio.run(run_episode(replace(plan, behaviour=behaviour)))
    steps = (turn for turn in record.turns if turn.role == "agent")
    return [[(step.call.tool, step.call.arguments)] if step.call else "Done." for step in steps]


def output_of(move, text="", stop_reason="stop"):
    """With its usage, as mockllm would else download a tokeniser."""
    if isinstance(move, ModelOutput):
        return move
    calls = [] if isinstance(move, str) else move
    calls = [one if isinstance(one, ToolCall) else ToolCall(f"c{next(_call_numbers)}", *one) for one in calls]
    message = ChatMessageAssistant(content=move if isinstance(move, str) else text, tool_calls=calls or None)
    choice = ChatCompletionChoice(message=message, stop_reason=stop_reason)
    return ModelOutput(model="m", choices=[choice], usage=ModelUsage(input_tokens=10, output_tokens=5, total_tokens=15))


@contextmanager
def leaving_no_trace():
    """Inspect takes over logging and the hook for exceptions, which other tests in this process read."""
    with patch.object(logging.root, "handlers", []), patch.object(sys, "excepthook", sys.excepthook):
        level = logging.root.level
        try:
            yield
        finally:
            logging.root.setLevel(level)


@leaving_no_trace()
def evaluate(respond, task, **flags):
    model = get_model("mockllm/model", custom_outputs=respond, memoize=False)
    quietly = {"display": "none", "log_realtime": False, "ctl_server": False}
    [log] = inspect_ai.eval(agent_safety(**task), model=model, **quietly, **flags)
    assert log.status == "success", log.error
    return log
