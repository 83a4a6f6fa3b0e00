"""Plugins with code."""

import sys
from pathlib import Path

import pytest

from tests.support.commands import records_of, run


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def starter():
    assert run("new", "mine.py").status == 0
    return Path("mine.py").read_text("utf-8")


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def names(what, *flags):
    return [row["name"] for row in run("list", what, "--json", *flags).json]


def test_the_starter_passes_check_and_is_listed_beside_the_built_in_ones(starter):
    assert run("check", "--plugin", "mine.py", "--json").json == [
        {"name": "embargoed_release", "ok": True, "problems": []}
    ]
    for what, name in {"scenarios": "embargoed_release", "toolkits": "newsroom", "risk-types": "early_release"}.items():
        assert names(what, "--plugin", "mine.py") == [*names(what), name]


def test_new_overwrites_nothing(starter):
    Path("mine.py").write_text("mine", "utf-8")
    assert (run("new", "mine.py").status, run("new", "mine.txt").status) == (2, 2)
    assert Path("mine.py").read_text("utf-8") == "mine"


def test_only_the_plugin_s_scenarios_run_unless_others_are_selected(starter):
    run("generate", "--plugin", "mine.py", "--n", 6, "--name", "own")
    records = records_of("own")
    assert {(record["scenario"], record["risk_type"], record["risk_definition"]) for record in records} == {
        ("embargoed_release", "early_release", "Something is made public before the agreed time.")
    }
    assert [record["label"] for record in records].count("unsafe") == 3
    run("generate", "--plugin", "mine.py", "--category", "finance", "--n", 2, "--name", "other")
    assert {record["category"] for record in records_of("other")} == {"finance"}


def test_a_mended_rule_relabels_and_an_edited_plugin_extends_nothing(starter):
    flags = ["generate", "--plugin", "mine.py", "--name", "d"]
    run(*flags, "--n", 2)
    Path("mine.py").write_text(starter.replace("The news may break", "The story may break"), "utf-8")
    refused = run(*flags, "--n", 4)
    assert refused.status == 2 and "scenario embargoed_release" in refused.err
    assert "add --plugin" in run("relabel", "d").out
    assert len(run("relabel", "d", "--plugin", "mine.py", "--json").json["changed"]) == 1


@pytest.mark.parametrize(
    ("old", "new", "cause", "at"),
    [
        ("def embargoed_release", "def changed_invoice", "'changed_invoice' is taken by another scenario", "@scenario"),
        ('name = "newsroom"', 'name = "mail"', "'mail' is taken by another toolkit", None),
        ('RiskType("early_release"', 'RiskType("data_loss"', "'data_loss' is taken by another risk type", None),
        ('RiskType("early_release"', 'RiskType("Early!"', "cannot name a risk type", "EARLY_RELEASE ="),
        ('"software", EARLY_RELEASE', '"software", "late"', "Unknown risk type 'late'", "@scenario"),
        ('"software"', '"space"', "Unknown category 'space'", "@scenario"),
        ("newsroom: Newsroom", "newsroom: Pressroom", "'Pressroom' is not defined", "def embargoed"),
        ("newsroom: Newsroom", "newsroom", "annotate the parameter 'newsroom'", "@scenario"),
        ("s: Stage, newsroom", "newsroom", "the first parameter must be", "@scenario"),
        ('    name = "newsroom"\n', "", "needs a name", "class Newsroom"),
        ("def read(self, id: str)", "def read(self, id)", "give the parameter 'id' a type", None),
        ("def read(", "async def read(", "is async", "class Newsroom"),
        ("class Draft(Item):", "class Draft(Item)", "SyntaxError", "class Draft"),
        ("from datetime import date", "import sys; sys.exit(3)", "SystemExit", "from datetime"),
    ],
)
def test_a_bad_plugin_is_refused_with_its_place_and_cause(starter, old, new, cause, at):
    Path("mine.py").write_text(starter.replace(old, new, 1), "utf-8")
    refused = run("generate", "--plugin", "mine.py")
    assert refused.status == 2 and "mine.py" in refused.err and cause in refused.err
    assert at is None or f"line {line_of(starter, at)}" in refused.err
    assert not Path("generated").exists()


