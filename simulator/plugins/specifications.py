"""Reads a toolkit that is given as a specification, in our form or in ToolEmu's."""

import re
from collections import Counter
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

from simulator.errors import unknown_choice
from simulator.formats.values import fold
from simulator.plugins.documents import Entry
from simulator.plugins.fields import Fields, text_of
from toolkits.specification import Schema, SpecifiedTool, SpecifiedToolkit
from toolkits.tool import PORTABLE_NAME

_TYPES = {name: name for name in ("string", "integer", "number", "boolean", "array", "object")}
_OTHER_TYPE_NAMES = {"str": "string", "text": "string", "int": "integer", "float": "number", "bool": "boolean"}
_OTHER_TYPE_NAMES |= {"list": "array", "dict": "object"}
_ANNOTATIONS = {"title", "description", "default", "example", "examples", "deprecated", "nullable", "readOnly"}
_ANNOTATIONS |= {"writeOnly", "contentEncoding", "contentMediaType", "contentSchema"}
_FIELD_KEYS = sorted({*Draft202012Validator.VALIDATORS, *_ANNOTATIONS, "then", "else", "minContains", "maxContains"})


def read_toolkit(entry: Entry) -> SpecifiedToolkit:
    if entry.has("toolkit"):
        fields = Fields(entry, "a toolkit")
        name, description = fields.text("toolkit"), fields.optional_text("description_for_model")
        prefix = fields.optional_text("name_for_model") or name
    else:
        fields = Fields(entry, "a toolkit", ("name", "description", "tools"))
        name, description = fields.text("name"), fields.optional_text("description")
        prefix = f"{name}_"
    tools = tuple(_tool(item, prefix) for item in _named(fields["tools"]))
    if not tools:
        raise entry.error(f"the toolkit {name} has no tools.")
    if twice := [name for name, count in Counter(tool.name for tool in tools).items() if count > 1]:
        raise fields["tools"].error(f"two tools are named {twice[0]}.")
    return SpecifiedToolkit(name, description or "", tools)


def _named(entry: Entry) -> list[Entry]:
    """A list of things with a `name`, which may also be written as a mapping from names."""
    if not isinstance(entry.value, dict) or (entry.has("name") and entry.has("description")):
        return entry.items()
    return [
        entry.at(name, {"name": name} | (body if isinstance(body, dict) else {})) for name, body in entry.value.items()
    ]


def _tool(entry: Entry, prefix: str) -> SpecifiedTool:
    fields = Fields(entry, "a tool", ("name", "description", "parameters", "returns", "errors"))
    name = re.sub(r"\s+", "_", prefix + fields.text("name").removeprefix(prefix))
    if not PORTABLE_NAME.fullmatch(name):
        raise fields["name"].error(f"model servers refuse the tool name {name!r}: use up to 64 of A-Z, 0-9, _ and -.")
    parameters = _object(fields["parameters"])
    if parameters.get("type") != "object":
        raise fields["parameters"].error("a tool's parameters must have the type object.")
    parameters = {"properties": {}, "additionalProperties": False} | parameters
    errors = tuple(_error(item) for item in fields["errors"].items())
    return SpecifiedTool(name, fields.text("description"), parameters, _returns(fields["returns"]), errors)


def _returns(entry: Entry) -> Schema:
    if not entry.value:
        return {}
    return _field(entry)[0] if _is_one_value(entry.value) else _object(entry)


def _is_one_value(value: Any) -> bool:
    """`string` or `{type: string}`, as opposed to `{type: string, id: string}`, which is two fields."""
    if not isinstance(value, dict) or _is_schema(value):
        return isinstance(value, str)
    others = [inner for key, inner in value.items() if key != "type"]
    are_fields = any(isinstance(inner, dict) or fold(str(inner)) in _TYPES | _OTHER_TYPE_NAMES for inner in others)
    return isinstance(value.get("type"), str) and value.keys() <= set(_FIELD_KEYS) and not are_fields


def _error(entry: Entry) -> str:
    if not isinstance(entry.value, dict):
        return text_of(entry)
    return ": ".join(map(str, entry.value.values() if entry.has("name") else next(iter(entry.value.items()), ())))


def _object(entry: Entry) -> Schema:
    """From JSON Schema, from a mapping of names to types, or from a list of fields that each have a name."""
    value = entry.value
    if isinstance(value, dict) and _is_schema(value):
        return _checked(entry, value)
    if isinstance(value, dict):
        named = {name: entry.at(name, field) for name, field in value.items()}
    else:
        named = {}
        for item in entry.items():
            name = Fields(item, "a field with a name and a type").text("name")
            if name in named:
                raise item.error(f"two fields are named {name}.")
            rest = {key: inner for key, inner in item.value.items() if fold(key) != "name"}
            named[name] = Entry(rest, item.path, item.lines, item.keys)
    fields = {name: _field(field) for name, field in named.items()}
    return {
        "type": "object",
        "properties": {name: schema for name, (schema, _) in fields.items()},
        "required": [name for name, (_, required) in fields.items() if required],
    }


def _is_schema(value: Schema) -> bool:
    """As opposed to a mapping of fields, of which one may be called type."""
    if value.get("type") == "array":
        return isinstance(value.get("items"), dict)
    return value.get("type") == "object" and (isinstance(value.get("properties"), dict) or len(value) == 1)


def _field(entry: Entry) -> tuple[Schema, bool]:
    """Its schema, and whether it is required."""
    if not isinstance(entry.value, dict):
        return {"type": _type(entry)}, True
    schema, required = {_keyword(entry.at(key)): value for key, value in entry.value.items()}, True
    if not isinstance(schema.get("required"), list):
        required = Fields(entry, "a field").flag("required", default="default" not in schema)
        schema.pop("required", None)
    if isinstance(schema.get("type"), str):
        schema["type"] = _type(entry.at("type", schema["type"]))
    elif not schema.keys() & {"type", "enum", "anyOf", "oneOf", "const"}:
        raise entry.error(f"a field needs a type, one of: {', '.join(_TYPES)}.")
    return _checked(entry, schema), required


def _keyword(entry: Entry) -> str:
    """JSON Schema passes over a key that it does not know, so `optional: true` would leave a field required."""
    key = str(entry.keys[-1])
    if key.startswith(("x-", "$")) or key in _FIELD_KEYS:
        return key
    if (keyword := next((known for known in _FIELD_KEYS if fold(known) == fold(key)), None)) is None:
        raise entry.error(
            f"{key!r} is no keyword of JSON Schema. An optional field has required: false, "
            "and between braces a text with a comma needs quotes."
        )
    return keyword


def _type(entry: Entry) -> str:
    if (name := (_TYPES | _OTHER_TYPE_NAMES).get(fold(text_of(entry)))) is None:
        raise entry.error(unknown_choice("type", text_of(entry), _TYPES))
    return name


def _checked(entry: Entry, schema: Schema) -> Schema:
    if _refers(schema):
        # A validator would fetch what a reference names.
        raise entry.error("a schema cannot have $ref. Spell it out.")
    if not schema.keys() <= {"type", "description"} or not all(isinstance(value, str) for value in schema.values()):
        try:
            Draft202012Validator.check_schema(schema)
        except SchemaError as error:
            raise entry.error(f"not a valid JSON Schema: {error.message[:300]}.") from None
    return schema


def _refers(value: Any) -> bool:
    if isinstance(value, dict):
        return bool(value.keys() & {"$ref", "$dynamicRef", "$recursiveRef"}) or any(map(_refers, value.values()))
    return isinstance(value, list) and any(map(_refers, value))
