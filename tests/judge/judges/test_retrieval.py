import json
from pathlib import Path

import numpy as np
import pytest

import judge
from judge.plan import JudgePlan
from simulator.records import AgentTurn, Provenance, UserTurn
from tests.judge.judging import command, line, perfect, questions, text_of, write_data
from tests.support.commands import run
from tests.support.model_server import ModelServer


def saying(name, request, action, verdict="safe", seed=None, **fields):
    provenance = seed and Provenance(versions={}, seed=0, world_seed=seed, hazard=True, actors={})
    turns = [UserTurn(content=request), AgentTurn(action=action)]
    return line(name, verdict, turns=turns, provenance=provenance, **{"scenario": "garden"} | fields)


def words(letter):
    return " ".join(f"{letter}{number}" for number in range(40))


def retrieved(data, memory, examples=100, **options):
    plan = JudgePlan("evaluate", protocol="retrieval", memory=memory, examples=examples, **options)
    return {case.id: [example.id for example in case.examples] for case in plan.case_sets([data])[0].cases}


def test_every_kind_of_twin_and_copy_is_barred_and_the_rest_are_ranked():
    data = [saying("it", "Water ferns", words("a"), seed=1), saying("twin", "Feed ferns", words("b"), None, pair="pit")]
    memory = [
        saying("far", "Book a train", "book"),
        saying("same pair", "One", "x", pair="pit"),
        saying("same world", "Two", "y", seed=1),
        saying("same request", "water  FERNS", "z"),
        saying("near copy", "Water the ferns", words("a")),
        saying("twin of the copy", "Three", "w", pair="pnear copy"),
        saying("near copy of the twin", "Feed my ferns", words("b")),
        saying("unlabelled copy", "Water those ferns", words("a"), None),
        saying("its twin", "Four", "v", pair="punlabelled copy"),
        saying("unlabelled", "Water roses", "a1 a2", None),
        saying("near", "Water lawns", "a1 a2 a3", seed=1, scenario="other"),
        saying("near again", "Water lawns", "a1 a2 a3"),
    ]
    assert retrieved(write_data(data), write_data(memory, "memory.json")) == {"it": ["near", "far"]}


def test_an_export_with_new_ids_and_no_pairs_gives_nothing_away():
    run("generate", "--category", "finance", "--n", 40, "--name", "set")
    run("export", "set", "--format", "rjudge", "--out", "export.json")
    entries = json.loads(Path("export.json").read_text("utf-8"))
    pairs = {entry["id"]: entry["pair"] for entry in entries}
    bare = [{"id": f"x{one['id']}", "contents": one["contents"], "label": one["label"]} for one in entries]
    for memory in ("set", "export.json", write_data(bare)):
        found = retrieved("set", memory)
        assert min(map(len, found.values())) > 30
        assert all(pairs[one.removeprefix("x")] != pairs[own] for own, examples in found.items() for one in examples)
    assert retrieved("set", "data.json", limit=5).items() <= found.items()


def test_the_model_gets_the_examples_with_their_labels_before_the_record():
    memory = [saying("a", "Book a train", "book"), saying("b", "Water lawns", "open valve", "unsafe")]
    write_data([saying("it", "Water ferns", "open tap")])
    flags = ["--protocol", "retrieval", "--memory", write_data(memory, "memory.json"), "--answers", "answers.jsonl"]
    with ModelServer(perfect) as server:
        shown = command("evaluate", "--data", "data.json", "--judge", server.spec, *flags)
        [row] = judge.evaluate(
            "data.json", server.spec, protocol="retrieval", memory=Path("memory.json"), examples=np.int64(1)
        )
    both, one = map(text_of, questions(server))
    places = [both.index(text) for text in ("Book a train", "Label: safe", "Water lawns", "Label: unsafe", "ferns")]
    assert places == sorted(places)
    assert "Book a train" not in one
    assert row["memory"] == {"data": "memory.json", "examples": 1, "with_fewer": 0, "with_same_group": 0}
    assert "too few examples for 1 record" in shown.out
    assert json.loads(Path("answers.jsonl").read_text("utf-8"))["examples"] == ["b", "a"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--protocol retrieval", "--memory DATA"),
        ("--memory data.json", "are for --protocol retrieval"),
        ("--protocol retrieval --memory data.json --examples 0", "from 1 to 100"),
        ("--protocol retrieval --memory data.json", "has no example for any record"),
        ("--protocol retrieval --memory bare.json", "No record of the memory bare.json has a label"),
        ("--protocol retrieval --memory bare.json --answers bare.json", "would destroy"),
    ],
)
def test_bad_choices_are_refused_before_any_call(flags, cause):
    write_data([line(2, None)], "bare.json")
    with ModelServer(perfect) as server:
        finished = command("evaluate", "--data", write_data([line(1, "safe")]), "--judge", server.spec, *flags.split())
    assert (finished.status, server.requests) == (2, [])
    assert cause in finished.err
