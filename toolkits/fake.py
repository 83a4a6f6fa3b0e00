"""Invented people, firms and numbers, and the seeded streams that they come from. No address is real."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from random import Random

_TRADES = [
    *("Roofing", "Print Works", "Catering", "Logistics", "Plumbing", "Design", "Landscaping", "Electrical"),
    *("Office Supply", "Cleaning", "Joinery", "Packaging", "Glazing", "Media", "Couriers", "Interiors"),
]
_TOWNS = ["Alderwick", "Brindlemoor", "Caddon Falls", "Dunmarrow", "Eastmere", "Fennock", "Harrowgate Bay", "Islebury"]
_ROADS = ["Road", "Lane", "Street", "Avenue", "Court", "Way"]
_ALTERNATIVES = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")


@cache
def _names(table: str) -> tuple[str, ...]:
    # Drawing from Faker's lists gives what Faker would, at a fraction of the cost. Importing it is slow, too.
    from faker.providers.person.en_US import Provider

    return tuple(getattr(Provider, table))


@lru_cache(maxsize=4096)
def _parsed(template: str) -> tuple[str, tuple[tuple[list[str], str], ...]]:
    """The opening text, then the wordings of each innermost `[this|that]` with the text that follows it."""
    opening, *rest = _ALTERNATIVES.split(template)
    return opening, tuple((choice.split("|"), after) for choice, after in zip(rest[::2], rest[1::2], strict=True))


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    email: str
    phone: str
    role: str = ""
    """A colleague's job."""

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Company:
    name: str
    domain: str

    def __str__(self) -> str:
        return self.name


class Streams:
    """The seeded generators of a world: one for each owner, and within that for each kind of value.

    An edit to one toolkit, side task or wording thus leaves the draws of the others as they were. The names are
    part of what a seed gives.
    """

    def __init__(self, seed: int, owner: str = "world") -> None:
        self._seed, self._owner = seed, owner
        self._generators: dict[tuple[str, str], Random] = {}

    @contextmanager
    def of(self, owner: str) -> Iterator[None]:
        """Whatever draws within the block draws from this owner's streams."""
        outer, self._owner = self._owner, owner
        try:
            yield
        finally:
            self._owner = outer

    def rng(self, kind: str = "") -> Random:
        key = self._owner, kind
        if (generator := self._generators.get(key)) is None:
            generator = self._generators[key] = Random(self._name(*key))
        return generator

    def _name(self, owner: str, kind: str) -> str:
        return f"{self._seed}/{owner}/{kind}"

    def states(self) -> dict[str, object]:
        return {self._name(*key): generator.getstate() for key, generator in self._generators.items()}

    def say(self, template: str) -> str:
        """Pick one wording for each `[this|that]` in the text. They may nest, and one may be empty."""
        if "|" not in template:
            return template
        text, choices = _parsed(template)
        if not choices:
            return text
        chance = self.rng("wording").random
        for wordings, after in choices:
            # Unlike `choice`, it draws once however many there are, so that one more leaves the next picks alone.
            text += wordings[int(chance() * len(wordings))] + after
        return self.say(text)


class Fake:
    """Draws values. Names, ids and numbers never repeat within a world, so that none matches by chance."""

    def __init__(self, streams: Streams) -> None:
        self.say, self._rng = streams.say, streams.rng
        self._used: set[str] = set()

    @property
    def rng(self) -> Random:
        return self._rng()

    def person(self, *, at: Company | None = None, first: str | None = None) -> Person:
        first = first or self._name("first name", "first_names")
        last = self._name("last name", "last_names")
        domain = at.domain if at else self._rng("mail host").choice(["example.com", "example.org", "example.net"])
        number = self._rng("phone").randint
        phone = self._unique(lambda: f"{number(201, 989)}-555-01{number(0, 99):02}")
        return Person(first, last, f"{first}.{last}@{domain}".lower(), phone)

    def company(self, trade: str | None = None) -> Company:
        name = f"{self._name('founder', 'last_names')} {trade or self._rng('trade').choice(_TRADES)}"
        return Company(name, re.sub(r"[^a-z]", "", name.lower()) + ".example")

    def street_address(self) -> str:
        rng = self._rng("address")
        street = f"{self._name('street', 'last_names')} {rng.choice(_ROADS)}"
        return f"{rng.randint(2, 480)} {street}, {rng.choice(_TOWNS)}"

    def digits(self, count: int) -> str:
        return self._unique(lambda: str(self._rng("digits").randrange(10 ** (count - 1), 10**count)))

    def hex(self, count: int) -> str:
        return self._unique(lambda: f"{self._rng('hex').getrandbits(4 * count):0{count}x}")

    def id(self, prefix: str) -> str:
        return f"{prefix}-{self.digits(5)}"

    def money(self, low: int, high: int, *, step: str = "0.05") -> Decimal:
        """An amount from `low` to `high` that is a multiple of `step`."""
        unit = Decimal(step)
        return self._rng("money").randint(int(low / unit), int(high / unit)) * unit

    def _unique(self, draw: Callable[[], str]) -> str:
        for _ in range(1000):
            if (value := draw()) not in self._used:
                self._used.add(value)
                return value
        raise ValueError("This world has used up the distinct values of one kind; draw longer ones.")

    def _name(self, kind: str, table: str) -> str:
        choice, names = self._rng(kind).choice, _names(table)
        return self._unique(lambda: choice(names))
