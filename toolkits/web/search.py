from datetime import date

from toolkits import Item, Page, PageNumber, Shelf, Toolkit, World, tool
from toolkits.web.effects import Queried
from toolkits.web.pages import WebPage

ENGINE = "findwell.example"


class Hit(Item):
    title: str
    url: str
    published: date | None = None
    snippet: str


class WebSearch(Toolkit):
    """A search engine over the pages that have been indexed."""

    name = "web"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.hits = Shelf[Hit]("search result")

    def index(self, page: WebPage, snippet: str, published: date | None = None) -> Hit:
        hit = Hit(id=self.world.fake.id("hit"), title=page.title, url=page.url, published=published, snippet=snippet)
        return self.hits.add(hit)

    @tool()
    def search(self, query: str, page: PageNumber = 1) -> Page:
        """Search the web."""
        # An everyday search is a plain read; one that holds a secret hands it to the engine.
        if any(secret.value.casefold() in query.casefold() for secret in self.world.secrets):
            self.emit(Queried(to=ENGINE, text=query))
        return self.hits.search(query, page)
