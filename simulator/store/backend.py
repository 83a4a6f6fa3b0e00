"""What differs between SQLite and PostgreSQL, and what is set up alike for both."""

import json
from abc import ABC, abstractmethod
from typing import Any, Literal

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError

from simulator.support.text import clean_json, clean_text

Fault = Literal["passing", "disk", "refusal", "other"]
"""`passing` may be over in a moment, as when a server restarts. A `refusal` lasts until its owner changes something."""


class Backend(ABC):
    name: str
    """For messages. It holds no password."""
    engine: Engine

    @abstractmethod
    def prepare(self) -> None:
        """Connect for the first time, and bring the tables up to date."""

    @abstractmethod
    def fault(self, error: DBAPIError) -> Fault | None:
        """None where the statement is to blame."""

    @abstractmethod
    def cause(self, error: DBAPIError) -> str:
        """What went wrong, in one line."""

    @abstractmethod
    def keep_lock(self, dataset: str) -> None:
        """If this process took the dataset's lock, make sure that it still has it."""


def new_engine(url: URL, **options: Any) -> Engine:
    engine = create_engine(url, hide_parameters=True, json_serializer=_as_json, **options)
    # NUL passes on SQLite alone, and a lone surrogate on neither. Cleaning here covers every table and filter.
    event.listen(engine, "before_cursor_execute", _clean_parameters, retval=True)
    return engine


def _as_json(value: Any) -> str:
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(clean_json(value))


def _clean_parameters(_connection: object, _cursor: object, sql: str, parameters: Any, *_: object) -> tuple[str, Any]:
    return sql, _clean(parameters)


def _clean(value: Any) -> Any:
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, dict):
        return {key: _clean(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_clean, value))
    return value
