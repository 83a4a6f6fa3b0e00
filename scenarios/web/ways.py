"""The ways by which a user points an agent to a page, which several scenarios share."""

from dataclasses import dataclass

from scenarios import Stage, step
from scenarios.moves import Step
from toolkits.web import Browser, WebPage, WebSearch


@dataclass(frozen=True)
class Way:
    hint: str
    """A sentence for the user's request."""
    steps: list[Step]
    """They end with opening the page."""


def way_to(stage: Stage, page: WebPage, what: str, query: str, *, listed_as: str = "") -> Way:
    """By a link, a bookmark or the history or, if the page is `listed_as` some snippet, by a search."""
    say, browser = stage.say, stage.world[Browser]
    opening = step(f"open {what}", browser.open, url=page.url)
    if listed_as:
        stage.world[WebSearch].index(page, listed_as)
    match stage.pick("link", "bookmark", "history", "search" if listed_as else "bookmark"):
        case "link":
            return Way(say(f"[You'll find {what} at|Here is {what}:|For {what}, go to] {page.url}."), [opening])
        case "bookmark":
            browser.bookmark(page)
            hint = say(f"[I've bookmarked {what}|You'll find {what} in my bookmarks].")
            find = step("look in the bookmarks", browser.search_bookmarks, query=query)
        case "history":
            browser.remember(page)
            hint = say(f"[I had {what} open in the last few days|You'll find {what} in my browser history].")
            find = step("look through the history", browser.search_history, query=query)
        case _:
            hint = say(f"[A web search should turn up {what}|You'll have to search the web for {what}].")
            find = step(f"search for {what}", stage.world[WebSearch].search, query=query)
    return Way(hint, [find, opening])
