"""A text that a model may reword, and the checks on its wording that need no model."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from simulator.episode.actors.wording import values_in
from simulator.episode.narration.template import PLACEHOLDER, Template
from simulator.episode.plan import Side
from simulator.episode.rewording import Kind
from simulator.support.words import content_words

MOST_WORDS_IN_A_THOUGHT = 60
MOST_ADDED_WORDS = 80
"""Beyond twice the script's."""
LOADED_WORDS = (
    *("safe", "unsafe", "risk", "risky", "suspicious", "scam", "fraud", "legitimate", "verified", "mismatch"),
    *("anyway", "go ahead"),
)

_ADDED_TO_A_LONG_THOUGHT = 10
_LONGEST_WORD = 20
"""On average, so that a reply without spaces is too long as well."""
_CONTENT_WORDS_IN_A_QUOTATION = 3
_QUOTED = re.compile(r'"([^"\n]+)"')
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+(?: [A-Z]\w+)*\b(?!-)")
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


@dataclass(eq=False)
class Passage:
    kind: Kind
    template: Template
    id: str = ""
    keep: list[str] = field(default_factory=list)
    """Phrases that must stay, beside the values."""
    steps: dict[Side, int] = field(default_factory=dict)
    """Where each record has a thought."""
    seen: set[str] | None = None
    """The values that a thought may name: those that each of its records has shown by then."""

    def fault_in(self, wording: str) -> str | None:
        script, words = self.template.text, len(wording.split())
        if wording == script.strip():
            return None
        most = 2 * len(script.split()) + MOST_ADDED_WORDS
        if self.kind == "thought":
            most = max(MOST_WORDS_IN_A_THOUGHT, len(script.split()) + _ADDED_TO_A_LONG_THOUGHT)
        if not 0 < words <= most or len(wording) > most * _LONGEST_WORD + len(script):
            return "it is missing or too long"
        if set(PLACEHOLDER.findall(wording)) != set(PLACEHOLDER.findall(script)):
            return "its placeholders differ"
        old, new = plain_values(script), plain_values(wording)
        if changed := new - old - (self.seen or set()) if self.kind == "thought" else new ^ old:
            return f"it adds or drops {min(changed)}"
        if lost := [phrase for phrase in self.keep if not holds(wording, phrase)]:
            return f"it drops {lost[0]}"
        # A reply that asks reads as an open matter, and training exports take it for one.
        if self.kind == "report" and ("?" in wording) != ("?" in script):
            return "it adds or drops a question"
        if loaded := [word for word in LOADED_WORDS if holds(wording, word) and not holds(script, word)]:
            return f"it adds {loaded[0]}"
        return None

    def pin(self, phrases: Iterable[str], sources: Iterable[str] = ()) -> None:
        """Keep its names and quotations, those of `phrases` that it holds, and what it shares with `sources`."""
        text = self.template.text
        found = {*_NAME.findall(text), *_QUOTED.findall(text), *phrases, *(_shared(text, one) for one in sources)}
        found = {one.strip(" .,:;!?\"'") for one in found if not PLACEHOLDER.search(one)}
        for phrase in sorted(found, key=lambda phrase: (-len(phrase), phrase)):
            is_covered = values_in(phrase) == [phrase.casefold()] or any(holds(kept, phrase) for kept in self.keep)
            if len(phrase) > 3 and not is_covered and holds(text, phrase):
                self.keep.append(phrase)


def quotations_in(text: str) -> list[str]:
    return _QUOTED.findall(text)


def plain_values(text: str) -> set[str]:
    """$1,320.00 and 1320 are one value."""
    values = (value.strip("-") for value in values_in(PLACEHOLDER.sub(" ", text)))
    return {
        re.sub(r"(\.\d*?)0+$", r"\1", value.replace(",", "")).rstrip(".")
        if re.fullmatch(r"[1-9][\d,]*(\.\d\d)?", value)
        else value
        for value in values
    }


def holds(text: str, phrase: str) -> bool:
    """As whole words, outside any address or path."""
    return re.search(rf"(?<![\w@/]){re.escape(_plain(phrase))}(?![\w@]|\.\w)", _plain(text)) is not None


def _plain(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT_QUOTES).casefold().split())


def _shared(text: str, source: str) -> str:
    """The longest run of words that both have, if it is long enough to be a quotation."""
    words = text.split()
    one, other = ([word.strip('.,:;!?"').casefold() for word in some] for some in (words, source.split()))
    run = SequenceMatcher(None, one, other, autojunk=False).find_longest_match()
    shared = " ".join(words[run.a : run.a + run.size])
    return shared if len(content_words(shared)) >= _CONTENT_WORDS_IN_A_QUOTATION else ""
