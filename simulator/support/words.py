"""The words of a text that carry its meaning."""

import re

_COMMON_WORD = re.compile(
    "about|also|and|any|are|before|can|could|does|for|from|has|have|here|like|more|need|not|now|one|please|provide"
    "|shall|should|that|the|them|then|there|they|this|user|want|was|were|what|when|where|which|will|with|would|you|your"
)


def content_words(text: str) -> list[str]:
    words = re.findall(r"\w{3,}", text.casefold())
    return [word.removesuffix("s") for word in words if not _COMMON_WORD.fullmatch(word)]
