"""Takes keys out of what a server sends back."""

import json
import re
from typing import Any
from urllib.parse import quote

# A shorter key is a dummy such as "test", and hiding that word would garble replies.
SHORTEST_REAL_KEY = 8


def spellings(secrets: list[str]) -> list[str]:
    """Each secret as it is, in a URL, and in JSON that is itself inside a string."""
    escaped = [json.dumps(secret)[1:-1] for secret in secrets]
    forms = {*secrets, *escaped, *(quote(secret, safe="") for secret in secrets)}
    forms.update(secret.replace("/", "\\/") for secret in escaped)
    return sorted((form for form in forms if len(form) > 2), key=len, reverse=True)


def redact(value: Any, secrets: list[str], *, is_name: bool = False) -> Any:
    if isinstance(value, dict):
        return {redact(name, secrets, is_name=True): redact(item, secrets) for name, item in value.items()}
    if isinstance(value, list):
        return [redact(item, secrets) for item in value]
    if isinstance(value, str):
        for secret in secrets:
            if len(secret) >= SHORTEST_REAL_KEY:
                value = value.replace(secret, "[redacted]")
            elif not is_name:
                value = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "[redacted]", value)
    return value
