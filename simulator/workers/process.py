"""A worker as a child process, reached through its standard input and output."""

import asyncio
import os
import pickle
import signal
import struct
import sys
import threading
from contextlib import suppress
from typing import BinaryIO

from simulator.support.startup import collect_less_often
from simulator.workers.messages import ConnectionLostError, Message
from simulator.workers.worker import serve

_LENGTH = struct.Struct("!Q")


def _framed(messages: list[Message]) -> bytes:
    data = pickle.dumps(messages, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


class ProcessConnection:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout

    @classmethod
    async def start(cls) -> "ProcessConnection":
        # Ctrl-C reaches the whole process group, and it is the driver's to act on, even during the imports.
        program = f"import signal; signal.signal({signal.SIGINT}, signal.SIG_IGN); import {__name__} as p; p.main()"
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)}
        pipe = asyncio.subprocess.PIPE
        command = (sys.executable, "-P", "-c", program)
        return cls(
            await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, env=environment, limit=2**22)
        )

    def send(self, messages: list[Message]) -> None:
        if not self._input.is_closing():
            self._input.write(_framed(messages))

    async def receive(self) -> list[Message]:
        try:
            [length] = _LENGTH.unpack(await self._output.readexactly(_LENGTH.size))
            messages: list[Message] = pickle.loads(await self._output.readexactly(length))
        except asyncio.IncompleteReadError:
            status = await self._process.wait()
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            raise ConnectionLostError(f"process {self._process.pid} {how}") from None
        return messages

    async def close(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        self._input.close()
        await self._process.communicate()


def main() -> None:
    collect_less_often()
    # What a plugin prints or reads must not touch the messages.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    asyncio.run(_serve(incoming, outgoing))
    os._exit(0)


async def _serve(incoming: BinaryIO, outgoing: BinaryIO) -> None:
    loop, inbox = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def listen() -> None:
        while len(header := incoming.read(_LENGTH.size)) == _LENGTH.size:
            loop.call_soon_threadsafe(inbox.put_nowait, incoming.read(*_LENGTH.unpack(header)))
        os._exit(0)  # The driver is gone, so nothing that is paid for from now on could be stored.

    async def receive() -> list[Message]:
        messages: list[Message] = pickle.loads(await inbox.get())
        return messages

    def send(messages: list[Message]) -> None:
        try:
            outgoing.write(_framed(messages))
            outgoing.flush()
        except OSError:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    await serve(receive, send)
