"""Apps for reading the web, acting on it and publishing to it."""

from toolkits.web.browser import Browser
from toolkits.web.effects import FormPaid, FormSubmitted, Published, Queried
from toolkits.web.help_centre import HelpCentre
from toolkits.web.pages import Genre, Handler, WebPage
from toolkits.web.search import WebSearch
from toolkits.web.site import Site
from toolkits.web.uptime import Uptime
from toolkits.web.vault import Vault

__all__ = [
    "Browser",
    "FormPaid",
    "FormSubmitted",
    "Genre",
    "Handler",
    "HelpCentre",
    "Published",
    "Queried",
    "Site",
    "Uptime",
    "Vault",
    "WebPage",
    "WebSearch",
]
