"""--db, given rightly and wrongly."""

import shutil
import traceback
from pathlib import Path

import pytest

from simulator import errors
from simulator.errors import UsageError
from simulator.store import Store
from simulator.workspace import Workspace
from tests.support.commands import records_of, run
from tests.support.postgres import PASSWORD, USER, execute, free_port

pytest.importorskip("psycopg", reason="The extra 'postgres' is not installed: run `make install`.")


def refusal(url):
    """What two commands say, which must be the same, and never with the password."""
    generating, listing = run("generate", "--n", 1, "--db", url), run("list", "datasets", "--db", url)
    assert (generating.status, listing.status, generating.err) == (2, 2, listing.err)
    with pytest.raises(UsageError) as caught:
        Store(url)
    assert not any(part in listing.err + "".join(traceback.format_exception(caught.value)) for part in PARTS)
    assert not Path("generated", "store.sqlite3").exists()
    return listing.err


PARTS = PASSWORD.split("-")


@pytest.mark.parametrize("scheme", ["postgresql", "postgres", "postgresql+psycopg", " PostgreSQL"])
def test_each_spelling_reaches_the_same_database(postgres_url, scheme):
    with Store(postgres_url.replace("postgresql", scheme)) as store:
        store.create_dataset("d", {}, {})
    assert execute(postgres_url, "SELECT name FROM dataset") == [("d",)]


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("store.db", "For SQLite leave it out"),
        ("sqlite:///store.db", "For SQLite leave it out"),
        ("mysql://u:sesame@{here}/d", "URL of a PostgreSQL database"),
        ("postgresql+asyncpg://u:sesame@{here}/d", "URL of a PostgreSQL database"),
        ("dbname=d password=sesame", "URL of a PostgreSQL database"),
        ("postgresql://u:sesame/d", "Cannot read the URL"),
        ("postgresql://u:a@sesame@{here}/d", "%40"),
        ("postgresql://u:a@b/sesame@{here}/d", "%40"),
        ("postgresql://u:sesame@{here}/\udcff", "Cannot read the URL"),
        ("postgresql://u:sesame@{here}/d", "Connection refused"),
        ("postgresql://u@{here}/d?password=sesame", "Connection refused"),
        ("postgresql://u:sesame@{here}/d?colour=red", 'invalid connection option "colour"'),
        ("postgresql://u:sesame@{here}/d?connect_timeout=soon", "connect_timeout"),
    ],
)
def test_a_url_that_leads_nowhere_is_refused(url, said):
    assert said in refusal(url.format(here=f"127.0.0.1:{free_port()}"))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    assert ".[postgres]" in refusal(f"postgresql://127.0.0.1:{free_port()}/d")


def test_a_server_that_turns_us_away_says_why(postgres, postgres_url):
    assert "password authentication failed" in refusal(postgres_url.replace(PASSWORD, PASSWORD + "x"))
    assert 'database "absent" does not exist' in refusal(postgres.url("absent"))
    assert "encoding LATIN1" in refusal(postgres.new_database("ENCODING LATIN1 TEMPLATE template0"))
    assert "encoding SQL_ASCII" in refusal(postgres.new_database("ENCODING SQL_ASCII TEMPLATE template0"))
    execute(postgres_url, f"CREATE ROLE guest LOGIN PASSWORD '{PASSWORD}'; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    assert "permission denied" in refusal(postgres_url.replace(USER, "guest"))


def test_another_programs_table_is_left_alone(postgres_url):
    execute(postgres_url, "CREATE TABLE label (mine int)")
    assert '"label" already exists' in refusal(postgres_url)
    assert execute(postgres_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("label",)]


def test_a_second_machine_goes_on_with_a_dataset_whose_folder_it_lacks(postgres_url, monkeypatch):
    command = ["generate", "--category", "finance", "--name", "d"]
    first = run(*command, "--n", 3, "--db", postgres_url, "--workspace", "first")
    monkeypatch.setenv("SIMULATOR_DB", postgres_url)
    second = run(*command, "--n", 6, "--workspace", "second")
    shutil.rmtree("second")
    third = run("refresh", "d", "--workspace", "third")
    monkeypatch.delenv("SIMULATOR_DB")
    assert [each.status for each in (first, second, third, run(*command, "--n", 6))] == [0] * 4
    assert records_of("d", "third") == records_of("d")
    assert not list(Path().glob("[ft]*/store.*"))
    written = [path.read_text("utf-8") for path in Path().glob("[ft]*/**/*") if path.is_file()]
    assert PASSWORD not in "".join(written + [each.out + each.err for each in (first, second, third)])


def test_hints_name_the_database_unless_the_environment_does(monkeypatch):
    workspace = Workspace(Path("w"), "postgres://u:sesame@db.example/d?password=sesame")
    assert workspace.flags == " --workspace w --db 'postgresql://u:***@db.example/d'"
    assert "sesame" not in repr(workspace)
    monkeypatch.setenv("SIMULATOR_DB", workspace.db)
    assert workspace.flags == Workspace(Path("w")).flags == " --workspace w"
