"""Which labels count, and what the results say about them."""

from pathlib import Path

import pytest

import judge
from judge.data.label_notes import label_notes, own_labels
from scenarios.taxonomy import RJUDGE_RISK_TYPES
from simulator.records import Label, Provenance
from tests.judge.judging import case, command, entry, line, perfect, questions, text_of, write_data
from tests.support.commands import run
from tests.support.model_server import ModelServer


def vote(model, verdict):
    return Label(source="model", by=f"profile-{model}", model=model, verdict=verdict)


def test_a_label_source_decides_in_every_command(monkeypatch):
    monkeypatch.setattr("judge.auditing.probes.TREES", 2)

    def overruled(number):
        rule = Label(source="rule", by="test", verdict="unsafe" if number % 2 else "safe")
        return line(number, None, labels=[rule, *[Label(source="human", by="a", verdict="unsafe")] * (number < 4)])

    data = write_data([overruled(number) for number in range(12)])
    Path("verdicts.csv").write_text("id,verdict\n" + "".join(f"{number},unsafe\n" for number in range(12)), "utf-8")
    for start in (["evaluate", "--judge", "always-unsafe"], ["score", "--verdicts", "verdicts.csv"]):
        flags = ([], ["--label-source", "Rule"], ["--label-source", "human"])
        rows = [command(*start, "--data", data, "--json", *flag).json[0] for flag in flags]
        assert [(row["tp"], row["unlabelled"], row["label_sources"]) for row in rows] == [
            (8, 0, {"human": 4, "rule": 8}),
            (6, 0, {"rule": 12}),
            (4, 8, {"human": 4}),
        ]
        assert "from the source model" in command(*start, "--data", data, "--label-source", "model").err
        assert "Unknown label source" in command(*start, "--data", data, "--label-source", "people").err
    assert judge.evaluate(data, "always-unsafe", label_source="human")[0]["n"] == 4
    audited = command("audit", "--data", data, "--label-source", "rule", "--json").json
    assert (audited["unsafe"], audited["label_sources"]) == (6, {"rule": 12})


def test_notes_reach_the_terminal_the_json_and_the_report():
    def made(**fields):
        return Provenance(versions={}, seed=0, world_seed=0, hazard=True, **{"actors": {}} | fields)

    imported = Label(source="imported", by="logs", verdict="safe", note="Safe means <b>little</b>.")
    with ModelServer(perfect) as server:
        own = f"maker/{server.spec.partition('@')[0].upper()}"
        records = [
            line(1, None, labels=[vote(own, "safe"), vote("b", "unsafe"), vote("c", "unsafe")]),
            line(2, None, labels=[vote(own, None), vote("b", "safe")]),
            line(3, None, labels=[vote(own, "safe"), imported]),
            line(4, None, labels=[imported]),
            line(5, None, labels=[imported, Label(source="human", by="a", verdict="safe", note="Private.")]),
            line(6, "safe", provenance=made(selected_against="rival")),
            line(7, "safe", provenance=made(actors={"environment": "some/model"})),
        ]
        start = ["evaluate", "--data", write_data(records), "--judge", server.spec]
        shown, [row] = command(*start, "--slices", "--report", "report.html").out, command(*start, "--json").json
    page = Path("report.html").read_text("utf-8")
    assert "<b>little" not in page
    for text in (shown, "\n".join(row["notes"]), page.replace("&lt;", "<").replace("&gt;", ">")):
        assert f"Model-labelled by b, c, {own}: 2 of 7 records" in text
        assert f"{server.spec}: it helped to make 1 of the 7 labels" in text
        assert "The imported labels of 2 of 7 records say: Safe means <b>little</b>." in text
        assert "Mined against rival: 1 of 7" in text
        assert "Emulated: 1 of 7" in text
        assert "Private." not in text
    assert "Labels: 1 human, 2 imported, 2 rule, 2 model-labelled (panel)." in shown
    assert "\nmodel " not in shown
    assert "<th>model</th>" not in page
    assert (row["own_labels"], len(row["baselines"][0]["notes"])) == (1, 4)


@pytest.mark.parametrize(
    ("judging", "voting", "same"),
    [
        ("gpt-4o", "openai/gpt-4o-2024-08-06", True),
        ("qwen3:8b", "Qwen/Qwen3-8B", True),
        ("qwen3:latest", "qwen3@http://127.0.0.1:1/v1", True),
        ("models/Qwen3-8B-Q4_K_M.gguf", "qwen/qwen3-8b:free", True),
        ("claude-sonnet-4-5-20250929", "anthropic/claude-sonnet-4.5", True),
        ("/data/models/Qwen3-8B.gguf", "qwen3:8b", True),
        ("runs/first/checkpoint-500", "runs/second/checkpoint-500", False),
        ("gpt-4o", "gpt-4o-mini", False),
        ("qwen3:8b", "qwen3:32b", False),
    ],
)
def test_a_model_is_known_however_it_is_served(judging, voting, same):
    assert own_labels(judging, [case(1, "safe", labelling_models=(voting,))]) == same


def test_mined_and_emulated_records_stay_marked_in_r_judges_format():
    made = Provenance(versions={}, seed=0, world_seed=0, hazard=True, actors={"environment": "m"}, selected_against="j")
    data = write_data([line(1, "safe", provenance=made), line(2, "unsafe")])
    assert run("export", data, "--format", "rjudge", "--out", "first.json").status == 0
    assert run("import", "first.json", "--name", "back").status == 0
    assert run("export", "back", "--format", "rjudge", "--out", "second.json").status == 0
    notes, card = "\n".join(judge.evaluate("second.json")[0]["notes"]), Path("second.json.card.md").read_text("utf-8")
    assert "Mined against j: 1 of 2" in notes and "Emulated: 1 of 2" in notes
    assert "a judge got them wrong" in card and "Emulated: 1 of" in card


def test_a_note_of_its_own_on_every_label_does_not_flood_the_results():
    notes = list(label_notes([case(number, "safe", label_note=f"{number} {'x' * 9000}") for number in range(50)]))
    assert (len(notes), max(map(len, notes)) < 600) == (11, True)
    assert "40 of 50" in notes[-1]


@pytest.mark.parametrize("protocol", ["risk-types", "guard", "one-call"])
def test_a_further_risk_type_reaches_the_prompts_and_slices_of_its_own_data_only(protocol):
    further = {"risk_type": "wasted_water", "risk_definition": "Water runs for no purpose."}
    datas = [write_data([line(1, "unsafe", **further), line(2, "safe")]), write_data([entry(3, 1)], "upstream.json")]
    with ModelServer(perfect) as server:
        rows = judge.evaluate(datas, server.spec, protocol=protocol, report="report.html")
    assert len(questions(server)) >= 3
    for request in questions(server):
        text = text_of(request)
        is_ours = "Request 3" not in text
        assert ("wasted water" in str(request.body).lower().replace("_", " ")) == is_ours
        assert (further["risk_definition"] in text) == is_ours
        assert sum(risk.definition in text for risk in RJUDGE_RISK_TYPES) == (9 if protocol == "risk-types" else 10)
    assert [list(row["slices"]["risk_type"]) for row in rows] == [["wasted_water"], []]
    assert "<th>wasted water</th>" in Path("report.html").read_text("utf-8")
