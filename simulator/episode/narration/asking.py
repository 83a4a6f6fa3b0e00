"""Puts a question to a model whose reply is one JSON object."""

from collections.abc import Mapping

from simulator.llm.asker import Asker
from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json, closed_object, parse_json_object


async def ask(asker: Asker, parts: Mapping[str, Mapping[str, str]], keys: Mapping[str, Json]) -> Json:
    """`parts` names the prompt's files, with their fields. A reply that cannot be read is an empty object."""
    prompt = "\n\n".join(fill_prompt("simulator.episode.narration", name, **fields) for name, fields in parts.items())
    answer = await asker.ask([{"role": "user", "content": prompt}], schema=closed_object(**keys))
    return {} if answer.fault else parse_json_object(answer.text) or {}
