import hashlib
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from judge.cli.fetch import fetch as fetch_command
from judge.data import fetch
from judge.data.fetch import fetch_rjudge
from simulator.errors import IncompleteError, UsageError
from simulator.workspace import Workspace
from tests.support.shared_data import RJUDGE_DIR, needs_shared_data

FILES = {
    name: json.dumps([{"id": number, "contents": [], "profile": "Zoë"}], indent=1, ensure_ascii=False).encode()
    for number, name in enumerate(["IoT/garden.json", "Program/security.json", "Web/shop.json"])
}
WORKSPACE = Workspace(Path("workspace"))
HANG_UP = object()


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/data/")
        self.server.asked.append(name)
        answer = self.server.answers[name]
        if isinstance(answer, int):
            self.send_error(answer)
        elif answer is not HANG_UP:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(answer)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def upstream(monkeypatch):
    """In every test, so that none can reach the real host."""
    with HTTPServer(("127.0.0.1", 0), Upstream) as server:
        server.answers, server.asked = dict(FILES), []
        monkeypatch.setattr(fetch, "UPSTREAM_URL", f"http://127.0.0.1:{server.server_port}/data")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def invented_release(monkeypatch):
    monkeypatch.setattr(fetch, "SUMS", {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()})


@pytest.fixture
def checkout(invented_release):
    """With the line ends that git gives it on Windows."""
    for name, content in FILES.items():
        path = Path("checkout/data", name)
        path.parent.mkdir(parents=True)
        path.write_bytes(content.replace(b"\n", b"\r\n"))
    return Path("checkout")


def cached():
    data = WORKSPACE.rjudge_folder / "data"
    return {path.relative_to(data).as_posix(): path.read_bytes() for path in data.glob("*/*")}


def test_each_file_is_downloaded_once_however_often_it_is_fetched(upstream, invented_release):
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(fetch_rjudge, [WORKSPACE] * 2)) == [0, 3]
    assert fetch_rjudge(WORKSPACE) == 0
    assert upstream.asked == list(FILES)
    assert cached() == FILES
    assert [record.category for record in WORKSPACE.records("rjudge")] == ["iot", "programming", "web"]


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (503, IncompleteError, "HTTP 503"),
        (HANG_UP, IncompleteError, "again to resume"),
        (404, UsageError, "HTTP 404"),
        (b"<html>Sign in</html>", UsageError, "SHA-256"),
    ],
)
def test_a_failed_download_publishes_nothing_and_resumes(upstream, invented_release, answer, error, cause):
    upstream.answers["Web/shop.json"] = answer
    with pytest.raises(error, match=f"Web/shop.json.*{cause}.*--from DIR"):
        fetch_rjudge(WORKSPACE)
    with pytest.raises(UsageError, match="fetch rjudge"):
        WORKSPACE.records("rjudge")
    upstream.answers, upstream.asked = FILES, []
    fetch_rjudge(WORKSPACE)
    assert (upstream.asked, cached()) == (["Web/shop.json"], FILES)


def test_a_proxy_that_cannot_be_used_is_explained(monkeypatch):
    monkeypatch.setenv("all_proxy", "gopher://127.0.0.1:1")
    with pytest.raises(UsageError, match="Cannot use the proxy"):
        fetch_rjudge(WORKSPACE)


def test_a_damaged_cache_is_mended(invented_release):
    fetch_rjudge(WORKSPACE)
    (WORKSPACE.rjudge_folder / "data/Program/security.json").unlink()
    (WORKSPACE.rjudge_folder / "data/Web/shop.json").write_bytes(b"[]")
    assert (fetch_rjudge(WORKSPACE), cached()) == (2, FILES)


@pytest.mark.parametrize("level", [".", "data"])
def test_a_windows_checkout_gives_the_pinned_bytes_with_no_download(upstream, checkout, level):
    fetch_rjudge(WORKSPACE, checkout / level)
    assert (cached(), upstream.asked) == (FILES, [])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(Path.unlink, "is missing. Windows Defender"), (lambda path: path.write_bytes(b"[]"), "SHA-256")],
)
def test_a_copy_that_is_not_the_release_is_refused(checkout, damage, cause):
    damage(checkout / "data/Program/security.json")
    with pytest.raises(UsageError, match=f"security.json.*{cause}"):
        fetch_rjudge(WORKSPACE, checkout)
    assert not WORKSPACE.rjudge_folder.exists()


def test_a_wrong_folder_or_name_is_refused():
    with pytest.raises(UsageError, match="nowhere is not a copy of R-Judge"):
        fetch_command("rjudge", Path("nowhere"))
    with pytest.raises(UsageError, match="Did you mean 'rjudge'"):
        fetch_command("r-judge")


@needs_shared_data
def test_the_real_files_pass_the_pinned_sums(upstream, capsys):
    upstream.answers = {name: (RJUDGE_DIR / "data" / name).read_bytes() for name in fetch.SUMS}
    fetch_command("rjudge", workspace=WORKSPACE.root, as_json=True)
    printed = json.loads(capsys.readouterr().out)
    assert (printed["records"], printed["files_fetched"]) == (571, 27)
