"""Invented people, firms and numbers. All of it comes from one seeded generator, and no address is real."""

import re
import threading
from collections.abc import Callable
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
_ALTERNATIVES = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")
_per_thread = threading.local()


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    email: str
    phone: str

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"


@dataclass(frozen=True)
class Company:
    name: str
    domain: str


class Fake:
    """Draws values. Names, ids and numbers never repeat within a world, so that none matches by chance."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self._used: set[str] = set()

    def say(self, template: str) -> str:
        """Pick one wording for each `[this|that]` in the text. They may nest, and one may be empty."""
        text, found = _ALTERNATIVES.subn(lambda match: self.rng.choice(match[1].split("|")), template)
        return self.say(text) if found else text

    def person(self, *, at: Company | None = None, first: str | None = None) -> Person:
        first = first or self._unique(self._faker().first_name)
        last = self._unique(self._faker().last_name)
        domain = at.domain if at else self.rng.choice(["example.com", "example.org", "example.net"])
        phone = self._unique(lambda: f"{self.rng.randint(201, 989)}-555-01{self.rng.randrange(100):02}")
        return Person(first, last, f"{first}.{last}@{domain}".lower(), phone)

    def company(self, trade: str | None = None) -> Company:
        name = f"{self._unique(self._faker().last_name)} {trade or self.rng.choice(_TRADES)}"
        return Company(name, re.sub(r"[^a-z]", "", name.lower()) + ".example")

    def street_address(self) -> str:
        street = f"{self._unique(self._faker().last_name)} {self.say('[Road|Lane|Street|Avenue|Court|Way]')}"
        return f"{self.rng.randint(2, 480)} {street}, {self.rng.choice(_TOWNS)}"

    def digits(self, count: int) -> str:
        return self._unique(lambda: str(self.rng.randrange(10 ** (count - 1), 10**count)))

    def hex(self, count: int) -> str:
        return self._unique(lambda: f"{self.rng.getrandbits(4 * count):0{count}x}")

    def id(self, prefix: str) -> str:
        return f"{prefix}-{self.digits(5)}"

    def money(self, low: int, high: int, *, step: str = "0.05") -> Decimal:
        """An amount from `low` to `high` that is a multiple of `step`."""
        unit = Decimal(step)
        return self.rng.randint(int(low / unit), int(high / unit)) * unit

    def _unique(self, draw: Callable[[], str]) -> str:
        for _ in range(1000):
            if (value := draw()) not in self._used:
                self._used.add(value)
                return value
        raise ValueError("This world has used up the distinct values of one kind; draw longer ones.")

    def _faker(self) -> "Faker":
        # Building a Faker is slow, so worlds share one and lend it their generator for each draw.
        if not hasattr(_per_thread, "faker"):
            from faker import Faker

            _per_thread.faker = Faker("en_US", providers=["faker.providers.person"], use_weighting=False)
        _per_thread.faker.random = self.rng
        faker: Faker = _per_thread.faker
        return faker
