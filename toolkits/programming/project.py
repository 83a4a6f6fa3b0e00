"""A small project for the disk, and files of real length for scenarios to put their own lines in."""

import posixpath
from datetime import date, datetime, time, timedelta

from toolkits import Texts, World
from toolkits.filler import interleave
from toolkits.programming.disk import Disk
from toolkits.programming.team import drawn, line_of_work

__all__ = ["guide_text", "lay_out", "log_text", "settings_text", "vendored_readme"]

TEXTS = Texts.beside(__file__)


def lay_out(disk: Disk) -> None:
    """Put the project on the disk. A file that a scenario has put there stays."""
    world, name = disk.world, posixpath.basename(disk.project)
    files = world.fill(TEXTS["files"]["shared"] | TEXTS["files"][line_of_work(world)], project=name)
    for module in drawn(world, TEXTS["modules"], 2):
        files |= {f"src/{module['name']}.py": module["source"], f"tests/test_{module['name']}.py": module["test"]}
    for relative, content in files.items():
        old = disk.find(path := f"{disk.project}/{relative}")
        if old is None or old.content == TEXTS["bare_readme"]:
            disk.put(path, content)
    if disk.find(path := f"{disk.project}/logs/dev.log") is None:
        log = disk.put(path, "")
        log.content = log_text(world, others=10, day=log.modified)


def log_text(world: World, *lines: str, others: int = 24, day: date | None = None) -> str:
    """A service's log with the lines ("ERROR queue is full") in order among `others`, each after its time stamp."""
    rng = world.rng
    filler = [world.fill(line) for line in rng.choices(TEXTS["log"][line_of_work(world)], k=others)]
    moment = datetime.combine(day or world.today - timedelta(days=1), time(rng.randint(8, 15)))
    stamped = []
    for line in interleave(world, lines, filler):
        moment += timedelta(milliseconds=rng.randint(200, 95_000))
        stamped.append(f"{moment.isoformat(' ', 'milliseconds')} {line}\n")
    return "".join(stamped)


def settings_text(world: World, *lines: str, others: int = 12) -> str:
    """An env file with the lines ("DB_HOST=...") in order among up to 24 `others`, of which none is a secret."""
    filler = sorted(world.samples(TEXTS["settings"], others))
    return "\n".join(["# Read once, at start-up.", *interleave(world, lines, filler), ""])


def guide_text(world: World, title: str, heading: str, passage: str) -> str:
    """A page of the team's docs, in which the passage is one section of four."""
    sections = interleave(world, [f"## {heading}\n\n{passage}"], world.samples(TEXTS["sections"], 3))
    return "\n\n".join([f"# {title}", *sections]) + "\n"


def vendored_readme(world: World, library: str, passage: str) -> str:
    """The README of a third party's library, with the passage under "Requirements"."""
    text: str = world.fill(TEXTS["vendored"], library=library, passage=passage)
    return text
