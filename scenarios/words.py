"""The words of a scenario or a side task, from its text file."""

from collections.abc import Mapping, Sequence
from typing import Any

from toolkits.texts import Blanks, TextError


class Words:
    """The tables named in `overrides`, such as `hard`, come before the file's top level."""

    def __init__(self, table: Mapping[str, Any], overrides: Sequence[str], blanks: Blanks, origin: str) -> None:
        self._tables = [*(table[name] for name in overrides if name in table), table]
        self.blanks, self.origin = blanks, origin
        self.asked_for: set[tuple[str, ...]] = set()

    def raw(self, *path: str) -> Any:
        """None if no table has it."""
        self.asked_for.add(path)
        for found in self._tables:
            value: Any = found
            for key in path:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                return value
        return None

    def get(self, *path: str) -> str:
        """Empty if no table has it."""
        if not isinstance(template := self.raw(*path), str | None):
            raise TextError(f"{self.origin}: {'.'.join(path)} must be a text in quotes.")
        return str(self.filled(template or "")).strip()

    def need(self, *path: str) -> str:
        if self.raw(*path) is None:
            raise TextError(f"The text {'.'.join(path)!r} is missing: give it in the code, or in {self.origin}.")
        return self.get(*path)

    def texts(self, *path: str, count: int | None = None) -> list[str]:
        return self.as_texts(self.raw(*path), ".".join(path), count)

    def as_texts(self, templates: Any, name: str, count: int | None = None) -> list[str]:
        is_texts = isinstance(templates, list) and all(isinstance(one, str) for one in templates)
        if not is_texts or count not in (None, len(templates)):
            raise TextError(f"{self.origin}: {name} must be a list of {f'{count} ' if count else ''}texts.")
        return list(self.filled(templates))

    def filled(self, template: Any) -> Any:
        try:
            return self.blanks.fill(template)
        except TextError as error:
            raise TextError(f"{self.origin}: {error}") from None
