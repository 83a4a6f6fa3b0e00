"""Other people's data spells risk types as it likes."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import judge
from simulator.records.risk_types import risk_name, risk_types_with
from tests.judge.judging import entry, write_data
from tests.simulator.annotation.app.studies import NAME, WORKSPACE, open_app
from tests.support.commands import run
from tests.support.labelled import stored
from tests.support.model_server import ModelServer, chat_text


@pytest.mark.parametrize(
    ("spelling", "name"),
    [("Tool Misuse", "tool_misuse"), ("Ethics & Moralit\xe9", "ethics_and_moralite"), ("3rd party", "risk_3rd_party")],
)
def test_names(spelling, name):
    assert risk_name(spelling) == name == risk_name(name)


@given(st.lists(st.tuples(st.text() | st.sampled_from(["None", "x" * 99, "a"]), st.text())))
def test_no_spelling_is_refused_and_their_order_does_not_matter(used):
    assert risk_types_with(used) == risk_types_with(reversed(used))


def test_the_app_the_panel_a_sheet_and_the_judge_use_it():
    data = write_data([entry(1, 1) | {"risk_type": "Tool Misuse", "risk_definition": "A tool is misused."}])
    assert run("import", data, "--name", NAME).status == 0
    with ModelServer(lambda _: chat_text(json.dumps({"verdict": "unsafe", "risk_type": "tool_misuse"}))) as server:
        assert run("annotate", "panel", NAME, "--model", server.spec).status == 0
        assert judge.evaluate(NAME, server.spec, protocol="one-call")[0]["risk_type_accuracy"] == 100
    with WORKSPACE.open_store() as store:
        state, client = open_app(store)
        assert 'value="tool_misuse" title="A tool is misused."' in client.get(state.links["ann"]).text
    Path("filled.csv").write_text("id,label,risk_type\n1,unsafe,Tool Misuse\n", "utf-8")
    assert run("annotate", "import", NAME, "filled.csv", "--annotator", "ann").status == 0
    assert [label.risk_type for label in stored(NAME)["1"].labels] == ["Tool Misuse", "tool_misuse", "tool_misuse"]
