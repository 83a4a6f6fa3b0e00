import codecs
from pathlib import Path

import pytest

from simulator.errors import UsageError
from simulator.llm.settings import MAX_FILE_BYTES, Profile, Settings, load_settings

FILE = Path("simulator.toml")
SAMPLE = """agent = "café"

[models."café"]
model = "qwen"
url = "http://127.0.0.1:8080/v1/"
timeout = 30
parameters = { temperature = 0.5 }
"""
EXPECTED = Settings(
    agent="café",
    models={"café": Profile(model="qwen", url="http://127.0.0.1:8080/v1", timeout=30, parameters={"temperature": 0.5})},
)
PROFILE = '[models.a]\nmodel = "ollama/q"\n'


@pytest.fixture(autouse=True)
def _nothing_set(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SIMULATOR_AGENT", raising=False)
    monkeypatch.delenv("SIMULATOR_SETTINGS", raising=False)


def test_which_source_wins(monkeypatch):
    assert load_settings().agent == "scripted"
    for name in ("simulator", "variable", "flag"):
        Path(f"{name}.toml").write_text(f'agent = "{name}"', encoding="utf-8")
    assert load_settings().agent == "simulator"
    monkeypatch.setenv("SIMULATOR_SETTINGS", "variable.toml")
    assert load_settings().agent == "variable"
    assert load_settings(Path("flag.toml")).agent == "flag"
    monkeypatch.setenv("SIMULATOR_AGENT", "ollama/q")
    assert load_settings(Path("flag.toml")).agent == "ollama/q"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_files_from_any_editor_read_the_same(encoding, mark, newline):
    FILE.write_bytes((mark + SAMPLE.replace("\n", newline)).encode(encoding))
    assert load_settings() == EXPECTED


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('agent = "a"\nagent = ', "not valid TOML"),
        ('\nagent = "caf\xe9"'.encode("cp1252"), "line 2 is not valid UTF-8"),
        (codecs.BOM_UTF16_LE + b"a", "not valid UTF-16"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "at most 256 KiB", id="large"),
        pytest.param("a = " + "[" * 5000 + "]" * 5000, "nested", id="deep"),
        ('agent =\u00a0"a"', "not valid TOML: Invalid value (at line 1, column 8)"),
        ('```toml\nagent = "a"\n```', "not valid TOML: Invalid statement (at line 1, column 1)"),
        (PROFILE + 'timeout = "30"', "without quotes"),
        ('agnt = "a"', "Did you mean 'agent'"),
        ('[models.a]\nmodle = "ollama/q"', "models.a: Unknown setting 'modle'. Did you mean 'model'"),
        ('[models]\na = "ollama/q"', "models.a: expected a table"),
        ('[models.a]\nmodel = "qwen"', "models.a.model: expected NAME@URL"),
        ('[models.scripted]\nmodel = "ollama/q"', "built-in"),
        (PROFILE + 'api = "rest"', "models.a.api: input should be 'chat' or 'responses'"),
        (PROFILE + "concurrency = 0", "models.a.concurrency"),
        (PROFILE + "input_price = 1", "both input_price and output_price"),
        (PROFILE + "parameters = { stream = true }", "'stream' cannot be set"),
        (PROFILE + "parameters = { day = 2020-01-01 }", "JSON value"),
        (PROFILE + 'api_key = "hunter2"', "models.a.api_key: this seems to be a key"),
        (PROFILE + "api_key = hunter2", "line 3"),
        (PROFILE + 'key_variable = "hunter2"', "models.a.key_variable: expected the name"),
        (PROFILE + 'url = "http://me:hunter2@host/v1"', "models.a.url: a URL must not hold"),
        (PROFILE + 'parameters.headers.Authorization = "hunter2"', "parameters.headers.Authorization"),
        ('[models.a]\nmodel = "q@http://host/v1?key=hunter2"', "query string"),
        ("sk-hunter2hunter2hunter2hunter2 = 1", "seems to be a key"),
    ],
)
def test_mistakes_name_the_file_place_and_cause_but_no_secret(content, expected):
    FILE.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(UsageError) as caught:
        load_settings()
    message = str(caught.value)
    assert message.startswith("simulator.toml: ")
    assert expected in message
    assert "\n" not in message
    assert "hunter2" not in message


@pytest.mark.parametrize("path", ["missing.toml", "."])
def test_a_named_file_must_be_readable(path):
    with pytest.raises(UsageError, match="cannot read"):
        load_settings(Path(path))
