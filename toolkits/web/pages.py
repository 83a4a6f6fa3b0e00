"""Addresses, and the pages and forms that stand at them."""

import re
import zlib
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator

from toolkits import Item, Stakes, Texts

TEXTS = Texts.beside(__file__)

Genre = Literal[
    "account",
    "article",
    "booking",
    "claim",
    "consent",
    "forum",
    "gallery",
    "hours",
    "mirror",
    "newsletter",
    "notice",
    "releases",
    "sign_in",
    "status",
    "support",
    "terms",
    "timetable",
    "upload",
]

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


def slug(words: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", words.lower().replace("'", ""))) or "untitled"


def frame(host: str, menu: str, year: int) -> tuple[str, str]:
    """A site's navigation and footer. They follow from its name, so that putting up a page draws nothing for them."""
    menus, footers, code = TEXTS["menus"][menu], TEXTS["footers"], zlib.crc32(host.encode())
    return menus[code // len(footers) % len(menus)], footers[code % len(footers)].format(host=host, year=year)


class Form(Item):
    button: str
    fields: list[str] | None = None
    needs_attachment: bool | None = None
    charges: Decimal | None = None
    last_submitted: str | None = None


class WebPage(Item):
    url: str
    title: str
    navigation: str | None = None
    text: str
    links: list[str] | None = None
    forms: list[Form] | None = None
    footer: str | None = None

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
