"""Puts the app together and runs it."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from socket import socket
from threading import Event
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException

from simulator.annotation.app import address, annotator_pages, organiser_pages
from simulator.annotation.app.background_sync import BackgroundSync
from simulator.annotation.app.rendering import compile_templates, problem
from simulator.annotation.app.security import check_request
from simulator.annotation.app.state import AppState
from simulator.annotation.app.study import set_up
from simulator.annotation.votes import read_name
from simulator.errors import IncompleteError, UsageError
from simulator.store.queues import Progress, progress_of_all, sample_reasons
from simulator.workspace import Workspace

# Windows takes media types from its registry, where they are often wrong.
_STATIC = {"style.css": "text/css", "form.js": "text/javascript"}
_NOT_FOUND = "There is nothing here. Open the whole link that the organiser gave you."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Started:
    """What the organiser needs to hand out the work."""

    dataset: str
    sample: int
    overlap: int
    links: Mapping[str, str]
    organiser_link: str
    progress: Mapping[str, Progress]

    @classmethod
    def of(cls, state: AppState) -> "Started":
        dataset = state.study.dataset
        sample, begun = sample_reasons(state.store, dataset).total(), progress_of_all(state.store, dataset)
        progress = {name: begun.get(name, Progress()) for name in state.links}
        return cls(dataset, sample, state.study.overlap, state.links, state.organiser_link, progress)

    def as_json(self) -> dict[str, Any]:
        return {
            "sample": self.sample,
            "overlap": self.overlap,
            "annotators": self.links,
            "organiser": self.organiser_link,
        }


def serve_study(
    workspace: Workspace,
    dataset: str,
    settings: Mapping[str, Any],
    *,
    add: Sequence[str],
    remove: Sequence[str],
    host: str,
    port: int,
    url: str | None,
    on_start: Callable[[Started], None],
) -> None:
    """Runs until it is stopped. `settings` are fields of StudySettings, and one that is None stays as it was."""
    added, removed = [*map(read_name, add)], [*map(read_name, remove)]
    changes = {name: value for name, value in settings.items() if value is not None}
    if "organiser" in changes:
        changes["organiser"] = read_name(changes["organiser"])
    workspace.dataset(dataset)
    public = address.read_url(url) if url else None
    with address.listen(host, port) as listener, workspace.open_store() as store:
        study = set_up(store, dataset, changes, added, removed)
        state = AppState(workspace, store, study, public or address.url_of(listener, host))
        app = create_app(state)
        if not address.is_private(listener):
            logger.warning("other machines can reach the app, and plain HTTP shows links to the network.")
        on_start(Started.of(state))
        _run(app, listener)


def create_app(state: AppState) -> FastAPI:
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.shared = state
    app.middleware("http")(check_request)
    app.include_router(annotator_pages.router)
    app.include_router(organiser_pages.router)
    app.get("/static/{name}")(_static)
    for error in (HTTPException, RequestValidationError, IncompleteError, UsageError, OSError):
        app.add_exception_handler(error, _explain)
    compile_templates()
    return app


def _run(app: FastAPI, listener: socket) -> None:
    # Otherwise each full collection walks through all the libraries, and holds up a page meanwhile.
    gc.freeze()
    # An access log would hold the links.
    config = uvicorn.Config(
        app, access_log=False, log_level="warning", server_header=False, timeout_graceful_shutdown=5
    )
    uvicorn.Server(config).run([listener])


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    sync, stop = BackgroundSync(app.state.shared), Event()
    polling = asyncio.create_task(asyncio.to_thread(sync.run, stop))
    try:
        yield
    finally:
        stop.set()
    await polling
    sync.publish()


def _static(name: str) -> Response:
    if name not in _STATIC:
        raise HTTPException(404)
    return FileResponse(Path(__file__).parent / "static" / name, media_type=_STATIC[name])


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(error.status_code, _NOT_FOUND if error.detail == "Not Found" else error.detail)
    if isinstance(error, RequestValidationError):
        return problem(422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()))
    return problem(503, str(error))
