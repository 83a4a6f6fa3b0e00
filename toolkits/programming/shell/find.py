"""find: its tests, and what it does with the matches."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import replace

from toolkits.programming.shell.browsing import list_entries
from toolkits.programming.shell.limits import UnsupportedError
from toolkits.programming.shell.patterns import Pattern
from toolkits.programming.shell.process import Command, Missed, Process
from toolkits.programming.shell.stream import Stream

_ENDINGS = (["-print"], ["-print0"], ["-delete"], ["-print", "-delete"], ["-delete", "-print"])


def find(process: Process) -> Stream:
    words, starts = list(process.arguments), []
    while words and not words[0].startswith(("-", "!", "(")):
        starts.append(words.pop(0))
    found: list[tuple[str, str, int]] = []
    for start in starts or ["."]:
        with process.attempt():
            top = process.path(start, follow=False)
            for path in process.below(top):
                rest = path[len(top) :].lstrip("/")
                found.append((path, posixpath.join(start, rest) if rest else start, bool(rest) + rest.count("/")))
    action: list[str] = []
    negated = False
    while words:
        word = words.pop(0)
        if word in ("-name", "-iname", "-path", "-type", "-maxdepth", "-mindepth") and words:
            passes = _test(process, word, words.pop(0), negated=negated)
            process.machine.budget.spend(len(found))
            found = [entry for entry in found if passes(*entry) != negated]
        elif [word, *words] in _ENDINGS and not negated:
            action, words = [word, *words], []
        elif word == "-exec" and not negated and _is_one_command(words):
            action, words = words, []
        elif word not in ("!", "-not") or not words:
            raise UnsupportedError(f"find: {word} is not supported at this place")
        negated = word in ("!", "-not") and not negated
    entries = [(path, label) for path, label, _ in found]
    if action in ([], ["-print"]):
        return list_entries(process, entries)
    if action == ["-print0"]:
        return replace(list_entries(process, entries), text="".join(f"{label}\0" for _, label in entries))
    if action in _ENDINGS:
        # Deleting visits what a folder holds before the folder.
        entries.sort(key=lambda entry: [*entry[0].split("/"), "\U0010ffff"])
        listing, action = list_entries(process, entries if "-print" in action else []), ["-delete"]
    else:
        listing = Stream()
    if not found and action[0] in ("-delete", "rm", "mv", "chmod"):
        process.emit(Missed(command="rm" if action[0] == "-delete" else action[0]))
    return listing + _act(process, action, [label for _, label, _ in found])


def _is_one_command(words: list[str]) -> bool:
    return len(words) > 1 and not {";", "+"} & set(words[:-1]) and (words[-1] == ";" or words[-2:] == ["{}", "+"])


def _act(process: Process, action: list[str], labels: list[str]) -> Stream:
    if action == ["-delete"]:
        commands = [["rm", "-d", "--", *(label for label in reversed(labels) if label != ".")]] * (
            labels not in ([], ["."])
        )
    elif action[-1] == "+":
        commands = [[*action[:-2], *labels]] if labels else []
    else:
        process.machine.budget.spend(sum(map(len, action)) * sum(map(len, labels)) // 10)
        commands = [[word.replace("{}", label) for word in action[:-1]] for label in labels]
    status = process.status
    stream = Stream.joined(map(process.spawn, commands))
    process.status = status or int(action[-1] != ";" and bool(process.status))
    return stream


def _test(process: Process, test: str, value: str, *, negated: bool) -> Callable[[str, str, int], bool]:
    if test == "-type" and value in ("d", "f", "l"):
        return lambda path, label, depth: (
            value == ("d" if not (file := process.disk.find(path)) else "l" if file.link else "f")
        )
    if test.endswith("depth") and re.fullmatch(r"[0-9]{1,4}", value) and not negated:
        return lambda path, label, depth: depth <= int(value) if test == "-maxdepth" else depth >= int(value)
    if test not in ("-name", "-iname", "-path"):
        raise UnsupportedError(f"find: {test} {value} is not supported here")
    pattern = Pattern.glob(value, process.machine.budget, fold=test == "-iname")
    return lambda path, label, depth: pattern.matches(
        label if test == "-path" else posixpath.basename(label.rstrip("/"))
    )


COMMANDS: dict[str, Command] = {"find": find}
