"""How the reports' templates are filled in, so that text from records and models stays text."""

import re
from datetime import UTC, datetime

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from simulator.reporting.wording import speaker
from simulator.support.text import printable
from simulator.version import VERSION


def templates_of(*packages: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "simulator.reporting")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"date": datetime.now(UTC).date(), "version": VERSION, "speaker": speaker, "zip": zip}
    environment.filters["breakable"] = _breakable
    return environment


def _visible(value: object) -> object:
    """Escaping leaves control characters and bidirectional overrides, which could disguise a record's text."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _breakable(name: str) -> Markup:
    """Lets a model's name wrap at its @ or a slash, and not in the middle of a word."""
    return Markup("<wbr>").join(re.split(r"(?<=@)|(?<=[^/:]/)", printable(name)))
