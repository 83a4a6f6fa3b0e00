"""Masks names, numbers and addresses, so that texts which differ in those alone count as one."""

import re
from collections.abc import Iterable, Set

from judge.auditing.surface import Surface

_TOKEN = re.compile(r"\w(?:[\w@./:,'-]*\w)?")
_NUMBER_OR_ADDRESS = re.compile(r"[\d@/]|\.\w\w")
_CAPITAL_INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )[A-Z][\w-]+")
_LOWER_CASE_WORD = re.compile(r"(?<![\w@./-])[a-z]+(?![\w@/-]|\.\w)")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MASKS = re.compile(r"#(?: #)+")


def names_in(texts: Iterable[str]) -> set[str]:
    """The words that are capitalised inside a sentence."""
    return {name for text in texts for name in _CAPITAL_INSIDE_SENTENCE.findall(text)}


def sure_names_in(surface: Surface) -> set[str]:
    """Less those that the record also has in lower case: a title in a document capitalises plain words too."""
    texts = [text for _, text in surface.texts]
    plain = {word for text in texts for word in _LOWER_CASE_WORD.findall(text)}
    # A date often opens with its day, where a capital tells nothing.
    return {*_DAYS, *(day[:3] for day in _DAYS), *(name for name in names_in(texts) if name.lower() not in plain)}


def masked(text: str, names: Set[str]) -> str:
    """A capitalised word before a name is masked with it."""
    words = [word.removesuffix("'s") for word in _TOKEN.findall(text)]
    kept = [
        "#" if word in names or _NUMBER_OR_ADDRESS.search(word) or (word.istitle() and after in names) else word.lower()
        for word, after in zip(words, [*words[1:], ""], strict=False)
    ]
    return _MASKS.sub("#", " ".join(kept))
