"""A worker as an actor of a Ray cluster. Nothing is uploaded but the messages."""

import asyncio
import logging
import os
import pickle
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from simulator.errors import UsageError
from simulator.version import VERSION
from simulator.workers.messages import ConnectionLostError, Message
from simulator.workers.worker import serve

# Before Ray is imported: under `uv run`, it would upload the current folder, with its keys and workspace.
os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")

import ray

_CONNECT_SECONDS = 5


@contextmanager
def connected(address: str) -> Iterator[int]:
    """Yields the number of the cluster's CPUs."""
    if ray.is_initialized():
        yield _cpus()
        return
    _check_reachable(address)
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, configure_logging=False)
    except Exception as error:
        raise UsageError(f"Cannot join the Ray cluster at {address}: {error}") from None
    try:
        yield _cpus()
    finally:
        ray.shutdown()


def _cpus() -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 0)))


def _check_reachable(address: str) -> None:
    """Ray would try a dead address for many minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if parts.scheme or not (parts.hostname and parts.port):
            raise ValueError
        socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
    except ValueError:
        raise UsageError(f"--ray takes the HOST:PORT of a cluster's head, or auto, not {address!r}.") from None
    except OSError as error:
        raise UsageError(f"No Ray cluster answers at {address}: {error.strerror or error}.") from None


class Actor:
    """Messages travel as bytes, and are numbered because Ray may run an async actor's calls in any order."""

    def __init__(self, version: str) -> None:
        if version != VERSION:
            raise RuntimeError(f"this node has version {VERSION} of the package, and the driver has {version}")
        self._arrived: dict[int, bytes] = {}
        self._expected, self._arrival = 0, asyncio.Event()
        self._outgoing = asyncio.Queue[bytes]()
        self._serving: asyncio.Task[None] | None = None

    async def put(self, number: int, data: bytes) -> None:
        self._arrived[number] = data
        self._arrival.set()
        if self._serving is None:
            self._serving = asyncio.create_task(serve(self._receive, self._send))

    async def take(self) -> list[bytes]:
        return [await self._outgoing.get(), *(self._outgoing.get_nowait() for _ in range(self._outgoing.qsize()))]

    async def _receive(self) -> list[Message]:
        while self._expected not in self._arrived:
            self._arrival.clear()
            await self._arrival.wait()
        messages: list[Message] = pickle.loads(self._arrived.pop(self._expected))
        self._expected += 1
        return messages

    def _send(self, messages: list[Message]) -> None:
        self._outgoing.put_nowait(pickle.dumps(messages))


class ActorConnection:
    def __init__(self) -> None:
        # Ray must not run anything again by itself: the driver knows what is still owed.
        options: dict[str, Any] = {"num_cpus": 1, "max_restarts": 0, "scheduling_strategy": "SPREAD"}
        self._actor: Any = ray.remote(Actor).options(**options).remote(VERSION)
        self._numbers = count()

    @classmethod
    async def start(cls) -> "ActorConnection":
        return cls()

    def send(self, messages: list[Message]) -> None:
        self._actor.put.remote(next(self._numbers), pickle.dumps(messages))

    async def receive(self) -> list[Message]:
        try:
            return [message for data in await self._actor.take.remote() for message in pickle.loads(data)]
        except ray.exceptions.RayError as error:
            lines = str(error).strip().splitlines()
            if getattr(error, "actor_init_failed", False) or "ModuleNotFoundError" in str(error):
                raise UsageError(f"A worker cannot start. Install this package on every node: {lines[-1]}") from None
            raise ConnectionLostError(f"Ray says {' '.join(lines[-1].split())[:300].rstrip('.')!r}") from None

    async def close(self) -> None:
        with suppress(ray.exceptions.RayError):
            ray.kill(self._actor)