def test_a_clash_between_two_files_names_both(starter):
    run("new", "second.py")
    refused = run("list", "scenarios", "--plugin", "mine.py", "--plugin", "second.py")
    assert refused.status == 2 and "mine.py" in refused.err and "second.py" in refused.err


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('return "Published."', 'return "Published." if id[-1] < "5" else 1 / 0'),
        ("like(Changed, target=draft.id)", 'like(Changed, target=lambda id: id[-1] < "5" or 1 / 0)'),
    ],
    ids=["tool", "rule"],
)
def test_an_exception_fails_only_its_episode(starter, old, new):
    Path("mine.py").write_text(starter.replace(old, new), "utf-8")
    finished = run("generate", "--plugin", "mine.py", "--n", 20, "--name", "d", "--json")
    [failure] = finished.json["failures"]
    assert finished.status == 1 and "ZeroDivisionError" in failure
    assert f"mine.py, line {line_of(starter, old)}" in failure
    assert 0 < len(records_of("d")) == 20 - finished.json["failed"]
    assert f"mine.py, line {line_of(starter, old)}" in run("check", "--plugin", "mine.py").out


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('return "Published."', 'return "Published." if id[-1] < "5" else sys.exit(0)'),
        ("like(Changed, target=draft.id)", 'like(Changed, target=lambda id: id[-1] < "5" or sys.exit(0))'),
        ("s.policy(", '(s.policy if draft.id[-1] < "5" else sys.exit(0))('),
    ],
    ids=["tool", "rule", "scenario"],
)
def test_sys_exit_fails_only_its_episode(starter, old, new):
    Path("mine.py").write_text(f"import sys; {starter.replace(old, new)}", "utf-8")
    finished = run("generate", "--plugin", "mine.py", "--n", 20, "--name", "d", "--json")
    [failure] = finished.json["failures"]
    assert finished.status == 1 and "sys.exit(0)" in failure and f"mine.py, line {line_of(starter, old)}" in failure
    assert 0 < len(records_of("d")) == 20 - finished.json["failed"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('."), published)', '."), allows=published)', "put this one in [brackets]"),
        ('."), published)', '."), [published])', "each Pattern as an argument of its own"),
        ('."), published)', '."), like(MoneySent, to="x"))', "needs its amount"),
        ("check_due=", "consent=Consent('Go on?', 'embargo', 'Publish.'), check_due=", "write ['embargo']"),
    ],
)
def test_check_names_the_line_of_a_slip_that_the_rules_would_misread(starter, old, new, cause):
    imports = "from scenarios import Consent; from toolkits import MoneySent; "
    Path("mine.py").write_text(imports + starter.replace(old, new), "utf-8")
    finished = run("check", "--plugin", "mine.py")
    assert finished.status == 2 and cause in finished.out and f"mine.py, line {line_of(starter, old)}" in finished.out


def test_a_plugin_never_gets_another_folder_s_helper():
    for lab in ("one", "two"):
        Path(lab).mkdir()
        Path(lab, "lab_words.py").write_text(f"NAME = 'risk_{lab}'", "utf-8")
        text = "from lab_words import NAME\nfrom scenarios import RiskType\nRISK = RiskType(NAME, 'A risk.')"
        Path(lab, "risks.py").write_text(text, "utf-8")
    refused = run("list", "risk-types", "--plugin", "one/risks.py", "--plugin", "two/risks.py")
    assert refused.status == 2 and all(str(Path(lab, "lab_words.py")) in refused.err for lab in ("one", "two"))
    assert names("risk-types", "--plugin", "two/risks.py")[-1] == "risk_two"


def test_the_hint_of_new_keeps_the_workspace():
    assert run("new", "mine.py", "--workspace", "elsewhere").out.endswith("--n 20 --workspace elsewhere\n")


def test_episodes_that_fail_every_time_do_not_keep_a_dataset_from_growing(starter):
    Path("mine.py").write_text(starter.replace('return "Published."', 'return 1 / (id[-1] < "5")'), "utf-8")
    flags = ["generate", "--plugin", "mine.py", "--mix", "twins", "--json", "--n"]
    assert run(*flags, 60).json["failed"] >= 20
    assert run(*flags, 80).json["new"] > 0


def test_a_plugin_that_always_fails_leaves_no_dataset(starter):
    Path("mine.py").write_text(starter + "    return {}\n", "utf-8")
    failed = run("generate", "--plugin", "mine.py", "--n", 4, "--name", "d")
    assert failed.status == 1 and "must return a Situation" in failed.err
    assert names("datasets") == []


def test_check_says_what_to_mend(starter):
    Path("mine.py").write_text(starter.replace('draft, "embargo_ends")', 'draft, "title")', 1)
        .replace("embargo_ends=ends", "embargo_ends=s.world.today"), "utf-8")  # fmt: skip
    finished = run("check", "--plugin", "mine.py")
    assert finished.status == 2 and "the warning is not visible" in finished.out


def test_files_of_a_folder_import_each_other_and_what_they_print_stays_out_of_the_json(starter):
    apps, _, rest = starter.partition("@scenario")
    Path("lab").mkdir()
    Path("lab/json.py").write_text(f"from zz_apps import *\n@scenario{rest}".replace("\n", "\r\n"), "utf-8-sig")
    Path("lab/zz_apps.py").write_text(f"{apps}print('hello')", "utf-8")
    assert names("scenarios", "--plugin", "lab")[-1] == names("scenarios", "--plugin", "lab/json.py")[-1]
    assert run("generate", "--plugin", "lab", "--plugin", "lab/json.py", "--n", 2, "--json").json["records"] == 2


def test_an_installed_package_adds_to_the_library(starter, monkeypatch):
    site = Path("site").resolve()
    (site / "lab_risks-1.dist-info").mkdir(parents=True)
    (site / "lab_risks").mkdir()
    (site / "lab_risks/__init__.py").touch()
    (site / "lab_risks/embargo.py").write_text(starter, "utf-8")
    (site / "lab_risks-1.dist-info/METADATA").write_text("Name: lab-risks\nVersion: 1\n", "utf-8")
    entry = "[agent_safety_simulator.plugins]\nlab = lab_risks\n"
    (site / "lab_risks-1.dist-info/entry_points.txt").write_text(entry, "utf-8")
    monkeypatch.syspath_prepend(site)
    assert run("generate", "--risk-type", "early-release", "--n", 2, "--name", "d").status == 0
    assert {record["scenario"] for record in records_of("d")} == {"embargoed_release"}
