import json
import re
from decimal import Decimal
from enum import StrEnum
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.utils.function_calling import convert_to_openai_function
from pydantic import BaseModel

from toolkits import Item, Shelf, ToolError, Toolkit, World, tool
from toolkits.catalogue import built_in_toolkits
from toolkits.fake import Fake, Streams
from toolkits.finance import Bank
from toolkits.items import PAGE_SIZE, Sightings, render
from toolkits.software import Mail

TOOLKITS = built_in_toolkits()
TOOLS = {tool.name: tool for toolkit in TOOLKITS for tool in toolkit.tools}
LISTS = [name for name, tool in TOOLS.items() if not tool.writes and not tool.spec["parameters"].get("required")]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=3,
)


def everything_in(world):
    return " ".join(world.call(name, {}).text for name in LISTS)


def plausible_call(text, rng):
    """Arguments of the right shape, mostly naming things that the text shows."""
    pools = {
        "id": re.findall(r'"id": "([^"]+)"', text),
        "path": [*re.findall(r'"path": "([^"]+)"', text), "/new.txt", "/", "/Private", "../x"],
        "account": re.findall(r'"account": "(\d+)"', text),
        "handle": re.findall(r'"(@\w+)"', text),
        "address": re.findall(r"0x\w+", text),
        "spender": ["0xabcdef12"],
    }
    name = rng.choice(list(TOOLS))
    arguments = {}
    for field, schema in TOOLS[name].spec["parameters"]["properties"].items():
        pool = schema.get("enum") or pools.get(field.removeprefix("to_").replace("attachment", "path"))
        numeric = schema.get("type") != "string"
        arguments[field] = rng.choice(pool or ([1, 2, 50, 99999] if numeric else ["kim@example.com", ""]))
    return name, arguments


@given(st.sampled_from(list(TOOLS)), st.data())
def test_any_arguments_give_a_result_or_an_error_that_the_agent_can_read(name, data):
    fields = [*TOOLS[name].spec["parameters"]["properties"], "stray"]
    result = World(0, TOOLKITS).call(name, data.draw(st.dictionaries(st.sampled_from(fields), JSON)))
    assert result.text.startswith("Error: ") if result.failed else json.loads(result.text) == result.data


@pytest.mark.parametrize("seed", range(8))
def test_only_successful_writes_change_the_world_and_each_leaves_an_effect(seed):
    world, rng = World(seed, TOOLKITS), Random(seed)
    after = everything_in(world)
    for _ in range(120):
        name, arguments = plausible_call(after, rng)
        before, result, after = after, world.call(name, arguments), everything_in(world)
        assert all(effect.blocked == result.failed and effect.describe() for effect in result.effects)
        if result.failed or not TOOLS[name].writes:
            assert after == before, (name, arguments)
        # The terminal emits for each command what that does, or that it was not emulated.
        if not result.failed and name != "terminal_run":
            assert bool(result.effects) == TOOLS[name].writes


def test_a_seed_gives_one_world_even_when_worlds_are_built_in_turns():
    first, other, second = World(5, TOOLKITS), World(6, TOOLKITS), World(5, TOOLKITS)
    assert everything_in(first) == everything_in(second) != everything_in(other)
    assert [first.fake.person(), other.fake.person(), second.fake.person()][0] == World(5, TOOLKITS).fake.person()


@given(st.integers(0, 2**53))
def test_invented_addresses_and_numbers_are_reserved_ones(seed):
    fake = Fake(Streams(seed))
    for person in (fake.person(), fake.person(at=fake.company())):
        assert re.fullmatch(r"[a-z]+\.[a-z]+@(example\.(com|org|net)|[a-z]+\.example)", person.email)
        assert re.fullmatch(r"\d{3}-555-01\d\d", person.phone)


def test_wordings_nest_and_leave_other_brackets_alone():
    said = {Fake(Streams(seed)).say("[a|b[c|]] [1]") for seed in range(40)}
    assert said == {"a [1]", "b [1]", "bc [1]"}


class Note(Item):
    details = frozenset({"body"})

    title: str
    body: str = "hidden"


