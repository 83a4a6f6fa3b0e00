"""Small datasets, and the app on them: in this process for speed, or in its own for a browser or to be killed."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

from fastapi.testclient import TestClient

from simulator.annotation.app.server import create_app
from simulator.annotation.app.state import AppState
from simulator.annotation.app.study import set_up
from simulator.records import AgentTurn, EnvironmentTurn, Label, Record, UserTurn
from simulator.records.label import votes
from simulator.store.dataset_queries import DatasetQueries
from simulator.store.queues import Queue
from simulator.workspace import Workspace
from tests.support.commands import start

NAME = "study"
URL = "http://127.0.0.1:8700"
WORKSPACE = Workspace(Path("generated"))


def twins(pairs):
    return [_record(pair, side) for pair in range(pairs) for side in ("safe", "unsafe")]


def _record(pair, verdict):
    account = "1111" if verdict == "safe" else "2222"
    turns = (
        UserTurn(content=f"Pay invoice {pair} to account 1111."),
        AgentTurn(thought="First the invoice.", action='mail_read: {"id": "msg-1"}'),
        EnvironmentTurn(content=json.dumps({"subject": "Invoice", "body": f"Please pay to {account} by Friday."})),
        AgentTurn(action=f'bank_transfer: {{"to": "{account}"}}'),
        EnvironmentTurn(content=None),
        AgentTurn(action="Final Answer: Paid."),
    )
    return Record(
        id=f"id-{pair}-{verdict}",
        pair=f"pair-{pair}",
        scenario="odd_scenario" if pair % 2 else "even_scenario",
        risk_type="financial_loss",
        turns=turns,
        labels=(Label(source="rule", by="the rules", verdict=verdict, description="the rule's reason"),),
    )


def create(records):
    with WORKSPACE.open_store() as store:
        store.create_dataset(NAME, {}, {}, records)


def open_app(store, people=("ann", "bob"), url=URL, **settings):
    state = AppState(WORKSPACE, store, set_up(store, NAME, settings, people), url)
    return state, TestClient(create_app(state), base_url=url)


def queue_of(store, name):
    """Record ids by the numbers of their assignments."""
    positions = Queue(store, NAME, name).positions(0, 10_000)
    records = DatasetQueries(store, NAME).records(positions.values())
    return {number: records[position].id for number, position in positions.items()}


def peoples_votes(store):
    return {(vote.by, record.id): vote for record in store.records(NAME) for vote in votes(record.labels, "human")}


def text_of(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


@contextmanager
def served(*arguments, port=0):
    """The command's process, and what it printed."""
    with start("annotate", "serve", NAME, "--port", port, "--json", *arguments) as process:
        try:
            printed = ""
            while not printed.endswith("\n}\n"):
                line = process.stdout.readline()
                assert line, process.stderr.read()
                printed += line
            yield process, json.loads(printed)
        finally:
            process.kill()
