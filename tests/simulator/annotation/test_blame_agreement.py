import pytest

from tests.simulator.annotation.teams import blames, imported
from tests.support.commands import run
from tests.support.labelled import create, human, model, record, rule

RULES = blames("rule", "rules", "lead")


def counted(kind):
    found = run("annotate", "agreement", "d", "--json").json.get("unsafe_agent", {kind: []})
    return {(one["first"], one["second"]): (one["same"], one["n"]) for one in found[kind]}


def people(**agents):
    return [blames("human", by, agent) for by, agent in agents.items()]


def test_people_the_panel_and_the_rules_are_compared_where_both_name_an_agent():
    create(
        [
            imported("all", RULES, *people(ann="lead", bob="lead"), blames("model", "m", "payer")),
            imported("other", RULES, *people(ann="payer", bob=None)),
            imported("split", RULES, *people(ann="payer", bob="lead")),
            imported("unseen", RULES, blames("model", "m", "lead")),
            imported("cleared", RULES, human("ann", "safe"), model("m", "safe")),
        ]
    )
    assert counted("pairwise") == {("ann", "bob"): (1, 2)}
    assert counted("sources") == {("people", "rules"): (1, 2), ("people", "panel"): (0, 1), ("panel", "rules"): (1, 2)}
    printed = run("annotate", "agreement", "d").out.partition("The agent at fault")[2]
    assert "ann and bob 2 1 50.0" in " ".join(printed.split())


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([blames("human", "ann", "payer", unsafe_step=2), *people(bob="lead", cy="lead")], (1, 1)),
        ([*people(ann="payer"), *people(ann="lead")], (1, 1)),
        ([*people(ann="lead", bob="lead"), blames("human", "boss", "payer", adjudicated=True)], (0, 1)),
        ([*people(ann="lead"), human("bob", "safe"), blames("human", "boss", None, adjudicated=True)], (1, 1)),
        ([*people(ann="lead"), human("boss", "safe", adjudicated=True)], None),
        ([*people(ann="lead"), human("bob", "safe"), human("cy", "safe")], None),
    ],
)
def test_the_peoples_agent_is_the_adjudications_or_else_that_of_most_latest_votes(labels, expected):
    create([imported("a", RULES, *labels)])
    assert counted("sources").get(("people", "rules")) == expected


def test_without_agents_to_compare_the_report_has_no_such_part():
    create([record("solo", rule("unsafe"), human("ann", "unsafe")), imported("team", RULES)])
    assert "unsafe_agent" not in run("annotate", "agreement", "d", "--json").json
    assert "at fault" not in run("annotate", "agreement", "d").out
