"""Rewrites tool declarations into the subset of names and JSON Schema that every server accepts."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from simulator.llm.errors import EndpointError
from simulator.support.jsontext import Json, as_dict, as_list

_DROPPED = {"$defs", "definitions", "$schema", "$id", "$comment", "title", "discriminator"}
_SUBSCHEMAS = {"items", "additionalProperties", "propertyNames", "contains", "not"}
_SUBSCHEMA_LISTS = {"anyOf", "oneOf", "allOf", "prefixItems"}


@dataclass(frozen=True)
class Toolset:
    declarations: list[Json]
    names: dict[str, str]
    """The caller's name for each name on the wire."""


def portable_tools(tools: Sequence[Json], provider: str | None = None) -> Toolset:
    """Every turn offers the same tools again, so the result is shared and must not be changed."""
    return _portable_tools(json.dumps(list(tools)), provider)


@lru_cache(maxsize=512)
def _portable_tools(encoded: str, provider: str | None) -> Toolset:
    dropped = _DROPPED | {"additionalProperties", "propertyNames"} if provider == "gemini" else _DROPPED
    toolset = Toolset([], {})
    for tool in json.loads(encoded):
        name = portable_name(tool["name"])
        if name in toolset.names:
            raise EndpointError(f"The tools {toolset.names[name]!r} and {tool['name']!r} share a name. Rename one.")
        schema = tool.get("parameters") or {}
        declaration = {"name": name, "parameters": _object_root(_rewrite(schema, schema, dropped, ()))}
        if tool.get("description"):
            declaration["description"] = tool["description"]
        toolset.names[name] = tool["name"]
        toolset.declarations.append(declaration)
    return toolset


def portable_name(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return (name if re.match("[A-Za-z_]", name) else f"_{name}")[:64]


def is_strict(schema: Any) -> bool:
    """Whether a server can enforce this schema in strict mode: closed objects whose keys are all required."""
    if isinstance(schema, list):
        return all(map(is_strict, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        all_required = set(as_list(schema.get("required"))) == set(as_dict(schema.get("properties")))
        if not all_required or schema.get("additionalProperties") is not False:
            return False
    return not schema.keys() & {"oneOf", "allOf", "not"} and all(map(is_strict, schema.values()))


def _rewrite(schema: Any, root: Json, dropped: set[str], open_references: tuple[str, ...]) -> Any:
    if not isinstance(schema, dict):
        return schema
    if isinstance(reference := schema.get("$ref"), str):
        # A type that holds itself cannot be spelled out, so the inner one is any object.
        target = {"type": "object"} if reference in open_references else _look_up(reference, root)
        siblings = {keyword: value for keyword, value in schema.items() if keyword != "$ref"}
        return _rewrite(target | siblings, root, dropped, (*open_references, reference))

    def rewrite(part: Any) -> Any:
        return _rewrite(part, root, dropped, open_references)

    result: Json = {}
    for keyword, value in schema.items():
        if keyword == "properties":
            result[keyword] = {name: rewrite(part) for name, part in as_dict(value).items()}
        elif keyword in _SUBSCHEMA_LISTS:
            result["anyOf" if keyword == "oneOf" else keyword] = [rewrite(part) for part in as_list(value)]
        elif keyword == "const":
            result["enum"] = [value]
        else:
            result[keyword] = rewrite(value) if keyword in _SUBSCHEMAS else value
    return {keyword: value for keyword, value in _complete(result).items() if keyword not in dropped}


def _complete(schema: Json) -> Json:
    if len(schema.get("allOf", ())) == 1:
        schema = as_dict(schema.pop("allOf")[0]) | schema
    if positions := schema.pop("prefixItems", None):
        kinds = [kind for index, kind in enumerate(positions) if kind not in positions[:index]]
        schema["items"] = kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
    types = as_list(schema.get("type")) or [schema.get("type")]
    if "array" in types:
        schema.setdefault("items", {})
    if "object" in types and "properties" not in schema:
        # A grammar built from empty properties alone would allow nothing but {}.
        schema = {"properties": {}, "additionalProperties": True} | schema
    return schema


def _look_up(reference: str, root: Json) -> Json:
    target: Any = root if reference.startswith("#") else {}
    for step in reference.split("/")[1:]:
        target = as_dict(target).get(step.replace("~1", "/").replace("~0", "~"))
    return as_dict(target)


def _object_root(schema: Json) -> Json:
    """OpenAI takes only a plain object at the root, so alternatives are merged into one looser object."""
    root = {key: value for key, value in schema.items() if key not in ("anyOf", "allOf", "enum", "not")}
    alternatives, parts = ([as_dict(part) for part in schema.get(key, ())] for key in ("anyOf", "allOf"))
    variants: dict[str, list[Any]] = {}
    for part in (root, *parts, *alternatives):
        for name, variant in part.get("properties", {}).items():
            if variant not in variants.setdefault(name, []):
                variants[name].append(variant)
    properties = {name: found[0] if len(found) == 1 else {"anyOf": found} for name, found in variants.items()}
    required = [name for part in (root, *parts) for name in part.get("required", ())]
    if alternatives:
        required += [name for name in properties if all(name in part.get("required", ()) for part in alternatives)]
    root |= {"type": "object", "properties": properties}
    return root | {"required": list(dict.fromkeys(required))} if required else root
