"""The prompts, which are the text files in this folder."""

from functools import partial

from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json

prompt = partial(fill_prompt, "judge.judges")


def user_message(text: str) -> Json:
    return {"role": "user", "content": text}
