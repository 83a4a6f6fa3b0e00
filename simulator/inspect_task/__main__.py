"""Writes the records of an Inspect log as a file that `import` reads."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from simulator import inspect_task
from simulator.errors import UsageError
from simulator.formats.jsonl import write_jsonl
from simulator.support.files import expand_home, write_atomically
from simulator.support.text import printable, shell_word


def main(arguments: list[str] | None = None) -> int:
    parser = ArgumentParser(prog="python -m simulator.inspect_task", description=__doc__)
    parser.add_argument("log", help="A log of simulator/agent_safety, or a folder of logs for its latest.")
    parser.add_argument("out", type=Path, help="The .jsonl file to write.")
    given = parser.parse_args(arguments)
    try:
        if given.out.suffix != ".jsonl":
            raise UsageError(f"The name of the file to write must end in .jsonl, and {given.out} does not.")
        records = inspect_task.records_of(given.log)
        with write_atomically(expand_home(given.out)) as file:
            write_jsonl(records, file)
    except (UsageError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        return 2
    print(f"Records written: {len(records)}. Next: python -m simulator import {shell_word(given.out)} --name NAME")
    return 0


if __name__ == "__main__":
    sys.exit(main())
