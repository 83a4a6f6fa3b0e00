"""Tells one chat model from another, for the cache and a dataset's settings. Only a digest is kept, and no key."""

import hashlib
import json
import sys
import weakref
from pathlib import Path, PurePath
from secrets import token_hex
from typing import Any

from langchain_core.language_models import BaseChatModel
from pydantic import BaseModel, SecretBytes, SecretStr

from simulator.llm.endpoint import Endpoint
from simulator.llm.profile import find_key, looks_like_key
from simulator.support.jsontext import MAX_DEPTH
from simulator.support.text import printable

_tokens: dict[int, str] = {}


def endpoint_of(model: BaseChatModel) -> Endpoint:
    """The digest covers the class and its settings. Where those may not tell all, it holds for this one object."""
    kind, opaque = type(model), list[object]()
    known_as, described = _known_as(model), describe(model, opaque)
    if not model.name and (opaque or not known_as or not _is_installed(kind)):
        described.append(_token(model))
    digest = hashlib.sha256(json.dumps(described, sort_keys=True).encode()).hexdigest()[:16]
    name = next(text for text in (model.name, known_as, kind.__name__) if text and not looks_like_key(text))
    return Endpoint(
        spec=f"langchain/{printable(name)}",
        name=printable(name),
        url=f"langchain:{kind.__name__}/{digest}",
        api="chat",
        tool_protocol="json" if kind.bind_tools is BaseChatModel.bind_tools else "native",
        chat_model=model,
    )


def describe(model: BaseChatModel, opaque: list[object]) -> list[Any]:
    """Its class and settings, which are the same in another process. Those that cannot be told go to `opaque`."""
    kind, settings = type(model), _plain(model, opaque)
    identifying = _plain(dict(model._identifying_params), opaque)
    return [kind.__module__, kind.__qualname__, _known_as(model), settings, _servers(model), identifying]


def _known_as(model: BaseChatModel) -> str | None:
    return model._get_ls_params().get("ls_model_name")


def secrets_of(model: BaseChatModel) -> list[str]:
    fields = vars(model).items()
    hidden = [value.get_secret_value() for _, value in fields if isinstance(value, SecretStr)]
    return [*hidden, *(value for name, value in fields if _is_key(name, value) and isinstance(value, str))]


def _is_key(name: str, value: Any) -> bool:
    return isinstance(value, SecretStr | SecretBytes) or (isinstance(value, str) and bool(find_key({name: "text"})))


def _plain(value: Any, opaque: list[object], depth: int = 0) -> Any:
    """As JSON, without keys, so that a new key resumes the old dataset. What has no such form goes to `opaque`."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, BaseModel):
        value = {name: getattr(value, name, None) for name, it in type(value).model_fields.items() if not it.exclude}
    if depth < MAX_DEPTH and isinstance(value, dict):
        kept = {str(name): item for name, item in value.items() if not _is_key(str(name), item)}
        return {name: _plain(item, opaque, depth + 1) for name, item in kept.items() if item is not None}
    if depth < MAX_DEPTH and isinstance(value, list | tuple):
        return [_plain(item, opaque, depth + 1) for item in value]
    opaque.append(value)
    return type(value).__qualname__


def _servers(model: BaseChatModel) -> list[str]:
    """A client may have taken its URL from the environment, so that no field shows it."""
    parts = [
        *(getattr(model, name, None) for name in type(model).model_fields),
        *(model.__pydantic_private__ or {}).values(),
    ]
    clients = [*parts, *(getattr(part, "_client", None) for part in parts)]
    return sorted({str(url) for client in clients if (url := getattr(client, "base_url", None))})


def _is_installed(kind: type) -> bool:
    """A class of the user's own may have been edited since the last run."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def _token(model: BaseChatModel) -> str:
    if id(model) not in _tokens:
        _tokens[id(model)] = token_hex(16)
        weakref.finalize(model, _tokens.pop, id(model))
    return _tokens[id(model)]
