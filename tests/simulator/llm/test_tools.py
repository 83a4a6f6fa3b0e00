import json
from typing import Literal

import pytest
from pydantic import BaseModel

from simulator.llm import EndpointError
from simulator.llm.wire.tools import portable_tools


class Folder(BaseModel):
    title: str
    children: list["Folder"]


class Arguments(BaseModel):
    folder: Folder
    kind: Literal["copy"]
    span: tuple[int, int]
    labels: dict[str, str]


def portable(schema, provider=None):
    return portable_tools([{"name": "f", "parameters": schema}], provider).declarations[0]["parameters"]


def test_pydantic_schemas_become_plain():
    schema = Arguments.model_json_schema()
    result = portable(schema)
    properties = result["properties"]
    assert "$" not in json.dumps(result)
    assert properties["folder"]["properties"]["title"] == {"type": "string"}
    assert properties["folder"]["properties"]["children"]["items"]["type"] == "object"
    assert properties["kind"]["enum"] == ["copy"]
    assert properties["span"]["items"] == {"type": "integer"}
    assert properties["labels"] == {"type": "object", "properties": {}, "additionalProperties": {"type": "string"}}
    assert "additionalProperties" not in json.dumps(portable(schema, "gemini"))
    assert schema == Arguments.model_json_schema()


def test_the_root_is_always_one_object():
    a, b = {"type": "string"}, {"type": "integer"}
    branches = [{"properties": {"a": a}, "required": ["a"]}, {"properties": {"a": a, "b": b}, "required": ["a", "b"]}]
    assert portable({"oneOf": branches}) == {"type": "object", "properties": {"a": a, "b": b}, "required": ["a"]}
    assert portable({}) == {"type": "object", "properties": {}}


def test_renaming_is_reversible():
    assert portable_tools([{"name": "2fa.send"}]).names == {"_2fa_send": "2fa.send"}
    with pytest.raises(EndpointError, match="share a name"):
        portable_tools([{"name": "a.b"}, {"name": "a_b"}])


def test_a_tool_that_is_edited_in_place_is_rewritten_afresh():
    tool = {"name": "pay", "parameters": {"type": "object", "properties": {"sure": {"const": 1}}}}
    assert portable_tools([tool]) is portable_tools([dict(tool)])
    tool["parameters"]["properties"]["sure"]["const"] = True
    assert portable_tools([tool]).declarations[0]["parameters"]["properties"]["sure"]["enum"][0] is True
