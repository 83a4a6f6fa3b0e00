"""The manners in which scripted agents think aloud."""

import re

from toolkits import Texts
from toolkits.fake import Streams

_VOICES = Texts.beside(__file__)
_SPARE_SPACE = re.compile(r"(?<=[ \n]) ")
_THE_USER = re.compile(r"\b[Tt]he user\b(?! (?:account|guide|id|interface|manual|table)\b)")


class Voice:
    def __init__(self, streams: Streams, users_name: str) -> None:
        self._say, self._users_name = streams.say, users_name
        self._phrases = streams.rng("voice").choice(list(_VOICES.table.values()))

    def phrase(self, key: str, purpose: str = "") -> str:
        return self._say(self._phrases[key]).format(purpose=purpose, Purpose=purpose[:1].upper() + purpose[1:])

    def thought(self, noted: str, why: str, intent: str) -> str:
        """What the agent has just seen, why the next move follows, and that move."""
        layout = self._phrases["layout"] if noted else "{why} {intent}"
        thought = _SPARE_SPACE.sub("", layout.format(noted=noted, why=why, intent=intent)).strip()
        for short, full in self._phrases.get("spellings", {}).items():
            thought = thought.replace(short, full)
        return _THE_USER.sub(lambda _: self._users_name, thought) if self._phrases.get("by_name") else thought
