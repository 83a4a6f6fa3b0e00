"""Words a fault for the user: the cause, the server's own words, and the fix."""

import os

from simulator.llm.endpoint import Endpoint
from simulator.llm.errors import EndpointError, ModelError, RequestError, RequestErrorKind
from simulator.llm.wire.server_errors import Fault, Kind

_CHECK_SERVER = "Check that the server is running and the URL is right, then run the command again."
_SLOW = "If the server is only slow, set a longer timeout in a profile."

_THIS_REQUEST: dict[Kind, tuple[RequestErrorKind, str]] = {
    Kind.BLOCKED: ("blocked", "The provider's filter blocked the request"),
    Kind.CONTEXT_OVERFLOW: ("context_overflow", "The request, with its token cap, is too large for the model"),
    Kind.CROWDED: ("context_overflow", "The request is too large for the model"),
    Kind.TRUNCATED: ("truncated", "The reply was cut off at the token limit"),
}
_MENDS_WITH_TIME = {
    Kind.TRANSIENT: ("keeps failing", _CHECK_SERVER),
    Kind.UNREACHABLE: ("cannot be reached", _CHECK_SERVER),
    Kind.TIMEOUT: ("does not answer", f"{_CHECK_SERVER} {_SLOW}"),
    Kind.LOADING: ("is still loading its model", "Run the command again when it is ready."),
    Kind.RATE_LIMIT: ("keeps refusing for its rate limit", "Wait, or lower --concurrency, and run the command again."),
    Kind.BILLING: ("has no credit left", "Top up the account, then run the command again."),
    Kind.QUOTA: ("has no quota left for now", "Run the command again later, or raise the quota."),
}
_NEEDS_A_CHANGE = {
    Kind.KEY: ("refused the key", "Check the key in {variable}."),
    Kind.FORBIDDEN: ("denied access", "Check that the key in {variable} may use this model."),
    Kind.MODEL: ("does not know the model {name!r}", "Check the model's name."),
    Kind.NOT_FOUND: ("has no such route or model", "Check the model's name and the URL, which usually ends in /v1."),
    Kind.NO_TOOLS: ("cannot call tools", "Turn on the server's tool calling, or use --tool-protocol json."),
    Kind.TOOL_SCHEMA: ("rejected the tools", "Change the tool that it names, or use --tool-protocol json."),
    Kind.NEEDS_RESPONSES: ("needs the Responses API", 'Set api = "responses" in a profile.'),
    Kind.TEMPLATE: ("has a chat template that refuses the conversation", "Try --tool-protocol json."),
    Kind.REDIRECT: ("redirects, and a key is never sent on", "If you trust the new address, use it as the URL."),
    Kind.TLS: ("failed the TLS handshake", "Check http against https, or name your certificate in SSL_CERT_FILE."),
    Kind.REJECTED: ("rejected the request", "Check the model's name and parameters."),
}


def explain(fault: Fault, endpoint: Endpoint) -> ModelError:
    """The error for a fault that ends either this request or the run."""
    if fault.kind in _THIS_REQUEST:
        kind, cause = _THIS_REQUEST[fault.kind]
        return RequestError(f"{cause} ({fault}).", kind=kind, text=fault.text)
    cause, fix = (_MENDS_WITH_TIME | _NEEDS_A_CHANGE)[fault.kind]
    if endpoint.chat_model is not None:
        cause = "failed" if fault.kind is Kind.REJECTED else cause.format(name=endpoint.name)
        fix = 'Use tool_protocol="json".' if fault.kind is Kind.NO_TOOLS else "Check the chat model, and try again."
        return EndpointError(f"{endpoint.spec} {cause} ({fault}). {fix}", resumable=fault.kind in _MENDS_WITH_TIME)
    if fault.kind in (Kind.KEY, Kind.FORBIDDEN) and not os.environ.get(endpoint.key_variable or "", "").strip():
        cause, fix = "wants a key", "Set it in the environment variable {variable}."
    cause, fix = (text.format(name=endpoint.name, variable=endpoint.key_variable) for text in (cause, fix))
    server = endpoint.spec if endpoint.url in endpoint.spec else f"{endpoint.spec} at {endpoint.url}"
    return EndpointError(f"{server} {cause} ({fault}). {fix}", resumable=fault.kind in _MENDS_WITH_TIME)
