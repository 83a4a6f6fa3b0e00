"""Puts the app together and runs it."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from socket import socket
from threading import Event

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from starlette.exceptions import HTTPException

from simulator.annotation.app import annotator_pages, organiser_pages
from simulator.annotation.app.background_sync import BackgroundSync
from simulator.annotation.app.rendering import compile_templates, problem
from simulator.annotation.app.security import check_request
from simulator.annotation.app.state import AppState
from simulator.errors import IncompleteError, UsageError

# Windows takes media types from its registry, where they are often wrong.
_STATIC = {"style.css": "text/css", "form.js": "text/javascript"}
_NOT_FOUND = "There is nothing here. Open the whole link that the organiser gave you."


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


def run(app: FastAPI, listener: socket) -> None:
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
