"""Runs a command as its user would: in this process for speed, or in its own to be killed."""

import json
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unittest.mock import patch

from simulator.cli import main

ROOT = Path(__file__).parents[2]


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*arguments, entry=main):
    out, err = StringIO(), StringIO()
    with patch.object(sys, "argv", ["command", *map(str, arguments)]), redirect_stdout(out), redirect_stderr(err):
        try:
            entry()
        except SystemExit as stop:
            return Finished(stop.code, out.getvalue(), err.getvalue())


def start(*arguments, package="simulator", with_stdin=False):
    # A test run in the background inherits an ignored Ctrl-C.
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        f"from {package}.cli import main; main()"
    )
    command = [sys.executable, "-c", program, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    pipes = dict.fromkeys(["stdout", "stderr", *["stdin"] * with_stdin], subprocess.PIPE)
    return subprocess.Popen(command, env=environment, text=True, **pipes)


def blocks(page, language):
    """The code that a page of the manual shows."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def records_of(name, workspace="generated"):
    lines = Path(workspace, name, "records.jsonl").read_text("utf-8").split("\n")
    return [json.loads(line) for line in lines if line]
