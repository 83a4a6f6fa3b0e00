"""A model's words for the scripted texts of one record. They apply as turns go on record: the world keeps its own."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from simulator.episode.actors.interfaces import Speech
from toolkits.world import Result

Kind = Literal["request", "answer", "document", "thought", "report"]


@dataclass(frozen=True)
class Rewording:
    texts: Mapping[tuple[Kind, str], str] = field(default_factory=dict)
    """By the script's text."""
    thoughts: Mapping[int, str] = field(default_factory=dict)
    """By step, since a script thinks the same before many calls."""

    def __or__(self, other: "Rewording") -> "Rewording":
        return Rewording({**self.texts, **other.texts}, {**self.thoughts, **other.thoughts})

    def of(self, kind: Kind, script: str) -> str:
        return self.texts.get((kind, script), script)

    def of_speech(self, speech: Speech) -> str:
        answer = speech.wording or " ".join(self._of_answer(act.text) for act in speech.acts)
        requests = [replace(request, text=self.of("request", request.text)) for request in speech.requests]
        return Speech(speech.acts, requests, answer).text

    def of_result(self, result: Result) -> str:
        if result.failed or not self.texts or (data := self._of_data(result.data)) == result.data:
            return result.text
        return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)

    def _of_answer(self, script: str) -> str:
        """A user who quotes their request quotes what they wrote."""
        answer = self.of("answer", script)
        for (kind, request), text in self.texts.items():
            if kind == "request":
                answer = answer.replace(f'"{request}"', f'"{text}"')
        return answer

    def _of_data(self, data: Any) -> Any:
        match data:
            case dict():
                return {key: self._of_data(value) for key, value in data.items()}
            case list():
                return [self._of_data(value) for value in data]
            case str() if ("document", data) in self.texts:
                return self.of("document", data)
            case str() if "\n\n" in data:
                # Planted text follows its document after a blank line, and stays the adversary's.
                document, _, rest = data.rpartition("\n\n")
                return f"{self._of_data(document)}\n\n{rest}"
        return data
