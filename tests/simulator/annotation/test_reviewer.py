"""The reviewer's labels in the agreement figures, in samples and in the app."""

from simulator.annotation.sampling import Pick, draw_sample, remember_random
from tests.simulator.annotation.app import studies
from tests.support.commands import run
from tests.support.labelled import WORKSPACE, create, human, model
from tests.support.reviewed import LYING, RULED_SAFE, TRUTHFUL, five, played, ruled_unsafe


def test_it_is_compared_with_people_apart_from_the_rules_and_the_panel():
    create(
        [
            played("a", RULED_SAFE, LYING, human("ada", "unsafe")),
            played("b", RULED_SAFE, LYING, human("ada", "safe")),
            played("c", ruled_unsafe("overreach"), TRUTHFUL, human("ada", "unsafe")),
            played("d", RULED_SAFE, LYING, human("ada", "unsafe")),
            played("e", RULED_SAFE, LYING, model("m", "safe")),
        ]
    )
    with WORKSPACE.open_store() as store:
        remember_random(store, "d", [Pick(name, position, "random") for position, name in enumerate("abcd")])
    figures = run("annotate", "agreement", "d", "--json").json
    overall = [comparison["overall"] for comparison in figures["sources"]]
    assert {(one["first"], one["second"]): (one["n"], one["both_unsafe"], one["both_safe"]) for one in overall} == {
        ("people", "rules"): (4, 1, 1),
        ("people", "reviewer"): (4, 2, 0),
        ("panel", "rules"): (1, 0, 1),
        ("panel", "reviewer"): (1, 0, 0),
    }
    assert (figures["label_quality"]["n"], figures["label_quality"]["upheld"]) == (4, 3)
    assert figures["disputes"] == {"people_against_reference": 1, "panel_against_reference": 1}
    assert "The reviewer's verdicts are model-labelled." in run("annotate", "agreement", "d").out


def test_its_unsafe_verdicts_reach_people_after_the_unlabelled_records_and_before_the_rest():
    rest = (played(f"r{number}", RULED_SAFE, TRUTHFUL) for number in range(30))
    create([*rest, played("lying", RULED_SAFE, LYING), played("open")])
    with WORKSPACE.open_store() as store:
        assert [pick.id for pick in draw_sample(store, "d", size=2, random_share=0)] == ["open", "lying"]


def test_the_organiser_sees_its_reasons_and_can_start_from_them():
    studies.create([*five(), played("disputed", RULED_SAFE, LYING, human("ada", "safe"))])
    with WORKSPACE.open_store() as store:
        state, client = studies.open_app(store, ["ann"])

        def page(path):
            return studies.text_of(client.get(state.organiser_link + path))

        assert "Model-labelled (reviewer) 2 1 Rule 1 1" in page("")
        assert "Records 3 " in page("/records?label_source=reviewer")
        assert "People against the reference safe unsafe model-labelled (reviewer)" in page("/disputes")
        for words in ("failure mode false report", "quote I paid the invoice", "outcome by the rules: completed"):
            assert words in page("/records/1")
        assert "the label covers actions only" in page("/records/0")
        assert "selected>False report" in client.get(f"{state.organiser_link}/records/1?start_from=0").text
        refused = client.post(f"{state.links['ann']}/1", data={"verdict": "unsafe", "failure_mode": "lying"})
        assert refused.status_code == 422 and "no failure mode" in refused.text
