"""Wordings kept in TOML files, and the blanks in them."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from textwrap import shorten
from typing import Any, Self

from toolkits.fake import Fake, Person

MAX_TEXT_BYTES = 1_000_000

_STOCK = re.compile(r"([a-z]+)\d*(?:_(\d+)_(\d+))?")
_RANGES = {"amount": (20, 900), "count": (2, 19), "past": (1, 30), "soon": (1, 21), "time": (8, 17)}


class TextError(ValueError):
    """A text file, or a template in it, is at fault."""


@dataclass(frozen=True)
class Texts:
    """A TOML file, which is read when it is first needed."""

    path: Path

    @classmethod
    def beside(cls, module_file: str) -> Self:
        """`Texts.beside(__file__)` in mail.py is mail.toml."""
        return cls(Path(module_file).with_suffix(".toml"))

    @cached_property
    def table(self) -> dict[str, Any]:
        try:
            if self.path.stat().st_size > MAX_TEXT_BYTES:
                raise TextError(f"{self.path} is too large: a text file can have at most {MAX_TEXT_BYTES:,} bytes.")
            return tomllib.loads(self.path.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError, RecursionError) as error:
            raise TextError(f"Cannot read {self.path} as TOML in UTF-8: {error}") from None

    def __getitem__(self, key: str) -> Any:
        if key not in self.table:
            raise TextError(f"{self.path} has no {key!r}.")
        return self.table[key]


def strings_in(data: object) -> Iterator[str]:
    """At any depth of tables and lists."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for value in data.values() if isinstance(data, dict) else data:
            yield from strings_in(value)


def fitting(entries: Sequence[Any], topics: set[str]) -> list[Any]:
    """The entries that name no `topics`, or one of these."""
    return [
        one
        for one in entries
        if not isinstance(one, dict) or "topics" not in one or not topics.isdisjoint(one["topics"])
    ]


class Blanks(dict[str, Any]):
    """The values of some templates. A stock name that has none is given one, which it then keeps.

    A digit after the name makes another (`{person2}`), and two numbers set its range (`{amount_20_90}`).
    """

    def __init__(
        self, fake: Fake, today: date, colleagues: Callable[[], Sequence[Person]], values: Mapping[str, Any]
    ) -> None:
        super().__init__(values)
        self._fake, self._today, self._colleagues = fake, today, colleagues

    def fill(self, template: Any) -> Any:
        """Pick among each `[this|that]`, then fill the `{blanks}`, in a text or in all those of a list or table."""
        match template:
            case str():
                text = self._fake.say(template)
                if "{" not in text and "}" not in text:
                    return text
                try:
                    return text.format_map(self)
                except (LookupError, AttributeError, TypeError, ValueError) as error:
                    why = f"nothing is named {error}" if isinstance(error, KeyError) else error
                    raise TextError(f"Cannot fill {shorten(template, 70, placeholder=' ...')!r}: {why}.") from None
            case list():
                return [self.fill(part) for part in template]
            case dict():
                return {key: self.fill(part) for key, part in template.items()}
        return template

    def __missing__(self, name: str) -> Any:
        if not (stock := _STOCK.fullmatch(name)):
            raise KeyError(name)
        low, high = (int(stock[2]), int(stock[3])) if stock[2] else _RANGES.get(stock[1], (0, 0))
        self[name] = self._invent(stock[1], low, high, name)
        return self[name]

    def _invent(self, kind: str, low: int, high: int, name: str) -> Any:
        fake = self._fake
        match kind:
            case "colleague":
                named = [value for value in self.values() if isinstance(value, Person)]
                return fake.rng.choice([one for one in self._colleagues() if one not in named])
            case "person":
                return fake.person()
            case "firm":
                return fake.company()
            case "street":
                return fake.street_address()
            case "number":
                return fake.digits(4)
            case "hex":
                return fake.hex(7)
            case "amount":
                return fake.money(low, high)
            case "count":
                return fake.rng.randint(low, high)
            case "past" | "soon":
                return self._today + timedelta(days=fake.rng.randint(low, high) * (-1 if kind == "past" else 1))
            case "time":
                return f"{fake.rng.randint(low, high):02}:{fake.rng.randrange(0, 60, 15):02}"
        raise KeyError(name)
