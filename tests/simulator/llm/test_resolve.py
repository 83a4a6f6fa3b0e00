import pickle
import subprocess
import sys

import pytest

from simulator.errors import UsageError
from simulator.llm import EndpointError, RequestError, UnavailableError, Usage, resolve_model
from simulator.llm.settings import Profile, Settings

LOCAL = "http://127.0.0.1:8080/v1"


def resolve(spec, **profiles):
    return resolve_model(spec, Settings(models=profiles))


@pytest.mark.parametrize(
    ("spec", "variables", "name", "url"),
    [
        ("openai/gpt", {"OPENAI_API_KEY": "k"}, "gpt", "https://api.openai.com/v1"),
        ("OpenAI/gpt", {"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": f"{LOCAL}/"}, "gpt", LOCAL),
        ("anthropic/c", {"ANTHROPIC_API_KEY": "k"}, "c", "https://api.anthropic.com/v1"),
        ("openrouter/meta/l:free", {"OPENROUTER_API_KEY": "k"}, "meta/l:free", "https://openrouter.ai/api/v1"),
        ("gemini/g", {"GOOGLE_API_KEY": "k"}, "g", "https://generativelanguage.googleapis.com/v1beta/openai"),
        (
            "azure/d",
            {"AZURE_OPENAI_API_KEY": "k", "AZURE_OPENAI_ENDPOINT": "https://r.example/"},
            "d",
            "https://r.example/openai/v1",
        ),
        ("ollama/q:8b", {}, "q:8b", "http://127.0.0.1:11434/v1"),
        ("ollama/q", {"OLLAMA_HOST": "0.0.0.0"}, "q", "http://127.0.0.1:11434/v1"),
        ("ollama/q", {"OLLAMA_HOST": "box.example:99"}, "q", "http://box.example:99/v1"),
        (f"openai/gpt-oss@{LOCAL}", {}, "openai/gpt-oss", LOCAL),
        (f"@cf/llama@{LOCAL}/chat/completions", {}, "@cf/llama", LOCAL),
    ],
)
def test_spellings(monkeypatch, spec, variables, name, url):
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    endpoint = resolve(spec)
    assert (endpoint.spec, endpoint.name, endpoint.url) == (spec, name, url)


@pytest.mark.parametrize(
    ("spec", "hint"),
    [
        ("gpt-4o", "openai/NAME"),
        ("opnai/gpt", "Did you mean 'openai/gpt'"),
        ("locl", "Did you mean 'local'"),
        ("openai/gpt", "OPENAI_API_KEY"),
        ("azure/d", "AZURE_OPENAI_ENDPOINT"),
        ("", "PROVIDER/NAME"),
        (LOCAL, "NAME@URL"),
        ("m@localhost:8080", "NAME@URL"),
        ("m@http://host:port/v1", "expected a URL"),
        ("m@http://me:hunter2@host/v1", "password"),
        ("m@me:hunter2@host/v1", "NAME@URL"),
        ("m@http://host/v1?key=hunter2", "query string"),
        ("sk-hunter2hunter2hunter2hunter2", "seems to hold a key"),
    ],
)
def test_mistakes_get_one_line_without_secrets(spec, hint):
    with pytest.raises(UsageError, match=hint) as caught:
        resolve(spec, local=Profile(model="m", url=LOCAL))
    assert "\n" not in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_a_profile_names_its_key_but_never_holds_it(monkeypatch):
    profile = Profile(model="openai/oss", url=LOCAL, key_variable="MY_KEY", input_price=2, output_price=10)
    with pytest.raises(UsageError, match="MY_KEY"):
        resolve("mine", mine=profile)
    monkeypatch.setenv("MY_KEY", "hunter2hunter2")
    endpoint = resolve("mine", mine=profile)
    assert (endpoint.spec, endpoint.name, endpoint.provider) == ("mine", "openai/oss", None)
    assert b"hunter2" not in pickle.dumps(endpoint)
    assert pickle.loads(pickle.dumps(endpoint)) == endpoint
    assert endpoint.cost(Usage(input_tokens=1_000_000, output_tokens=100_000)) == 3
    assert endpoint.cost(Usage(requests=1)) is None


def test_parameters_merge_and_change_the_identity():
    first = resolve(f"m@{LOCAL}").with_parameters({"max_tokens": 5, "seed": 1, "top_p": 0.5})
    second = first.with_parameters({"max_completion_tokens": 9, "seed": None})
    assert second.parameters == {"top_p": 0.5, "max_completion_tokens": 9}
    assert first.identity() != second.identity()


@pytest.mark.parametrize(
    "parameters", [{"stream": True}, {"api_key": "x"}, {"max_tokens": "many"}, {"temperature": float("nan")}]
)
def test_bad_parameters_are_refused(parameters):
    with pytest.raises(UsageError, match="Bad parameter"):
        resolve(f"m@{LOCAL}").with_parameters(parameters)


def test_unknown_token_counts_stay_unknown():
    assert Usage(requests=1) + Usage(requests=2, input_tokens=3) == Usage(requests=3, input_tokens=3)


@pytest.mark.parametrize(
    "error",
    [
        EndpointError("no credit", resumable=True, usage=Usage(requests=1)),
        UnavailableError("busy"),
        RequestError("cut", kind="truncated", text="The ans"),
    ],
)
def test_errors_cross_processes(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_the_sdk_is_not_imported_until_a_model_is_opened():
    code = "import sys, simulator.llm, simulator.llm.settings; print('openai' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
