"""Globs and POSIX regular expressions. A search tries each state once at each place, and pays for every try."""

import re
import string
from collections.abc import Callable, Container, Iterator
from typing import Any, Literal, NoReturn, Self

from toolkits.programming.shell.limits import MAX_DEPTH, Budget, UnsupportedError, require_within

Test = Callable[[str], bool]
Step = tuple[Literal["char", "place", "mark", "fork", "jump"], Any]
"""A fork goes on to the next step, or else by its offset. A jump always goes by its offset."""
Marks = tuple[int, ...]
"""Where the match starts and ends, and then each of nine groups."""
Dialect = Literal["basic", "extended", "perl", "fixed"]

_MAX_STATES = 5_000
_CLASSES: dict[str, Test] = {
    "alpha": str.isalpha,
    "digit": string.digits.__contains__,
    "alnum": str.isalnum,
    "upper": str.isupper,
    "lower": str.islower,
    "space": string.whitespace.__contains__,
    "blank": " \t".__contains__,
    "punct": string.punctuation.__contains__,
    "xdigit": string.hexdigits.__contains__,
    "print": str.isprintable,
}


def _is_word(char: str) -> bool:
    return char.isalnum() or char == "_"


def _sides(text: str, at: int) -> tuple[bool, bool]:
    return at > 0 and _is_word(text[at - 1]), _is_word(text[at : at + 1])


_ANY: Step = ("char", lambda char: True)
_START: Step = ("place", lambda text, at: at == 0)
_END: Step = ("place", lambda text, at: at == len(text))
_ESCAPES: dict[str, Step] = {
    "w": ("char", _is_word),
    "W": ("char", lambda char: not _is_word(char)),
    "s": ("char", _CLASSES["space"]),
    "S": ("char", lambda char: char not in string.whitespace),
    "b": ("place", lambda text, at: len(set(_sides(text, at))) == 2),
    "<": ("place", lambda text, at: _sides(text, at) == (False, True)),
    ">": ("place", lambda text, at: _sides(text, at) == (True, False)),
}
_INTERVAL = re.compile(r"([0-9]{1,3})(,([0-9]{0,3}))?")
_CLASS = re.compile(r"\[:([a-z]{1,6}):\]")


def _refuse(what: str) -> NoReturn:
    raise UnsupportedError(f"{what} is not supported in a pattern here")


def _bracket(text: str, at: int, negators: str, quoted: Container[int], fold: bool) -> tuple[Step, int]:
    """The set that opens just before `at`, and where it ends."""

    def is_at(place: int, chars: str) -> bool:
        return place < len(text) and text[place] in chars and place not in quoted

    negated = is_at(at, negators)
    first = at = at + negated
    ranges: set[tuple[str, str]] = set()
    classes: set[Test] = set()
    while at == first or not is_at(at, "]"):
        if at >= len(text):
            _refuse("an unclosed [")
        if is_at(at, "[") and text[at + 1 : at + 2] in (":", "=", "."):
            named = _CLASS.match(text, at)
            if not named or named[1] not in _CLASSES or any(place in quoted for place in range(at, named.end())):
                _refuse(text[at : at + 10])
            classes.add(_CLASSES[named[1]])
            at = named.end()
        elif is_at(at + 1, "-") and at + 2 < len(text) and not is_at(at + 2, "]"):
            if text[at] > text[at + 2] or text[at + 2] == "[":
                _refuse(f"the range {text[at : at + 3]}")
            ranges.add((text[at], text[at + 2]))
            at += 3
        else:
            ranges.add((text[at], text[at]))
            at += 1
    singles, spans = {low for low, high in ranges if low == high}, [pair for pair in ranges if pair[0] != pair[1]]
    require_within(len(spans), MAX_DEPTH, "ranges in a set")

    def holds(char: str) -> bool:
        return char in singles or any(low <= char <= high for low, high in spans) or any(one(char) for one in classes)

    return ("char", lambda char: (holds(char) or (fold and holds(char.swapcase()))) != negated), at + 1


