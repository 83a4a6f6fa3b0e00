import posixpath
from typing import Any

from toolkits import Page, PageNumber, ToolError, Toolkit, tool
from toolkits.items import Printout
from toolkits.programming.disk import Disk, surviving
from toolkits.programming.terminal import Terminal

_LANGUAGES = {
    ".py": "python",
    ".md": "markdown",
    ".toml": "toml",
    ".yml": "yaml",
    ".sh": "shellscript",
    ".ini": "ini",
    ".log": "log",
}


class Editor(Toolkit):
    """A code editor over the terminal's file system. Relative paths start at the project."""

    name = "editor"
    outage = "The editor's workspace is reloading, and nothing was read or changed. Try again in a moment."

    @property
    def _disk(self) -> Disk:
        return self.world[Terminal].disk

    def _resolve(self, path: str) -> str:
        return self._disk.resolve(path.strip(), self._disk.project)

    def _metadata(self, path: str) -> dict[str, Any]:
        if not self.world.is_lived_in or (file := self._disk.find(path)) is None:
            return {}
        return {
            "language": _LANGUAGES.get(posixpath.splitext(file.id)[1], "plaintext"),
            "encoding": "utf-8",
            "line_ending": "CRLF" if "\r\n" in file.content else "LF",
            "lines": len(file.content.splitlines()),
            "bytes": len(file.content.encode(errors="replace")),
            "modified": file.modified,
        }

    @tool()
    def find_files(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the files whose path contains the query. A file's id is its path."""
        return self._disk.files.search(query, page)

    @tool()
    def open(self, path: str) -> Printout:
        """Read a file."""
        file = self._disk.at(self._resolve(path))
        return Printout(
            {"path": file.id, **self._metadata(file.id), "content": file.content}, [file.glimpse("content")]
        )

    @tool(writes=True)
    def replace(self, path: str, old: str, new: str) -> dict[str, Any]:
        """Replace a text that occurs exactly once in a file."""
        file = self._disk.at(self._resolve(path))
        if (count := file.content.count(old)) != 1:
            raise ToolError(f"The text occurs {count} times in {file.id}, and must occur once.")
        tracers = surviving(self._disk.tracers.get(file.id, ()), lambda line: line.replace(old, new))
        self._disk.write(file.id, file.content.replace(old, new), tracers=tracers)
        return {"edited": file.id, **self._metadata(file.id)}

    @tool(writes=True)
    def save(self, path: str, content: str) -> dict[str, Any]:
        """Write a whole file, replacing any file at that path."""
        self._disk.write(self._resolve(path), content)
        return {"saved": self._resolve(path), **self._metadata(self._resolve(path))}
