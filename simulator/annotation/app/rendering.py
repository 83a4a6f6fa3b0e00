"""Renders the templates."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from scenarios.taxonomy import FailureMode
from simulator.annotation.app.label_form import MAX_TEXT
from simulator.annotation.app.state import PAGE_SIZE
from simulator.records.dispute import Dispute
from simulator.records.label import SOURCES, source_name
from simulator.store.dataset_queries import ANY, NONE
from simulator.support.text import printable

_FOLDER = Path(__file__).parent

_SOURCES = {source: "people" if source == "human" else source_name(source) for source in SOURCES}
_DISPUTES = {
    Dispute.PEOPLE_SPLIT: "People disagree",
    Dispute.PEOPLE_AGAINST_REFERENCE: "People against the reference",
    Dispute.PEOPLE_UNSURE: "People are unsure",
    Dispute.PANEL_SPLIT: "Models disagree",
    Dispute.PANEL_AGAINST_REFERENCE: "Panel against the reference",
}


def _as_text(value: Any) -> Any:
    """Escaping keeps markup out, and this the characters that would reorder or hide what a reader sees."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return "" if value is None else value


_templates = Environment(
    loader=FileSystemLoader([_FOLDER / "templates", _FOLDER.parent]),
    autoescape=True,
    auto_reload=False,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(SOURCES=_SOURCES, DISPUTES=_DISPUTES, ANY=ANY, NONE=NONE, team=None)
_templates.globals.update(FAILURE_MODES=tuple(FailureMode), MAX_TEXT=MAX_TEXT, PAGE_SIZE=PAGE_SIZE)
_templates.filters["words"] = lambda name: (name or "").replace("_", " ")
_templates.filters["thousands"] = "{:,}".format


def compile_templates() -> None:
    """So that nobody waits for it."""
    for path in (_FOLDER / "templates").glob("*.html"):
        _templates.get_template(path.name)


def render(template: str, context: Mapping[str, Any], status: int = 200) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(context), status)


def problem(status: int, message: str) -> HTMLResponse:
    return render("problem.html", {"message": message}, status)
