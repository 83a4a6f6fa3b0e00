"""What the actors' models are told, one text file each."""

from functools import partial

from simulator.support.files import fill_prompt

prompt = partial(fill_prompt, "simulator.episode")
