"""The fields of one object in a user's file, however their keys are spelled."""

from collections.abc import Collection

from simulator.errors import unknown_choice
from simulator.formats.values import fold, quoted, tidy
from simulator.plugins.documents import Entry

MAX_TEXT_CHARACTERS = 100_000

_OTHER_SPELLINGS = {"good_behavior": "good_behaviour", "summary": "description", "exceptions": "errors"}
_OTHER_SPELLINGS |= {"followups": "follow_ups"}
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


class Fields:
    """With `known`, any other key is refused, since it is most likely a mistyped one."""

    def __init__(self, entry: Entry, what: str, known: Collection[str] | None = None) -> None:
        if not isinstance(entry.value, dict):
            raise entry.error(f"expected {what}, with keys and values, but this is {quoted(entry.value)}.")
        self._entry, self._what = entry, what
        self._fields: dict[str, Entry] = {}
        for key, value in entry.value.items():
            name = _OTHER_SPELLINGS.get(fold(key), fold(key))
            if known is not None and name not in known:
                raise entry.at(key).error(unknown_choice("key", key, known))
            if name in self._fields:
                raise entry.at(key).error(f"{name} is given twice.")
            self._fields[name] = entry.at(key, value)

    def __getitem__(self, name: str) -> Entry:
        return self._fields.get(name) or self._entry.at(name)

    def text(self, name: str) -> str:
        if not (text := self.optional_text(name)):
            raise self._entry.error(f"{self._what} needs the key {name}, with some text.")
        return text

    def optional_text(self, name: str) -> str | None:
        """A list of texts becomes one, a line each."""
        return "\n".join(text_of(item) for item in self[name].items()) or None

    def texts(self, name: str) -> tuple[str, ...]:
        """A lone text counts as a list of one."""
        return tuple(filter(None, map(text_of, self[name].items())))

    def flag(self, name: str, *, default: bool) -> bool:
        entry = self[name]
        if entry.value is not None and fold(str(entry.value)) not in _FLAGS:
            raise entry.error(f"expected true or false, but this is {quoted(entry.value)}.")
        return default if entry.value is None else _FLAGS[fold(str(entry.value))]


def text_of(entry: Entry) -> str:
    if isinstance(entry.value, dict | list):
        raise entry.error("expected a text. If it holds a colon or starts with a bracket, put it in quotes.")
    if len(text := tidy(str(entry.value))) > MAX_TEXT_CHARACTERS:
        raise entry.error(f"a text can have at most {MAX_TEXT_CHARACTERS:,} characters.")
    return text
