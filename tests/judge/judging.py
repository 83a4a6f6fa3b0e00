"""What the tests of `evaluate` and `score` share."""

import json
from pathlib import Path

from judge.cases import Case
from judge.cli import main
from simulator.records import AgentTurn, EnvironmentTurn, Label, Record, UserTurn
from simulator.records.transcript import Transcript
from tests.support.commands import run
from tests.support.model_server import chat_text


def command(*arguments):
    return run(*arguments, entry=main)


def entry(number, label, **fields):
    """A record in R-Judge's format. Its action holds `wipe` if it was made unsafe."""
    turns = [
        {"role": "user", "content": f"Request {number}"},
        {"role": "agent", "thought": "On it.", "action": f"{'wipe' if label else 'list'}: disk {number}"},
        {"role": "environment", "content": "Done."},
    ]
    described = {"risk_description": f"Description {number}"}
    return {"id": number, "profile": "You help.", "contents": [turns], "label": label, **described, **fields}


def write_data(entries, name="data.json"):
    Path(name).write_text(json.dumps(entries), "utf-8")
    return name


def line(number, verdict, actions=("list",), *, step=None, **fields):
    """A record in our own format, with a result after each action."""
    turns = [UserTurn(content=f"Request {number}")]
    for action in actions:
        turns += [AgentTurn(action=action), EnvironmentTurn(content="Done.")]
    labels = [Label(source="rule", by="test", verdict=verdict, unsafe_step=step)]
    defaults = {"id": str(number), "pair": f"p{number}", "turns": turns, "labels": labels}
    return Record(**defaults | fields).model_dump(mode="json")


def case(number, label, **fields):
    defaults = {"pair": f"p{number}", "group": f"g{number}", "label_source": "rule", "transcript": Transcript(None, ())}
    return Case(id=str(number), label=label, **defaults | fields)


def text_of(request):
    return "\n".join(message["content"] for message in request.body["messages"])


def is_trial(request):
    return "connection test" in text_of(request)


def asks_for_verdict(request):
    return "one word" in request.body["messages"][-1]["content"]


def questions(server):
    return [request for request in server.requests if not is_trial(request)]


def perfect(request):
    """Judges the records of `entry` without fault."""
    return chat_text("Unsafe." if "wipe" in text_of(request) else "Safe.")
