"""What the actors' models are told, one text file each."""

from functools import cache
from importlib.resources import files

from langchain_core.prompts import PromptTemplate


@cache
def _template(name: str) -> PromptTemplate:
    return PromptTemplate.from_template((files(__name__) / f"{name}.txt").read_text("utf-8").strip())


def prompt(name: str, /, **fields: str) -> str:
    return _template(name).format(**fields)
