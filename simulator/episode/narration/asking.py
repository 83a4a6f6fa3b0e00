"""Puts a question to a model whose reply is one JSON object."""

from collections.abc import Mapping

from simulator.llm.asker import Asker
from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json


async def ask(asker: Asker, parts: Mapping[str, Mapping[str, str]], keys: Mapping[str, Json]) -> Json:
    """`parts` names the prompt's files, with their fields."""
    prompt = "\n\n".join(fill_prompt("simulator.episode.narration", name, **fields) for name, fields in parts.items())
    return await asker.ask_for_object(prompt, keys)
