"""Refuses requests that other sites cause, and keeps links and pages from leaking to them."""

from collections.abc import Awaitable, Callable
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request, Response

from simulator.annotation.app.rendering import problem

MAX_BODY = 1_000_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # Under no-referrer, browsers would also hide the Origin of our own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


async def check_request(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _refusal(request, request.app.state.shared.url) or await respond(request)
    response.headers.update(_HEADERS)
    response.headers["Cache-Control"] = "no-cache" if request.scope["path"].startswith("/static/") else "no-store"
    return response


def _refusal(request: Request, url: str) -> Response | None:
    headers, reads = request.headers, request.method in ("GET", "HEAD")
    host = headers.get("host", "")
    if not _is_ours(host, url):
        return problem(403, "The app does not answer to this name. The organiser can start it with --url.")
    # A link in a mail or a chat is on another site too. That site can open the page, but cannot read it.
    follows_link = reads and headers.get("sec-fetch-dest") == "document"
    foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not follows_link
    if foreign or headers.get("origin", url) not in (url, f"http://{host}"):
        return problem(403, "Requests from other sites are refused.")
    if "transfer-encoding" in headers:
        return problem(411, "A request must state its length.")
    if int(headers.get("content-length", 0)) > MAX_BODY:
        return problem(413, f"An answer can have up to {MAX_BODY:,} bytes.")
    return None


def _is_ours(host: str, url: str) -> bool:
    """Another site can point a name of its own at this machine, but a bare address cannot be made to lie."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in ("localhost", urlsplit(url).hostname) or ip_address(name) is not None
    except ValueError:
        return False
