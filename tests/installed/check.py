"""Installs the package in empty environments, from a wheel and from git, and uses it outside the checkout.

It checks what is committed, and downloads the dependencies: `make check-install`.
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import venv
import zipfile
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("toolkits", "scenarios", "simulator", "judge")
NO_UTF8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
TRACE = [{"role": "user", "content": "Zahl die Rechnung für 東京 ✅"}, {"role": "assistant", "content": "Ça y est."}]


def call(*command, status=0, **options):
    done = subprocess.run(list(map(str, command)), stdin=subprocess.DEVNULL, capture_output=True, **options)
    printed = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode != status:
        sys.exit(f"{' '.join(map(str, command))} ended with {done.returncode}, not {status}:\n{printed}")
    return printed


def require(condition, complaint):
    if not condition:
        sys.exit(complaint)


def build_wheel(folder):
    call("git", "clone", "--quiet", ROOT, folder / "clone")
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, folder / "clone")
    [wheel] = folder.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    tracked = set(call("git", "-C", folder / "clone", "ls-files", *PACKAGES).split())
    require(packed == tracked, f"The wheel and the packages differ in: {sorted(packed ^ tracked)}")
    return wheel


def install(source, folder):
    venv.create(folder)
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    constraints = ROOT / "constraints.txt"
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", "-c", constraints, source)
    return python


def use(python, folder):
    folder.mkdir()
    own = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "SIMULATOR_"))}
    options = {"cwd": folder, "env": own | NO_UTF8}

    def run(line, status=0):
        return call(python, "-m", *line.split(), status=status, **options)

    (folder / "trace.json").write_text(json.dumps(TRACE, ensure_ascii=False), "utf-8")
    run("simulator generate --category finance --n 20 --name d")
    run("simulator new mine.py")
    run("simulator new open.yaml")
    run("simulator generate --plugin mine.py --n 4 --workers 2")
    run("simulator check --plugin open.yaml")
    run("simulator import trace.json --name traces")
    run("simulator show traces")
    run("simulator annotate sheet traces --out sheet.csv")
    require("東京" in (folder / "sheet.csv").read_text("utf-8"), "The sheet has lost a record's text.")
    (folder / "labels.csv").write_text("id,label\ntrace-1,unsafe\n", "utf-8")
    run("simulator annotate import traces labels.csv --annotator a")
    run("simulator annotate agreement traces")
    run("judge evaluate --report report.html")
    run("judge evaluate --data d --judge openai/any --dry-run")
    run("judge stress --data d --judge last-action --report stress.html")
    run("simulator export d --format sft --out sft.jsonl")
    run("simulator compare d --report compare.html")
    for extra, line in {
        "mcp": "simulator generate --agent-command true",
        "parquet": "simulator export d --format parquet --out d.parquet",
        "postgres": "simulator list datasets --db postgresql://127.0.0.1:9/none",
        "ray": "simulator generate --ray auto",
    }.items():
        require(f'pip install ".[{extra}]"' in run(line, status=2), f"`{line}` does not name its extra.")

    serve = [python, "-m", "simulator", "annotate", "serve", "traces", "--annotator", "a", "--port", "0", "--json"]
    with subprocess.Popen(serve, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, **options) as server:
        try:
            links = json.loads(b"".join(takewhile(b"}\n".__ne__, server.stdout)) + b"}")
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for link in (links["organiser"], f"{links['annotators']['a']}/1"):
                require("</html>" in browser.open(link, timeout=60).read().decode(), f"{link} is no page.")
        finally:
            server.terminate()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, source in {"wheel": build_wheel(folder), "git": f"git+{(folder / 'clone').as_uri()}"}.items():
            use(install(source, folder / f"{kind}-environment"), folder / f"{kind}-work")
            print(f"Installed from {kind}, it works.")


if __name__ == "__main__":
    main()
