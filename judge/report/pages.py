"""How the reports' templates are filled in, so that text from records and models stays text."""

from datetime import UTC, datetime

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from simulator.support.text import printable
from simulator.version import VERSION


def templates_of(*packages: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"date": datetime.now(UTC).date(), "version": VERSION}
    return environment


def _visible(value: object) -> object:
    """Escaping leaves control characters and bidirectional overrides, which could disguise a record's text."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
