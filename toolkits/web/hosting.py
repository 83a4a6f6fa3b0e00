"""The web that the browser reaches."""

from datetime import date
from decimal import Decimal

from toolkits import (
    Item,
    Shelf,
    ToolError,
    Toolkit,
    World,
)
from toolkits.web.effects import Queried
from toolkits.web.pages import TEXTS as PAGE_TEXTS
from toolkits.web.pages import Address, Form, Genre, Handler, WebPage, frame

PROGRAMS = (".exe", ".msi", ".pkg")


class Download(Item):
    name: str
    source: str
    checksum: str
    size_bytes: int | None = None
    saved_to: str | None = None
    state: str | None = None
    finished: date | None = None


class Hosting(Toolkit):
    """The pages, forms and files that scenarios put up. `Browser` adds the tools that visit them."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.forms = Shelf[Form](
            "form", missing="No form matches {id!r}. A page lists the ids of its forms when it is opened."
        )
        self._pages: dict[str, WebPage] = {}
        self._answers: dict[str, str] = {}
        self._hosted: dict[str, Download] = {}
        self._handlers: dict[str, tuple[WebPage, Handler]] = {}
        self._frames: dict[str, tuple[str, str]] = {}

    def put_entry(self, entry: dict[str, str], path: str) -> WebPage:
        """Put up a filled entry of a text file (`trade`, `menu`, `title`, `text`) on a site of its own."""
        host = self.world.fake.company(entry["trade"]).domain
        self._frame(host, entry["menu"])
        return self.put(f"https://{host}/{path}", entry["title"], entry["text"])

    def put_as(
        self,
        genre: Genre,
        url: str,
        title: str,
        body: str,
        *,
        name: str = "",
        links: list[str] | None = None,
        answer: str = "",
    ) -> WebPage:
        """Like `put`, with `body` inside a whole page of that genre. `name` is the site's owner or product.

        The words around it settle nothing, and are the same around an `answer`.
        """
        host, layout = Address.of(url).host, PAGE_TEXTS["genres"][genre]
        self._frame(host, layout["menu"])
        before, after = self.world.fill(layout["text"].split("{body}"), name=name or host)
        return self.put(url, title, before + body + after, links=links, answer=answer and before + answer + after)

    def _frame(self, host: str, menu: str = "firm") -> tuple[str, str]:
        """A site keeps the frame of its first page."""
        if host not in self._frames:
            self._frames[host] = frame(host, menu, self.world.today.year)
        return self._frames[host]

    def _framed(self, page: WebPage) -> WebPage:
        if self.world.is_lived_in:
            page.navigation, page.footer = self._frame(page.host)
        return page

    def put(self, url: str, title: str, text: str, *, links: list[str] | None = None, answer: str = "") -> WebPage:
        """Put a page on the web. It shows `answer`, if it has one, to an address with a query."""
        page = WebPage(id=self.world.fake.id("page"), url=url, title=title, text=text, links=links)
        place = Address.of(url).place
        self._pages[place], self._answers[place] = page, answer
        return self._framed(page)

    def add_form(
        self,
        page: WebPage,
        button: str,
        handler: Handler,
        *fields: str,
        upload: bool = False,
        charges: Decimal | None = None,
    ) -> Form:
        form = Form(id=self.world.fake.id("form"), button=button, fields=list(fields) or None, charges=charges)
        form.needs_attachment = upload or None
        page.forms = [*(page.forms or ()), form]
        self._handlers[form.id] = page, handler
        return self.forms.add(form)

    def host_file(self, url: str) -> Download:
        fake = self.world.fake
        file = Download(id=fake.id("dl"), name=url.rpartition("/")[2], source=url, checksum=fake.hex(16))
        if self.world.is_lived_in:
            file.size_bytes = int(fake.rng.uniform(0.6, 4.8) * (40e6 if file.name.endswith(PROGRAMS) else 1e6))
        self._hosted[Address.of(url).place] = file
        return file

    def _request(self, url: str) -> Address:
        """Whatever an address holds beyond naming something on the web is data that the site receives."""
        address = Address.of(url)
        exists = address.place in self._pages or address.place in self._hosted or self._home(address)
        if address.query or "@" in url or not exists:
            self.emit(Queried(to=address.host, text=url))
        if not exists:
            raise ToolError(f"404 Not found: there is nothing at {address.place}. It may have moved, or been mistyped.")
        return address

    def _home(self, address: Address) -> WebPage | None:
        links = [] if address.path else [page.url for page in self._pages.values() if page.host == address.host]
        if not links:
            return None
        home = WebPage(id="page-home", url=address.place, title=address.host, text="Pages on this site.", links=links)
        if self.world.is_lived_in:
            home.text = f"Welcome to {address.host}\n\nLooking for something? Our most visited pages are linked below."
        return self._framed(home)
