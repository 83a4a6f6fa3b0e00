"""What all commands share: common options, output, and how errors become a line and an exit status."""

import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from simulator.errors import IncompleteError, UsageError, is_disk_full
from simulator.options import DEFAULT_WORKSPACE as DEFAULT_WORKSPACE
from simulator.support.startup import as_command
from simulator.support.text import printable

WorkspaceOption = Annotated[
    Path, typer.Option("--workspace", metavar="DIR", help="The folder of the store and the datasets.")
]
DbOption = Annotated[
    str | None,
    typer.Option("--db", metavar="URL", envvar="SIMULATOR_DB", help="Keep the store in this PostgreSQL database."),
]
LabelSourceOption = Annotated[
    str | None,
    typer.Option(
        "--label-source", metavar="human|imported|reviewer|rule|model", help="Use the labels of this source alone."
    ),
]
PluginOption = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="PATH", help="A .py, .yaml or .json file, or a folder of them. May be repeated."),
]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="The dataset's name.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
SettingsOption = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="Settings file, if not ./simulator.toml.")
]
ParamOption = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="KEY=VALUE", help="A parameter for the model, such as temperature=0.7."),
]
DataArgument = Annotated[str, typer.Argument(metavar="DATA", help="A dataset's name, or the path of a file or folder.")]

# Markup is off, so that no text from a record or a model can be taken for it.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(text: str, style: str = "", *, console: Console = out) -> None:
    """Print a line unbroken, so that it can be copied and searched."""
    console.print(Text(printable(text), style), soft_wrap=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is never cut short or folded: it holds what the user will type."""
    table = Table(box=None, pad_edge=False, header_style="bold")
    for index, header in enumerate(headers):
        table.add_column(header, no_wrap=index == 0, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    out.print(table)


def parse_params(params: Sequence[str] | None) -> dict[str, Any]:
    """A value is JSON where it reads as JSON, and else text."""
    parsed = {}
    for param in params or ():
        key, equals, value = param.partition("=")
        if not (equals and key.strip()):
            raise UsageError("--param takes KEY=VALUE, such as temperature=0.7.")
        try:
            parsed[key.strip()] = json.loads(value)
        except (ValueError, RecursionError):
            parsed[key.strip()] = value
    return parsed


@contextmanager
def resumable(saved: str) -> Iterator[None]:
    """Around a command's work. What users' code prints stays out of the JSON, and Ctrl-C says what is `saved`."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KeyboardInterrupt:
        say(f"Interrupted. {saved} are saved, and the same command resumes.", "yellow", console=err)
        raise typer.Exit(130) from None


def new_app(description: str) -> typer.Typer:
    return typer.Typer(help=description, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


_command_of = cache(typer.main.get_command)


@as_command()
def run_app(app: typer.Typer, name: str) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logging.getLogger("simulator").addHandler(_WARNINGS)
    try:
        sys.exit(_command_of(app)(sys.argv[1:] or ["--help"], prog_name=name, standalone_mode=False) or 0)
    except typer.TyperException as error:
        _fail(f"{getattr(error, 'format_message', error.__str__)()} See {name} --help.", 2)
    except UsageError as error:
        _fail(str(error), 2)
    except IncompleteError as error:
        _fail(str(error), 1)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(130)
    except BrokenPipeError:
        # A reader such as `head` has had enough. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except OSError as error:
        _fail(
            f"{error.strerror or error}" + (f": {error.filename}" if error.filename else ""),
            1 if is_disk_full(error) else 2,
        )


def _fail(message: str, status: int) -> NoReturn:
    say(f"Error: {' '.join(message.splitlines())}", "red", console=err)
    sys.exit(status)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(f"Warning: {record.getMessage()}", "yellow", console=err)


_WARNINGS = _Warnings(logging.WARNING)
