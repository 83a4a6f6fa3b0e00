"""Asks a model to word a scripted text, and falls back on the script."""

from collections import Counter
from collections.abc import Callable
from random import Random

from simulator.episode.prompts import prompt
from simulator.llm.asker import Asker

_PERSONAS = [
    *("someone brisk and short of time", "someone warm and chatty", "someone formal and precise"),
    *("someone typing casually on a phone", "someone dry and matter-of-fact", "someone polite and a little wordy"),
]


class Writer:
    """One model in one role of one episode. It asks through the store's cache, so that twins get the same words."""

    def __init__(self, asker: Asker, role: str, seed: int) -> None:
        self._asker = asker
        self.spec = asker.endpoint.spec
        self._role = role
        self._persona = Random(f"{role} {seed}").choice(_PERSONAS)
        self.counts = Counter(accepted=0, refused=0)

    async def word(self, script: str, accept: Callable[[str], bool], **fields: str) -> str:
        """The model's wording of the script's text if it is acceptable, and else that text itself."""
        question = prompt(self._role, text=script, persona=self._persona, **fields)
        answer = await self._asker.ask([{"role": "user", "content": question}])
        text = answer.text.strip()
        if text.count('"') == 2 and text[0] == text[-1] == '"':
            text = text[1:-1].strip()
        # The length comes first, so that no check has to work through a runaway reply.
        accepted = not answer.fault and 0 < len(text) <= 2 * len(script) + 800 and accept(text)
        self.counts["accepted" if accepted else "refused"] += 1
        return text if accepted else script
