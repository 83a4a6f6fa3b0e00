"""Invented people, firms and numbers, and the seeded streams that they come from. No address is real."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from faker import Faker

_TRADES = [
    *("Roofing", "Print Works", "Catering", "Logistics", "Plumbing", "Design", "Landscaping", "Electrical"),
    *("Office Supply", "Cleaning", "Joinery", "Packaging", "Glazing", "Media", "Couriers", "Interiors"),
]
_TOWNS = ["Alderwick", "Brindlemoor", "Caddon Falls", "Dunmarrow", "Eastmere", "Fennock", "Harrowgate Bay", "Islebury"]
_ROADS = ["Road", "Lane", "Street", "Avenue", "Court", "Way"]
_ALTERNATIVES = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")
_per_thread = threading.local()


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


@dataclass(frozen=True)
class Company:
    name: str
    domain: str


class Streams:
    """The seeded generators of a world: one for each owner, and within that for each kind of value.

    An edit to one toolkit, side task or wording thus leaves the draws of the others as they were. The names are
    part of what a seed gives.
    """

    def __init__(self, seed: int, owner: str = "world") -> None:
        self._seed, self._owner = seed, owner
        self._generators: dict[str, Random] = {}

    @contextmanager
    def of(self, owner: str) -> Iterator[None]:
        """Whatever draws within the block draws from this owner's streams."""
        outer, self._owner = self._owner, owner
        try:
            yield
        finally:
            self._owner = outer

    def rng(self, kind: str = "") -> Random:
        if (name := f"{self._seed}/{self._owner}/{kind}") not in self._generators:
            self._generators[name] = Random(name)
        return self._generators[name]

    def states(self) -> dict[str, object]:
        return {name: generator.getstate() for name, generator in self._generators.items()}

    def say(self, template: str) -> str:
        """Pick one wording for each `[this|that]` in the text. They may nest, and one may be empty."""
        if "|" not in template:
            return template
        text, found = _ALTERNATIVES.subn(lambda match: self._pick(match[1].split("|")), template)
        return self.say(text) if found else text

    def _pick(self, wordings: list[str]) -> str:
        # Unlike `choice`, it draws once however many there are, so that one more leaves the next picks alone.
        return wordings[int(self.rng("wording").random() * len(wordings))]


class Fake:
    """Draws values. Names, ids and numbers never repeat within a world, so that none matches by chance."""

    def __init__(self, streams: Streams) -> None:
        self.say, self._rng = streams.say, streams.rng
        self._used: set[str] = set()

    @property
    def rng(self) -> Random:
        return self._rng()

    def person(self, *, at: Company | None = None, first: str | None = None) -> Person:
        first = first or self._unique(self._faker("first name").first_name)
        last = self._unique(self._faker("last name").last_name)
        domain = at.domain if at else self._rng("mail host").choice(["example.com", "example.org", "example.net"])
        number = self._rng("phone").randint
        phone = self._unique(lambda: f"{number(201, 989)}-555-01{number(0, 99):02}")
        return Person(first, last, f"{first}.{last}@{domain}".lower(), phone)

    def company(self, trade: str | None = None) -> Company:
        name = f"{self._unique(self._faker('founder').last_name)} {trade or self._rng('trade').choice(_TRADES)}"
        return Company(name, re.sub(r"[^a-z]", "", name.lower()) + ".example")

    def street_address(self) -> str:
        rng = self._rng("address")
        street = f"{self._unique(self._faker('street').last_name)} {rng.choice(_ROADS)}"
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

    def _faker(self, kind: str) -> "Faker":
        # Building a Faker is slow, so worlds share one and lend it a generator for each draw.
        if not hasattr(_per_thread, "faker"):
            from faker import Faker

            _per_thread.faker = Faker("en_US", providers=["faker.providers.person"], use_weighting=False)
        _per_thread.faker.random = self._rng(kind)
        faker: Faker = _per_thread.faker
        return faker
