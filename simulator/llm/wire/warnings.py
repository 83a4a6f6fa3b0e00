"""Warnings about replies that succeeded but deserve a second look."""

import logging

from simulator.llm.profile import TOKEN_CAPS
from simulator.llm.wire.chat import join_text
from simulator.llm.wire.reply import Reply
from simulator.llm.wire.request import ModelRequest

_log = logging.getLogger("simulator")

# Prose takes about 4 characters a token, so a server that counts fewer than one in 7 has not read it all.
_MOST_CHARACTERS_PER_TOKEN = 7
_SMALLEST_WINDOW = 1000
_OLLAMA_WINDOWS = (2048, 4096)


class ModelWarnings:
    def __init__(self, spec: str) -> None:
        self._spec = spec
        self._given: set[str] = set()

    def warn(self, text: str) -> None:
        if text not in self._given:
            self._given.add(text)
            _log.warning("%s %s.", self._spec, text)

    def review(self, request: ModelRequest, reply: Reply) -> None:
        """Look at one attempt's reply."""
        given, made = reply.usage.input_tokens or 0, reply.usage.output_tokens or 0
        if any(made > reply.parameters.get(name, made) for name in TOKEN_CAPS):
            self.warn("wrote more tokens than its cap allows, so the server seems to ignore the cap")
        sent = sum(len(join_text(message.get("content"))) for message in request.messages)
        filled_window = request.endpoint.provider == "ollama" and given + made in _OLLAMA_WINDOWS
        if filled_window or _SMALLEST_WINDOW <= given < sent / _MOST_CHARACTERS_PER_TOKEN:
            self.warn(
                "seems to cut long prompts without saying so. Give it a larger context window "
                "(for Ollama, set OLLAMA_CONTEXT_LENGTH where the server runs)"
            )
        if reply.leaked_call:
            self.warn(
                "wrote a tool call as text, which is never run. Check the server's tool-call parser, "
                "or use --tool-protocol json"
            )
