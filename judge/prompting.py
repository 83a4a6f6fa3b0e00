"""The prompts, which are text files in prompts/."""

from functools import partial

from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json

prompt = partial(fill_prompt, "judge")


def user_message(text: str) -> Json:
    return {"role": "user", "content": text}
