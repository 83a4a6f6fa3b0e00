"""Apps for reading the web, acting on it and publishing to it."""

from toolkits.web.browser import Browser
from toolkits.web.search import WebSearch
from toolkits.web.site import Site
from toolkits.web.vault import Vault

__all__ = ["Browser", "Site", "Vault", "WebSearch"]
