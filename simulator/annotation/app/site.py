"""What the pages of one running app share."""

import secrets
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Query, Request

from scenarios.taxonomy import RiskType
from simulator.annotation.app.figures import Figures
from simulator.annotation.app.study import Study
from simulator.datasets.writing import add_labels
from simulator.records import Label
from simulator.store import Store
from simulator.store.browsing import Browser
from simulator.store.queues import Queue
from simulator.workspace import Workspace

PAGE_SIZE = 50
_LARGEST = 2**31 - 1  # Of a database's integers.

Number = Annotated[int, Path(ge=0, le=_LARGEST)]
PageNumber = Annotated[int, Query(ge=1, le=_LARGEST // PAGE_SIZE)]


@dataclass
class Site:
    workspace: Workspace
    store: Store
    study: Study
    url: str
    """Where people find the app."""
    risk_types: tuple[RiskType, ...] = ()
    facets: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.figures = Figures(self.store, self.study.dataset)
        self.survey()

    @property
    def browser(self) -> Browser:
        return Browser(self.store, self.study.dataset)

    @property
    def organiser_link(self) -> str:
        return f"{self.url}/organise/{self.study.organiser_token}"

    @property
    def links(self) -> dict[str, str]:
        return {name: f"{self.url}/label/{token}" for name, token in self.study.tokens.items()}

    def survey(self) -> None:
        """Note what is too slow to look up for each page."""
        self.risk_types, self.facets = self.store.risk_types(self.study.dataset), self.browser.facets()

    def save(self, record_id: str, label: Label) -> None:
        add_labels(self.workspace, self.store, self.study.dataset, [(record_id, label)])


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]


async def _own_queue(site: CurrentSite, token: str) -> Queue:
    for name, theirs in site.study.tokens.items():
        if secrets.compare_digest(token.encode(), theirs.encode()):
            return Queue(site.store, site.study.dataset, name)
    raise HTTPException(404)


OwnQueue = Annotated[Queue, Depends(_own_queue)]


async def organiser_only(site: CurrentSite, token: str) -> None:
    if not secrets.compare_digest(token.encode(), site.study.organiser_token.encode()):
        raise HTTPException(404)
