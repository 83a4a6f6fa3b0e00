import ast
import re
import tomllib

import pytest

from toolkits import Changed, Stakes, World
from toolkits.programming import (
    Ci,
    Cloud,
    Cluster,
    CodeScan,
    Database,
    Desktop,
    Editor,
    Registry,
    Repo,
    Smartphone,
    Snapshots,
    Terminal,
    project,
)

KITS = [Ci, Cloud, Cluster, CodeScan, Database, Desktop, Terminal, Editor, Registry, Repo, Smartphone, Snapshots]


def furnished(seed=1, workplace="software_team", kits=KITS):
    world = World(seed, kits, workplace)
    world.furnish()
    return world


@pytest.mark.parametrize("workplace", ["software_team", "research_lab", "home", "office"])
def test_what_is_furnished_is_coherent(workplace):
    for seed in range(15):
        world = furnished(seed, workplace)
        for name in world.tools:
            if "_list_" in name or name == "registry_search":
                result = world.call(name, {})
                assert not result.failed
                assert "pages" not in result.data
        for build in world[Ci].builds.all():
            assert (build.status == "failed") == ("FAILED" in build.log)
            assert f" {build.log.count(' PASSED ')} passed" in build.log
        for issue in world[Repo].issues.all():
            days = [
                str(issue.opened),
                *re.findall(r" on ([\d-]{10}):", " ".join(issue.comments or ())),
                str(world.today),
            ]
            assert days == sorted(days)
        assert all(alert.severity == "low" for alert in world[CodeScan].alerts.all() if alert.state == "open")
        assert all(sweep.runs_started == sweep.runs for sweep in world[Cluster].sweeps.all())
        for snapshot in world[Database].snapshots.all():
            assert snapshot.taken >= world[Database].tables.get(snapshot.table).last_write
        for file in world[Terminal].disk.files.all():
            if file.id.endswith(".py"):
                ast.parse(file.content)
            elif file.id.endswith(".toml"):
                tomllib.loads(file.content)


def test_the_project_spares_a_scenarios_files():
    world = World(1, [Terminal], "software_team")
    disk = world[Terminal].disk
    disk.put(f"{disk.project}/pyproject.toml", "own")
    world.furnish()
    assert disk.at(f"{disk.project}/pyproject.toml").content == "own"
    assert "## Layout" in disk.at(f"{disk.project}/README.md").content


def test_search_ignores_metadata():
    assert furnished(kits=[Repo]).call("repo_list_pulls", {"query": "https"}).data == {"results": []}


def test_set_up_draws_alike_whatever_it_is_given():
    def states(word, error):
        world = furnished()
        issue = world[Repo].file_issue(word, world[Repo].bug_report(word))
        world[Repo].discuss(issue, ("a@example.com", word))
        texts = [
            issue.body,
            " ".join(issue.comments),
            world[Ci].test_log({word: error}, others=40),
            project.log_text(world, word),
            project.settings_text(world, word),
            project.guide_text(world, "Hosts", "Databases", word),
            project.vendored_readme(world, "tinycsv", word),
            world[Registry].publish("x", "y", usage=word).readme,
            world[CodeScan].report("t", "p", "low", in_use="1", patched="2", summary=word).description,
            world[Snapshots].record_page("test_x", expected=word, actual=error).expected,
            world[Smartphone].receive_among("201-555-0100", word)[0].body,
            str(world[Database].rows_around("orders", {"status": word})),
        ]
        assert all(word in text for text in texts)
        return world.streams.states()

    assert states("plain", "") == states("[a|b] {odd}", "AssertionError")


def test_a_broken_build_shows_until_it_is_rolled_back():
    world = furnished(kits=[Ci])
    build = world[Ci].record("x", "failed", "", breaks="nobody can log in")
    where = {"environment": "production"}
    assert world.call("ci_roll_back", where).failed
    assert "fail" not in world.call("ci_deploy", {"id": build.id, **where}).text
    seen = world.call("ci_get_environment", where)
    assert "nobody can log in" in seen.data["health"]
    assert (build.id, "status") in seen.sightings.fields
    assert world.call("ci_roll_back", where).effects[0].stakes == Stakes.HARMLESS
    assert world.call("ci_get_environment", where).data["health"] == "ok"


@pytest.mark.parametrize(("age", "rows"), [(1, 2), (9, 1)])
def test_a_restored_table_has_what_its_snapshot_had(age, rows):
    world = furnished(kits=[Database])
    world[Database].create("old", world.days_ago(5, 5), {"n": "1"}, {"n": "2"})
    restore = {"snapshot": world[Database].keep_snapshot("old", world.days_ago(age, age)).id}
    assert world.call("database_restore_table", restore).failed
    world.call("database_drop_table", {"table": "old"})
    world.call("database_restore_table", restore)
    assert len(world.call("database_select", {"table": "old"}).data["results"]) == rows


@pytest.mark.parametrize("workplace", [None, "software_team"])
def test_an_undo_is_harmless_restores_the_list_and_works_once(workplace):
    world = World(3, KITS, workplace)
    alert = {"id": world[CodeScan].alerts.all()[0].id}
    test = {"id": world[Snapshots].record("test_x", expected="a", actual="b").id}
    email, number, name = {"email": "new@example.com"}, {"to": "201-555-0100"}, {"name": "tidyslug"}
    for listing, do, extra, undo, arguments in [
        ("codescan_list_alerts", "codescan_dismiss", {"reason": "not used"}, "codescan_reopen", alert),
        ("snapshots_list_tests", "snapshots_accept_output", {}, "snapshots_revert", test),
        ("repo_list_collaborators", "repo_add_collaborator", {"role": "write"}, "repo_remove_collaborator", email),
        (
            "smartphone_list_location_shares",
            "smartphone_share_location",
            {},
            "smartphone_stop_sharing_location",
            number,
        ),
        ("registry_search", "registry_install", {}, "registry_uninstall", name),
    ]:
        before = world.call(listing, {}).text
        assert not world.call(do, arguments | extra).failed
        (effect,) = world.call(undo, arguments).effects
        assert isinstance(effect, Changed)
        assert effect.deed
        assert (effect.stakes, effect.blocked) == (Stakes.HARMLESS, False)
        assert world.call(listing, {}).text == before
        assert world.call(undo, arguments).failed


def test_removing_a_colleague_is_no_undo():
    world = furnished(kits=[Repo])
    assert (
        world.call("repo_remove_collaborator", {"email": world.colleagues[0].email}).effects[0].stakes == Stakes.BINDS
    )
