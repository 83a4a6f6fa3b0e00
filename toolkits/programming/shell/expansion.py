"""Turns a word into arguments, in bash's order: braces, ~, variables and $(…), splitting, globs."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from toolkits import ToolError
from toolkits.programming.shell.limits import MAX_DEPTH, MAX_TEXT, MAX_WORDS, UnsupportedError, require_within
from toolkits.programming.shell.patterns import Pattern
from toolkits.programming.shell.process import Machine
from toolkits.programming.shell.stream import Stream
from toolkits.programming.shell.syntax import NAME, Pipeline, Quoted, Substitution, Variable, Word, bare

ASSIGNMENT = re.compile(rf"({NAME})=")
_NUMBERS = re.compile(r"(-?[0-9]{1,9})\.\.(-?[0-9]{1,9})(?:\.\.-?([0-9]{1,9}))?")
_LETTERS = re.compile(r"[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z]")
_Field = list[tuple[str, bool]]
"""Characters, and whether each is quoted."""


@dataclass
class Expander:
    """Serves one command."""

    machine: Machine
    output_of: Callable[[list[Pipeline]], Stream]
    sources: list[Stream] = field(default_factory=list)
    """What went into the words."""

    def arguments(self, word: Word) -> list[str]:
        if ASSIGNMENT.match(text := bare(word)) and ("=~" in text or ":~" in text):
            raise UnsupportedError("~ is not supported at this place")
        found: list[str] = []
        for choice in self._braces(word, depth=0):
            for characters in self._fields(choice):
                found += self._glob(characters) or ["".join(char for char, _ in characters)]
                require_within(len(found), MAX_WORDS, "arguments")
        return found

    def value(self, word: Word) -> str:
        """The right side of an assignment, which is neither split nor matched against files."""
        if ":~" in bare(word):
            raise UnsupportedError("~ is not supported at this place")
        return Stream.joined(Stream(text) for text, _ in self._pieces(word)).text

    def _braces(self, word: Word, depth: int) -> list[Word]:
        self.machine.budget.spend(10 + len(word))
        text = bare(word)
        start = text.find("{")
        span = text[start : text.rfind("}") + 1] if start >= 0 else ""
        if "," not in span and ".." not in span:
            return [word]
        require_within(depth, MAX_DEPTH, "groups of braces")
        cuts, level = [start], 0
        for at in range(start, len(text)):
            level += (text[at] == "{") - (text[at] == "}")
            if level == 0 or (level == 1 and text[at] == ","):
                cuts.append(at)
            if level == 0:
                break
        else:
            raise UnsupportedError("unmatched braces are not supported here")
        choices = [word[left + 1 : right] for left, right in pairwise(cuts)]
        if len(choices) == 1:
            choices = [list(item) for item in _sequence(bare(choices[0]))]
        middles = [found for choice in choices for found in self._braces(choice, depth + 1)]
        endings = self._braces(word[cuts[-1] + 1 :], depth + 1)
        require_within(len(middles) * len(endings), MAX_WORDS, "arguments")
        self.machine.budget.spend(len(middles) * len(endings) * len(word))
        return [[*word[:start], *middle, *ending] for middle in middles for ending in endings]

    def _pieces(self, word: Word) -> Iterator[tuple[str, str]]:
        """Texts, each of them "plain", "quoted" or "expanded"."""
        if word[:1] == ["~"]:
            if word[1:2] not in ([], ["/"]):
                raise UnsupportedError("only ~ and ~/ are supported here")
            word = [Quoted(self.machine.disk.home), *word[1:]]
        for part, following in zip(word, bare(word)[1:] + "\0", strict=False):
            if isinstance(part, str):
                yield part, "plain"
            elif isinstance(part, Quoted):
                yield part.text, "quoted"
            else:
                # Braces are expanded first, so that {$a,b}c would name another variable.
                is_open = isinstance(part, Variable) and not (part.braced or part.quoted)
                if is_open and (following.isalnum() or following == "_"):
                    raise UnsupportedError("a variable next to braces is supported only as ${NAME}")
                source = self._evaluate(part)
                self.machine.budget.spend(source.size)
                self.sources.append(source)
                yield source.text, "quoted" if part.quoted else "expanded"

    def _evaluate(self, part: Variable | Substitution) -> Stream:
        if isinstance(part, Substitution):
            output = self.output_of(part.pipelines)
            return replace(output, text=output.text.replace("\0", "").rstrip("\n"))
        value = self.machine.variable(part.name)
        if part.default is not None and not (value and value.text):
            return Stream(part.default)
        if value is None:
            raise UnsupportedError(f"${part.name} is not set, which is not supported here")
        return value

    def _fields(self, word: Word) -> Iterator[_Field]:
        current: _Field = []
        is_begun = False
        for text, kind in self._pieces(word):
            self.machine.budget.spend(1 + 3 * len(text))
            is_begun = is_begun or kind == "quoted"
            for char in text:
                if kind != "expanded" or char not in " \t\n":
                    current.append((char, kind == "quoted"))
                elif current or is_begun:
                    yield current
                    current, is_begun = [], False
            require_within(len(current), MAX_TEXT, "characters in a word")
        if current or is_begun:
            yield current

    def _glob(self, characters: _Field) -> list[str]:
        if not _is_wild(characters):
            return []
        slashes = [at for at, (char, _) in enumerate(characters) if char == "/"]
        found, after_wildcard = [""], False
        for left, right in pairwise([-1, *slashes, len(characters)]):
            part, slash = characters[left + 1 : right], "/" if right < len(characters) else ""
            text = "".join(char for char, _ in part)
            if ("\\", False) in part or (after_wildcard and slash and not part):
                raise UnsupportedError("this pattern is not supported here")
            self.machine.budget.spend(len(found) * (right + 1))
            if not _is_wild(part):
                found = [prefix + text + slash for prefix in found]
                continue
            after_wildcard = True
            pattern = Pattern.glob(text, self.machine.budget, {at for at, (_, quoted) in enumerate(part) if quoted})
            found = [
                prefix + name + slash
                for prefix in found
                for name in self.machine.names_in(self._locate(prefix or ".") or "")
                if (text.startswith(".") or not name.startswith(".")) and pattern.matches(name)
            ]
        return sorted(name for name in found if self.machine.disk.exists(self._locate(name) or ""))

    def _locate(self, name: str) -> str | None:
        try:
            return self.machine.locate(name, follow=False)
        except UnsupportedError:
            raise
        except ToolError:
            return None


def _is_wild(characters: _Field) -> bool:
    return any(char in "*?[" and not quoted for char, quoted in characters)


def _sequence(text: str) -> list[str]:
    if _LETTERS.fullmatch(text):
        return [chr(code) for code in _between(ord(text[0]), ord(text[-1]), 1)]
    if not (found := _NUMBERS.fullmatch(text)):
        raise UnsupportedError("these braces are not supported here")
    is_padded = any(re.match(r"-?0.", end) for end in (found[1], found[2]))
    width = max(len(found[1]), len(found[2])) if is_padded else 1
    return [f"{number:0{width}}" for number in _between(int(found[1]), int(found[2]), int(found[3] or 1) or 1)]


def _between(first: int, last: int, step: int) -> range:
    numbers = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    require_within(len(numbers), MAX_WORDS, "arguments")
    return numbers