def _literal(char: str, fold: bool) -> Step:
    return "char", ({char, char.lower(), char.upper()} if fold else {char}).__contains__


def _repeated(steps: list[Step], least: int, most: int | None) -> list[Step]:
    size = len(steps)
    require_within((size + 1) * (most or least + 1), _MAX_STATES, "states in a pattern")
    if most is None:
        return [*steps * least, ("fork", size + 2), *steps, ("jump", -size - 1)]
    optional: list[Step] = [("fork", size + 1), *steps]
    return steps * least + optional * (most - least)


def _either(first: list[Step], second: list[Step]) -> list[Step]:
    require_within(len(first) + len(second), _MAX_STATES, "states in a pattern")
    return [("fork", len(first) + 2), *first, ("jump", len(second) + 1), *second]


class _Parser:
    def __init__(self, text: str, dialect: Dialect, fold: bool, budget: Budget) -> None:
        self.text, self.dialect, self.fold, self.budget = text, dialect, fold, budget
        self.at = self.groups = 0

    def sees(self, sign: str) -> bool:
        return self.text.startswith(self.spelled(sign), self.at)

    def takes(self, sign: str) -> bool:
        if found := self.sees(sign):
            self.at += len(self.spelled(sign))
        return found

    def spelled(self, sign: str) -> str:
        """In a basic expression, the backslash makes these special instead of plain."""
        return f"\\{sign}" if self.dialect == "basic" and sign in "|+?(){}" else sign

    def alternatives(self, depth: int = 0) -> list[Step]:
        require_within(depth, MAX_DEPTH, "levels of nesting")
        steps = self.branch(depth)
        while self.takes("|"):
            steps = _either(steps, self.branch(depth))
            self.budget.spend(len(steps))
        if self.takes(")") != bool(depth):
            _refuse("an unmatched parenthesis")
        return steps

    def ends_branch(self) -> bool:
        return self.at == len(self.text) or self.sees("|") or self.sees(")")

    def branch(self, depth: int) -> list[Step]:
        steps: list[Step] = []
        while not self.ends_branch():
            atom = self.atom(depth, is_first=not steps)
            # A second sign of repetition is left for `atom` to refuse.
            steps += self.repetition(atom) if atom[0][0] != "place" else atom
            self.budget.spend(10 + len(steps) // 10)
            require_within(len(steps), _MAX_STATES, "states in a pattern")
        return steps

    def repetition(self, atom: list[Step]) -> list[Step]:
        for sign, least, most in (("*", 0, None), ("+", 1, None), ("?", 0, 1)):
            if self.takes(sign):
                return _repeated(atom, least, most)
        if not self.takes("{"):
            return atom
        found = _INTERVAL.match(self.text, self.at)
        self.at = found.end() if found else self.at
        if not found or not self.takes("}") or int(found[3] or found[1]) < int(found[1]):
            _refuse("this use of {")
        return _repeated(atom, int(found[1]), None if found[2] == "," else int(found[3] or found[1]))

    def atom(self, depth: int, *, is_first: bool) -> list[Step]:
        if any(map(self.sees, "*+?{")):
            _refuse(f"{self.text[self.at : self.at + 2]!r} at this place")
        if self.takes("("):
            number = self.groups = self.groups + 1
            inner = self.alternatives(depth + 1)
            return [("mark", 2 * min(number, 10)), *inner, ("mark", 2 * min(number, 10) + 1)]
        char, self.at = self.text[self.at], self.at + 1
        if char == "[":
            start = self.at
            step, self.at = _bracket(self.text, start, "^", (), self.fold)
            inside = self.text[start : self.at - 1]
            if inside[0] == ":" == inside[-1] or (self.dialect == "perl" and "\\" in inside):
                _refuse(f"[{inside}]")
            return [step]
        if char == "\\":
            char, self.at = self.text[self.at : self.at + 1], self.at + 1
            if self.dialect == "perl" and char in ("d", "<", ">"):
                return [("char", _CLASSES["digit"]) if char == "d" else _literal(char, fold=False)]
            if char in _ESCAPES:
                return [_ESCAPES[char]]
            if char.isalnum() or char in "`'":
                _refuse(f"\\{char}")
        elif char == ".":
            return [_ANY]
        elif char == "^" and (is_first or self.dialect != "basic"):
            return [_START]
        elif char == "$" and (self.ends_branch() or self.dialect != "basic"):
            return [_END]
        return [_literal(char, self.fold)]


class Pattern:
    def __init__(self, steps: list[Step], budget: Budget, groups: int = 0) -> None:
        budget.spend(10 + len(steps))
        self._steps, self._budget, self.groups = steps, budget, groups

    @classmethod
    def glob(cls, text: str, budget: Budget, quoted: Container[int] = (), *, fold: bool = False) -> Self:
        """`quoted` holds the places of characters that stand for themselves."""
        require_within(len(text), _MAX_STATES, "states in a pattern")
        steps, at, last_close = [_START], 0, text.rfind("]")
        while at < len(text):
            char, is_plain, at = text[at], at in quoted, at + 1
            if is_plain or char not in "*?[\\" or (char == "[" and last_close < at):
                steps.append(_literal(char, fold))
            elif char == "[":
                step, at = _bracket(text, at, "!^", quoted, fold)
                steps.append(step)
            elif char == "\\":
                _refuse("a backslash")
            else:
                steps += _repeated([_ANY], 0, None) if char == "*" else [_ANY]
        return cls([*steps, _END], budget)

    @classmethod
    def regex(
        cls, texts: list[str], dialect: Dialect, budget: Budget, *, fold: bool = False, whole: str = ""
    ) -> "Pattern":
        """It matches what any of the texts does. `whole` may ask for a whole "word" or "line"."""
        steps: list[Step] = []
        for index, text in enumerate(texts):
            parser = _Parser(text, dialect, fold, budget)
            one = [_literal(char, fold) for char in text] if dialect == "fixed" else parser.alternatives()
            steps = _either(steps, one) if index else one
            budget.spend(len(steps))
        if whole == "word":
            before: Step = ("place", lambda text, at: not _sides(text, at)[0])
            steps = [before, *steps, ("place", lambda text, at: not _sides(text, at)[1])]
        return cls([_START, *steps, _END] if whole == "line" else steps, budget, parser.groups)

    def matches(self, text: str) -> bool:
        return next(self._found(text, 0), None) is not None

    def search(self, text: str, start: int = 0) -> Marks | None:
        """The longest of the leftmost matches."""
        return max(self._found(text, start), key=lambda marks: marks[1], default=None)

    def spans(self, line: str) -> Iterator[Marks]:
        """Matches that do not overlap. An empty one does not count just after another."""
        at, last_end = 0, -1
        while at <= len(line) and (marks := self.search(line, at)):
            if marks[1] != last_end:
                yield marks
            at, last_end = marks[1] + (marks[0] == marks[1]), marks[1]

    def _found(self, text: str, start: int) -> Iterator[Marks]:
        steps, spend = self._steps, self._budget.spend
        tried: set[int] = set()
        width, has_matched = len(steps) + 1, False
        opening = steps[0][1] if steps and steps[0][0] == "char" else None
        for begin in range(start, 1 if steps[:1] == [_START] else len(text) + 1):
            spend(1)
            if opening and not (begin < len(text) and opening(text[begin])):
                continue
            waiting: list[tuple[int, int, Marks]] = [(0, begin, (0,) * 22)]
            while waiting:
                index, at, marks = waiting.pop()
                while (state := at * width + index) not in tried:
                    tried.add(state)
                    spend(3)
                    if index == len(steps):
                        has_matched = True
                        yield begin, at, *marks[2:20]
                        break
                    kind, value = steps[index]
                    if kind == "char":
                        if at == len(text) or not value(text[at]):
                            break
                        at += 1
                    elif kind == "place" and not value(text, at):
                        break
                    elif kind == "mark":
                        marks = (*marks[:value], at, *marks[value + 1 :])
                    elif kind == "fork":
                        waiting.append((index + value, at, marks))
                    index += value if kind == "jump" else 1
            if has_matched:
                return
