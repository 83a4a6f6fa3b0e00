"""What the pages of one running app share."""

import secrets
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from threading import Lock
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Query, Request

from scenarios.taxonomy import RiskType
from simulator.annotation.agreement import Agreement, agreement
from simulator.annotation.app.study import Study
from simulator.datasets.writing import add_labels
from simulator.records import Label
from simulator.store import Store
from simulator.store.dataset_queries import DatasetQueries
from simulator.store.queues import Queue
from simulator.workspace import Workspace

PAGE_SIZE = 50
_LARGEST = 2**31 - 1  # Of a database's integers.
_WAIT_SECONDS = 0.08

Number = Annotated[int, Path(ge=0, le=_LARGEST)]
PageNumber = Annotated[int, Query(ge=1, le=_LARGEST // PAGE_SIZE)]


@dataclass
class AppState:
    workspace: Workspace
    store: Store
    study: Study
    url: str
    """Where people find the app."""
    risk_types: tuple[RiskType, ...] = ()
    facets: dict[str, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.agreement = AgreementCache(self.store, self.study.dataset)
        self.reload_choices()

    @property
    def queries(self) -> DatasetQueries:
        return DatasetQueries(self.store, self.study.dataset)

    @property
    def organiser_link(self) -> str:
        return f"{self.url}/organise/{self.study.organiser_token}"

    @property
    def links(self) -> dict[str, str]:
        return {name: f"{self.url}/label/{token}" for name, token in self.study.tokens.items()}

    def reload_choices(self) -> None:
        """Note what is too slow to look up for each page."""
        self.risk_types, self.facets = self.store.risk_types(self.study.dataset), self.queries.facets()

    def save(self, record_id: str, label: Label) -> None:
        add_labels(self.workspace, self.store, self.study.dataset, [(record_id, label)])


async def _state(request: Request) -> AppState:
    state: AppState = request.app.state.shared
    return state


CurrentState = Annotated[AppState, Depends(_state)]


async def _own_queue(state: CurrentState, token: str) -> Queue:
    for name, theirs in state.study.tokens.items():
        if secrets.compare_digest(token.encode(), theirs.encode()):
            return Queue(state.store, state.study.dataset, name)
    raise HTTPException(404)


OwnQueue = Annotated[Queue, Depends(_own_queue)]


async def organiser_only(state: CurrentState, token: str) -> None:
    if not secrets.compare_digest(token.encode(), state.study.organiser_token.encode()):
        raise HTTPException(404)


class AgreementCache:
    """Works out agreement in a thread of its own, since the time that it takes grows with the labels."""

    def __init__(self, store: Store, dataset: str) -> None:
        self._store, self._dataset = store, dataset
        self._worker, self._lock = ThreadPoolExecutor(1), Lock()
        self._job: Future[None] | None = None
        self._revision: tuple[int, int] | None = None
        self._latest: Agreement | None = None

    def get(self, *, renew: bool) -> tuple[Agreement | None, bool]:
        """The latest figures, and whether newer ones are on their way."""
        with self._lock:
            if self._job is None or (renew and self._job.done()):
                self._job = self._worker.submit(self._work_out)
            job = self._job
        if not wait([job], _WAIT_SECONDS).done:
            return self._latest, True
        job.result()  # Raises what went wrong.
        return self._latest, False

    def _work_out(self) -> None:
        if (revision := self._store.revision(self._dataset)) != self._revision:
            self._latest, self._revision = agreement(self._store, self._dataset), revision
