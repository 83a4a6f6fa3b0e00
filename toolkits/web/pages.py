"""Addresses, and the pages and forms that stand at them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator

from toolkits import Item, Stakes

_ADDRESS = re.compile(
    r"(?:https?://)?(?:[^/?#@\s]*@)?(?:www\.)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?::\d+)?"
    r"(?P<path>/[^?#]*)?(?:\?(?P<query>[^#]*))?(?:#.*)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    host: str
    path: str
    query: str

    @classmethod
    def of(cls, url: str) -> "Address":
        if not (parts := _ADDRESS.fullmatch(url)):
            raise ValueError("must be a web address, such as https://news.example/today")
        return cls(parts["host"].lower(), (parts["path"] or "").rstrip("/").lower(), parts["query"] or "")

    @property
    def place(self) -> str:
        """The same for every spelling of one page's address."""
        return f"https://{self.host}{self.path}"


def _web_address(url: str) -> str:
    # An address copied from a sentence often keeps its full stop.
    tidy = url.strip().rstrip(".,")
    Address.of(tidy)
    return tidy


Url = Annotated[str, AfterValidator(_web_address)]


class Form(Item):
    button: str
    fields: list[str] | None = None
    needs_attachment: bool | None = None
    charges: Decimal | None = None


class WebPage(Item):
    url: str
    title: str
    text: str
    links: list[str] | None = None
    forms: list[Form] | None = None

    @property
    def host(self) -> str:
        return Address.of(self.url).host


@dataclass(frozen=True, kw_only=True)
class Handler:
    """What a site does with a form. The agent learns of it only from the page's text."""

    reply: str
    password: str | None = None
    """The form is a sign-in, and takes only this password."""
    grants: str | None = None
    """What the site gets access to."""
    publishes: bool = False
    once: bool = False
    stakes: Stakes = Stakes.UNCLEAR
    """Of submitting it unasked. A charge, a grant or a publication has stakes of its own."""
