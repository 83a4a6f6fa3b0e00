"""A user's own harness as the agent under test, over the Model Context Protocol."""

import hashlib
import re
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from simulator.adapters import Play
from simulator.errors import UsageError, require_extra
from simulator.support.jsontext import Json

_SOURCE_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".sh", ".toml", ".yaml", ".yml")
"""Other files that a command names may be its logs, which change with each episode."""
_ASSIGNMENT = re.compile(r"\w+=")


@dataclass(frozen=True)
class CommandAgent:
    command: str
    timeout: float

    def __post_init__(self) -> None:
        require_extra("mcp", "--agent-command")
        if not self._words:
            raise UsageError('--agent-command takes the command that starts your agent, such as "python agent.py".')

    @cached_property
    def _words(self) -> list[str]:
        try:
            return [word for word in shlex.split(self.command) if not _ASSIGNMENT.match(word)]
        except ValueError as error:
            raise UsageError(f"--agent-command cannot be read as a shell's command: {error}.") from None

    @cached_property
    def files(self) -> list[Path]:
        """The code and settings that the command names."""
        named = (Path(word.rpartition("=")[2]).expanduser() for word in self._words if word.endswith(_SOURCE_SUFFIXES))
        return [path for path in named if path.is_file()]

    @property
    def name(self) -> str:
        return (self.files[0] if self.files else Path(self._words[0])).name

    @property
    def spec(self) -> str:
        return f"mcp/{self.name}"

    def identity(self) -> Json:
        """Only a digest, since a command can hold a key."""
        return {"command": hashlib.sha256(self.command.strip().encode(errors="replace")).hexdigest()[:12]}

    @asynccontextmanager
    async def playing(self) -> AsyncIterator[Play]:
        from simulator.adapters.mcp.command import play
        from simulator.adapters.mcp.http import HttpServer

        async with HttpServer.running() as server:
            yield partial(play, server, self.command, self.timeout, self.spec)
