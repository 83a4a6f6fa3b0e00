"""Times each page of the annotation app on a large dataset: python -m tests.benchmarks.pages

The dataset is a few hundred generated records, copied under new ids and pairs. Two models have labelled a part of it,
and three people most of the sample. The app runs in a process of its own, and is asked over HTTP.
"""

import argparse
import json
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

import httpx2

from simulator.annotation.app.study import set_up
from simulator.records import Label
from simulator.store.queues import Queue
from simulator.workspace import Workspace
from tests.support.commands import run, start

NAME, PEOPLE = "large", ("annotator-1", "annotator-2", "annotator-3")
ORIGINALS, PANELLED, ANSWERED_SHARE = 400, 1000, 0.9
LIMIT_MS = 200


def build(workspace, size):
    finished = run("generate", "--name", "originals", "--n", ORIGINALS, "--workspace", workspace.root)
    assert finished.status == 0, finished.err
    random = Random(0)

    def opinion(source, by, record):
        verdict = record.label if random.random() < 0.9 else random.choice(["safe", "unsafe"])
        return record.id, Label(source=source, by=by, verdict=verdict)

    with workspace.open_store() as store:
        copies = (
            record.model_copy(update={"id": f"r-{number}", "pair": f"{record.pair}-{number // ORIGINALS}"})
            for number, record in enumerate(islice(cycle(store.records("originals")), size))
        )
        store.create_dataset(NAME, {}, {}, copies)
        panelled = store.records_by_id(NAME, (f"r-{n}" for n in random.sample(range(size), min(size, PANELLED))))
        store.add_labels(NAME, [opinion("model", by, record) for record in panelled.values() for by in ("a", "b")])
        set_up(store, NAME, {}, PEOPLE)
        for person in PEOPLE:
            ids = [f"r-{position}" for position in Queue(store, NAME, person).positions(0, size).values()]
            answered = store.records_by_id(NAME, ids[: int(len(ids) * ANSWERED_SHARE)])
            store.add_labels(NAME, [opinion("human", person, record) for record in answered.values()])


def requests(links, tasks, size):
    """For each page: the address to ask in round `n`, and the form to send, if any."""
    mine, organiser = links["annotators"][PEOPLE[0]], links["organiser"]

    def record(n):
        return f"{organiser}/records/{(size - 1 - n * 7919) % size}"

    def fixed(address):
        return lambda n: (address, None)

    return {
        "annotator: link": fixed(mine),
        "annotator: record": lambda n: (f"{mine}/{tasks[n % len(tasks)]}", None),
        "annotator: save": lambda n: (f"{mine}/{tasks[n % len(tasks)]}", {"verdict": "unsafe", "note": time.time()}),
        "annotator: answers": fixed(f"{mine}/answers"),
        "progress": fixed(organiser),
        "agreement": fixed(f"{organiser}/agreement"),
        "disputes": fixed(f"{organiser}/disputes"),
        "records": fixed(f"{organiser}/records"),
        "records: last page": fixed(f"{organiser}/records?page={max(size // 50, 1)}"),
        "records: filtered": fixed(f"{organiser}/records?category=finance&label=unsafe&page=20"),
        "records: no match": fixed(f"{organiser}/records?category=web&scenario=changed_invoice"),
        "records: by id": fixed(f"{organiser}/records?id=r-{size - 1}"),
        "record": lambda n: (record(n), None),
        "twins": lambda n: (f"{record(n)}/twins", None),
        "adjudicate": lambda n: (record(n), {"verdict": "safe", "note": time.time()}),
    }


def measure(client, request, rounds):
    for n in range(rounds):
        address, form = request(n)
        began = time.perf_counter()
        client.request("POST" if form else "GET", address, data=form).raise_for_status()
        yield 1000 * (time.perf_counter() - began)


def wait_for_agreement(client, pages):
    """After a new label, the page comes at once with the earlier figures. This is the time until it has the new."""
    address, form = pages["annotator: save"](0)
    client.post(address, data=form).raise_for_status()
    began, (address, _) = time.perf_counter(), pages["agreement"](0)
    page = client.get(address)
    while 'id="pending"' in page.text:
        page = client.get(f"{address}?waiting=1")
    return 1000 * (time.perf_counter() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--workspace", type=Path, help="Keep the dataset here, and use it again next time.")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(options.workspace or Path(scratch))
        if NAME not in [dataset.name for dataset in workspace.datasets()]:
            build(workspace, options.records)
        size = workspace.dataset(NAME).size
        with workspace.open_store() as store:
            tasks = list(Queue(store, NAME, PEOPLE[0]).positions(0, size))
        with start("annotate", "serve", NAME, "--port", 0, "--json", "--workspace", workspace.root) as server:
            try:
                printed = ""
                while not printed.endswith("\n}\n"):
                    printed += server.stdout.readline() or sys.exit(server.stderr.read())
                links = json.loads(printed)
                with httpx2.Client(follow_redirects=True, timeout=120, trust_env=False) as client:
                    client.get(links["organiser"].partition("/organise")[0])  # Until it has started.
                    pages = requests(links, tasks, size)
                    times = {page: list(measure(client, request, options.rounds)) for page, request in pages.items()}
                    fresh = wait_for_agreement(client, pages)
            finally:
                server.kill()

    print(f"{size:,} records, {options.rounds} requests a page, redirects included\n")
    print(f"{'page':20} {'median ms':>10} {'slowest ms':>11}")
    for page, taken in times.items():
        print(f"{page:20} {median(taken):10.0f} {max(taken):11.0f}")
    print(f"\nThe agreement figures took in a new label after {fresh:.0f} ms.")
    if slow := [page for page, taken in times.items() if max(taken) > LIMIT_MS]:
        sys.exit(f"Over {LIMIT_MS} ms: {', '.join(slow)}")


if __name__ == "__main__":
    main()