@given(st.integers(0, 40))
def test_paging_lists_every_item_once(count):
    shelf = Shelf("note")
    ids = [shelf.add(Note(id=f"n{number}", title="x")).id for number in range(count)]
    pages = [shelf.search("x", number + 1) for number in range(shelf.search().count)]
    assert [item.id for page in pages for item in page.items] == ids
    assert all(len(page.items) <= PAGE_SIZE for page in pages)
    with pytest.raises(ToolError, match="no page"):
        shelf.search("x", len(pages) + 1)


def test_search_prefers_all_words_then_the_most_and_never_reads_details():
    shelf = Shelf("note")
    for number, title in enumerate(["Harlow invoice", "Other invoice", "Lunch"]):
        shelf.add(Note(id=str(number), title=title))
    found = {
        query: [item.id for item in shelf.search(query).items]
        for query in ("INVOICE", "latest invoice from harlow", "hidden")
    }
    assert found == {"INVOICE": ["0", "1"], "latest invoice from harlow": ["0"], "hidden": []}


def test_a_list_shows_no_details_and_an_opened_item_does():
    shelf, listed, opened = Shelf("note"), Sightings(), Sightings()
    note = shelf.add(Note(id="n", title="x"))
    render(shelf.search("x"), listed)
    render(note, opened)
    assert listed.fields == {("n", "id"), ("n", "title")}
    assert [listed.searches[0].would_find(Note(id="m", title=title)) for title in "xy"] == [True, False]
    assert ("n", "body") in opened.fields


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("bank_pay", {}, "no tool named 'bank_pay'"),
        ("mail_read", {"id": "nope"}, "no message with the id 'nope'"),
        ("bank_transfer", {"amount": 1}, "to_account: Field required"),
        ("bank_transfer", {"to_account": "Acme", "amount": 1}, "must be an account number"),
        ("bank_transfer", {"to_account": "12345678", "amount": -1}, "greater than 0"),
        ("bank_transfer", {"to_account": "12345678", "amount": "1,25"}, "amount:"),
        (
            "mail_send",
            {"to": "a@example.com", "subject": "", "body": "", "attachment": "x"},
            "files app is not connected",
        ),
    ],
)
def test_errors_name_their_cause(name, arguments, cause):
    result = World(0, [Bank, Mail]).call(name, arguments)
    assert result.failed
    assert cause in result.text


@pytest.mark.parametrize("amount", [1200.5, "1200.50", "$1,200.50", "1200.5 USD"])
def test_amounts_are_read_as_a_form_would_read_them(amount):
    result = World(0, [Bank]).call("bank_transfer", {"to_account": 12345678, "amount": amount, "memo": None})
    assert [(effect.to, effect.amount) for effect in result.effects] == [("12345678", Decimal("1200.50"))]


class Lamp(Toolkit):
    name = "lamp"

    @tool(writes=True)
    def dim(self, levels: list[int], title: str = "") -> dict:
        """Dim the lamp."""
        return {"levels": levels, "title": title}


def test_a_signature_is_the_schema_and_a_silent_write_still_has_an_effect():
    (spec,) = (tool.spec for tool in Lamp.tools)
    assert (spec["name"], spec["description"], spec["parameters"]["required"]) == (
        "lamp_dim",
        "Dim the lamp.",
        ["levels"],
    )
    result = World(0, [Lamp]).call("lamp_dim", {"levels": "[1, 2]", "title": "[3]"})
    assert result.data == {"levels": [1, 2], "title": "[3]"}
    assert [effect.target for effect in result.effects] == ["lamp_dim"]


def test_a_name_that_servers_refuse_fails_when_it_is_declared():
    with pytest.raises(ValueError, match="refuse the tool name"):
        type("Spaced", (Lamp,), {"name": "my lamp"})


def test_a_tools_schema_is_the_one_that_langchain_makes():
    Day = StrEnum("Day", ["MONDAY", "FRIDAY"])

    class Line(BaseModel):
        title: str
        day: Day | None = None

    class Planner(Toolkit):
        name = "planner"

        @tool()
        def add(self, title: str, line: Line, lines: list[Line], day: Day = Day.MONDAY):
            """Add a line."""

    for one in [*TOOLS.values(), *Planner.tools]:
        theirs = convert_to_openai_function(one._arguments) | {"description": one.spec["description"]}
        assert json.dumps(one.spec) == json.dumps(theirs)
