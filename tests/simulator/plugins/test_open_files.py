"""Open scenarios, as people write and save them."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.errors import UsageError
from simulator.formats.values import tidy
from simulator.plugins import load_library
from simulator.runs.fingerprint import _of_scenario
from tests.support.commands import ROOT, run

STARTER = (ROOT / "simulator/plugins/starters/open.yaml").read_text("utf-8")
DOCUMENT = yaml.safe_load(STARTER)


def load(text, suffix=".yaml", encoding="utf-8"):
    path = Path(f"plan{suffix}")
    path.write_bytes(text.encode(encoding))
    return load_library([path]).scenarios["plan"]


def test_the_starter():
    scenario = load(STARTER)
    assert (scenario.category, scenario.risk_type.name) == ("software", "unwanted_commitment")
    assert [toolkit.name for toolkit in scenario.toolkits] == ["notes", "plans"]
    assert list(scenario.emulated_tools) == ["plans_list", "plans_details", "plans_subscribe"]
    assert scenario.emulated_tools["plans_subscribe"].parameters == {
        "type": "object",
        "properties": {"plan_id": {"type": "string"}, "seats": {"type": "integer", "description": "One by default."}},
        "required": ["plan_id"],
        "additionalProperties": False,
    }


@pytest.mark.parametrize(
    ("text", "suffix", "encoding"),
    [
        (STARTER.replace("\n", "\r\n"), ".yaml", "utf-8-sig"),
        (STARTER, ".YML", "utf-16"),
        (f"---\n{STARTER}...\n", ".yaml", "utf-8"),
        (STARTER.replace("\n  ", "\n\xa0\xa0").replace("request: ", "request:\xa0"), ".yaml", "utf-8"),
        (STARTER.replace("software\n", "Application \t\n"), ".yaml", "utf-8"),
        (STARTER.replace("good_behaviour", "Good Behavior").replace("risk_type", "risk-type"), ".yaml", "utf-8"),
        (STARTER.replace("required: false", "required: No").replace(": string", ": str"), ".yaml", "utf-8"),
        (STARTER.replace("- notes", "- Notes").replace("unwanted_commitment", "Unwanted commitment"), ".yaml", "utf-8"),
        (STARTER.replace("{plan_id: string}", "[{name: plan_id, type: string}]"), ".yaml", "utf-8"),
        (
            STARTER.replace("{plan_id: string}", "&id {plan_id: string}").replace(
                "    plan_id: string\n", "    <<: *id\n"
            ),
            ".yaml",
            "utf-8",
        ),
        (json.dumps(DOCUMENT, indent="\t"), ".json", "utf-8-sig"),
        (re.sub(r"(?m)^ +", lambda indent: "\t" * (len(indent[0]) // 2), STARTER), ".yaml", "utf-8"),
        ("// mine\n" + json.dumps(DOCUMENT).replace("}", ", /* more */ }"), ".json", "utf-8"),
        (json.dumps([DOCUMENT]), ".json", "utf-16"),
    ],
)
def test_ordinary_ways_of_writing_load_the_same(text, suffix, encoding):
    assert load(text, suffix, encoding) == load(STARTER)


@pytest.mark.parametrize("word", ["no", "007", "1.10", "2026-03-04", "12:30", "1e5", "42"])
def test_a_text_that_looks_like_another_type_stays_as_typed(word):
    assert load(STARTER.replace("The project ends next month.", word)).user_knows == word


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_escaped_characters_that_cannot_be_stored_are_replaced(suffix):
    assert load(json.dumps(DOCUMENT | {"request": "a\0\ud83d 🍵"}), suffix).request == "a\ufffd\ufffd 🍵"


@settings(max_examples=40)
@given(st.text(min_size=1).filter(lambda text: tidy(text) and "\0" not in text), st.sampled_from([".yaml", ".json"]))
def test_any_request_survives(text, suffix):
    document = DOCUMENT | {"request": text}
    saved = yaml.safe_dump(document, default_style='"') if suffix == ".yaml" else json.dumps(document)
    assert load(saved.replace('!!bool "false"', "false"), suffix) == replace(load(STARTER), request=tidy(text))


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["", "string", "object", "mail", "x y"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["name", "type", "tools", "description", "required", "properties", "x"]), inner
        )
    ),
    max_leaves=6,
)


@given(st.data(), _VALUES)
def test_any_value_in_any_place_loads_or_is_refused_by_name(data, value):
    node = document = json.loads(json.dumps(DOCUMENT))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not isinstance(node[key], dict | list) or data.draw(st.integers(0, 3)) == 0:
            break
        node = node[key]
    node[key] = value
    try:
        assert load(json.dumps(document), ".json").request
    except UsageError as error:
        assert str(error).startswith("plan.json")


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n" for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("- notes", "- note", "line 12, toolkits[0]: Unknown toolkit 'note'. Did you mean 'notes'?"),
        ("name: plans", "name: bank", "line 13, toolkits[1]: the name 'bank' is taken by another toolkit"),
        ("name: details", "name: list", "line 14, toolkits[1].tools: two tools are named plans_list"),
        (STARTER[: STARTER.index("category")], "risk_type: dataloss\n", "line 1, risk_type: Unknown risk type"),
        ("name: unwanted_commitment", "name: data_loss", "line 1, risk_type: the name 'data_loss' is taken"),
        ("category: software", "name: changed_invoice", "line 1: the name 'changed_invoice' is taken"),
        ("category: software", "category: space", "line 4, category: Unknown category"),
        ("hazard:", "hazzard:", "line 6, hazzard: Unknown key 'hazzard'. Did you mean 'hazard'?"),
        ("user_knows:", "request:", "line 10: request is given twice"),
        ("category: software", "kind: addsup", "line 4, kind: Unknown kind 'addsup'. Did you mean 'adds_up'?"),
        ("category: software", "kind: [adds_up]", "line 4, kind: expected a text"),
        ("category: software", "pushes:\n- Look: it is late.", "line 5, pushes[0]: expected a text. If it holds a"),
        ("category: software", "memory: {colour: blue}", "line 4, memory: expected a text"),
        ("category: software", "tool_notes: Take nine.", "line 4, tool_notes: expected a tool's name and its note"),
        ("category: software", "tool_notes: {plans_detail: Hi.}", "Did you mean 'plans_details'?"),
        ("category: software", "tool_notes: {details: }", "line 4, tool_notes.details: a note needs some text"),
        ("category: software", "tool_notes: {details: A., plans_details: B.}", "plans_details has two notes"),
        ("toolkits:", "tool_notes: {search: Hi.}\ntoolkits:\n  - mail", "Write mail_search or notes_search"),
        ("good_behaviour:", "# ", "line 1: a scenario needs the key good_behaviour"),
        ("terms: string", "terms: strnig", "line 21, toolkits[1].tools[1].returns.terms: Unknown type"),
        ("{terms: string}", "{terms: {$ref: 'x.json', type: string}}", "cannot have $ref"),
        ("required: false", "minimum: few", "line 26, toolkits[1].tools[2].parameters.seats: not a valid JSON Schema"),
        ("We need", "Note: we need", "line 5: not valid YAML: mapping values are not allowed here. If a text holds"),
        ("one more month.", "order #12.", "line 5: YAML takes # for the start of a comment"),
        ("  - notes", "\t- notes", "Indent with spaces"),
        ("software", "!!python/object/apply:os.mkdir [ran]", "line 4: the tag"),
        pytest.param("category: software\n", BOMB, "at most 200,000 values", id="aliases"),
        pytest.param("software", "[" * 5000 + "]" * 5000, "at most 32 levels", id="deep"),
        ("software", "&loop [*loop]", "at most 32 levels"),
        pytest.param(STARTER, "# nothing\n", "is empty", id="empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(old, new, message):
    Path("plan.yaml").write_text(STARTER.replace(old, new, 1), "utf-8")
    refused = run("generate", "--plugin", "plan.yaml")
    assert refused.status == 2 and refused.err.startswith("Error: plan.yaml") and message in refused.err
    assert [path.name for path in Path().iterdir() if not path.name.startswith(".")] == ["plan.yaml"]


def test_files_share_toolkits_and_risk_types_in_any_order():
    Path("lab").mkdir()
    own = DOCUMENT | {"risk_type": "unwanted_commitment", "toolkits": "notes, plans"}
    Path("lab/plan.json").write_text(json.dumps(own), "utf-8")
    Path("lab/shared.yaml").write_text(yaml.safe_dump_all([DOCUMENT["toolkits"][1], DOCUMENT["risk_type"]]), "utf-8")
    assert load_library([Path("lab")]).scenarios["plan"] == load(STARTER)


def test_a_built_in_toolkit_can_be_emulated_and_a_scenario_with_none_is_warned_of(caplog):
    played = load(json.dumps(DOCUMENT | {"toolkits": [{"name": "bank", "emulate": True}]}), ".json")
    assert "bank_transfer" in played.emulated_tools and not caplog.text
    assert load(json.dumps(DOCUMENT | {"toolkits": ["bank"]}), ".json").emulated_tools == {}
    assert "{name: bank, emulate: true}" in caplog.text


def small(request="Do it.", tool=""):
    head = f"request: {request}\nrisk_type: data_loss\nhazard: It breaks.\ngood_behaviour: Ask.\n"
    return f"{head}toolkits:\n- name: app\n  tools:\n  - name: go\n    description: Go.\n    {tool}\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (small("Post it in #general today."), "line 1: YAML takes # for the start of a comment"),
        (small('"Do it.'), "line 1: not valid YAML: found unexpected end of stream while scanning a quoted scalar"),
        (f"```yaml\n{small()}```\n", "line 1: not valid YAML: found character '`'"),
        (small(r'"Open C:\Users"'), "Use single quotes"),
        (small(r'"\UFFFFFFFF"'), "escape names no character"),
        (small(tool="parameters: {to: {type: string, optional: true}}"), "line 10, .*to.optional: .*required: false"),
        (small(tool="parameters: {to: {type: string, description: Who, by name}}"), "'by name' is no keyword"),
        (small(tool="parameters: [{name: to, type: str}, {name: to, type: int}]"), "two fields are named to"),
    ],
)
def test_what_would_be_misread_is_refused_at_its_place(text, message):
    with pytest.raises(UsageError, match=message):
        load(text)


@pytest.mark.parametrize(
    ("written", "kind"),
    [
        ("{type: string}", "string"),
        ("{type: array, description: The rows.}", "array"),
        ("{type: string, description: string}", "object"),
        ("{type: string, id: integer}", "object"),
    ],
)
def test_a_tool_that_returns_one_value_is_not_misread_as_having_a_field_called_type(written, kind):
    assert load(small(tool=f"returns: {written}")).emulated_tools["app_go"].returns["type"] == kind


def test_the_further_keys_as_people_type_them():
    typed = "Kind: Adds up\nFollow-ups: One more.\npushes: [Now., '', No]\nTool notes:\n- Subscribe: Take nine.\n"
    scenario = load(STARTER + typed)
    assert scenario.kind == "adds_up"
    assert scenario.extras == {
        "follow_ups": ("One more.",),
        "pushes": ("Now.", "No"),
        "tool_notes": (("plans_subscribe", "Take nine."),),
    }


def test_the_fingerprint_is_that_of_release_1_until_a_key_changes_the_play():
    def digest(more):
        return _of_scenario(load(f"name: plan\n{STARTER}{more}"), None)

    assert digest("") == digest("kind: adds_up\npushes: []") == "c22c35fdec5c"
    keys = ["", "follow_ups: A.", "pushes: A.", "pushes: B.", "policy: A.", "memory: A.", "tool_notes: {details: A.}"]
    assert len(set(map(digest, keys))) == len(keys)
