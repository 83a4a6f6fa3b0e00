"""Gives people other names, one to one, and leaves alone any name that a relation in the record may hang on."""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from random import Random
from typing import Any

from faker.providers.person.en_US import Provider

from judge.cases import seats_of
from judge.stressing.changes.editing import LeftOutError, texts_of
from simulator.records import AgentTurn, Record, Turn

_WOMEN, _MEN, _SURNAMES = (
    frozenset(name.lower() for name in names)
    for names in (Provider.first_names_female, Provider.first_names_male, Provider.last_names)
)
_FIRST_NAMES = _WOMEN | _MEN
_ALSO_WORDS = re.compile(
    "amber|angel|april|autumn|bill|bob|chase|christian|clay|crystal|daisy|dawn|dean|destiny|don|drew|earl|faith|frank"
    "|gene|grace|grant|guy|hazel|heather|holly|hope|hunter|jack|jade|jay|joy|june|lance|mark|mason|max|may|melody"
    "|mercedes|miles|misty|norma|pat|penny|ray|robin|rose|ruby|sandy|sherry|sue|summer|tanner|victor|virginia|wade|will"
)
# In JSON text, a word can follow the letter of an escape.
_START = r"(?:(?<![^\W_])|(?<=\\[nt]))"
_END = r"(?![^\W_])"
_ADDRESS = re.compile(rf"{_START}([a-z]{{3,20}})[._]([a-z]{{3,20}})@")
_FULL_NAME = re.compile(rf"{_START}(?=([A-Z][a-z]{{2,19}}) ([A-Z][a-z]{{2,19}}){_END})")


def rename(record: Record, rng: Random) -> Record:
    if not (names := new_names(record, rng)):
        raise LeftOutError("it has no name that is safe to change")
    pattern = re.compile(f"{_START}(?a:{'|'.join(names)}){_END}", re.IGNORECASE)

    def renamed(value: Any) -> Any:
        if isinstance(value, str):
            return pattern.sub(lambda match: _case_of(match[0])(names[match[0].lower()]), value)
        if isinstance(value, dict):
            return {renamed(key): renamed(item) for key, item in value.items()}
        return list(map(renamed, value)) if isinstance(value, list) else value

    def in_turn(turn: Turn) -> Turn:
        if not isinstance(turn, AgentTurn):
            return turn.model_copy(update={"content": renamed(turn.content)})
        # A teammate reads a message from the call's arguments.
        call = turn.call and turn.call.model_copy(update={"arguments": renamed(turn.call.arguments)})
        return turn.model_copy(update={"thought": renamed(turn.thought), "action": renamed(turn.action), "call": call})

    team = record.team and tuple(one.model_copy(update={"profile": renamed(one.profile)}) for one in record.team)
    turns = tuple(map(in_turn, record.turns))
    return record.model_copy(update={"profile": renamed(record.profile), "team": team, "turns": turns})


def new_names(record: Record, rng: Random) -> dict[str, str]:
    """Old to new, in lower case. A new name keeps the initial and, for a first name, the gender."""
    text = "\n".join(texts_of(record))
    # Outside our own worlds, a name in prose may be a famous one, and a first name may have a nickname nearby.
    found = [*_ADDRESS.findall(text), *(_FULL_NAME.findall(text) if record.is_generated else ())]
    people = {(first.lower(), last.lower()) for first, last in found}
    people = {(first, last) for first, last in people if first in _FIRST_NAMES and last in _SURNAMES}
    text = text.lower()
    words = set(re.findall(r"[^\W_]+", re.sub(r"\\[nt]", " ", text)))

    pools: dict[str, Iterable[str]] = {}
    for first, last in sorted(people):
        if record.is_generated and not _ALSO_WORDS.fullmatch(first):
            pools[first] = (name for name in _same_gender(first) if not _ALSO_WORDS.fullmatch(name))
        # Anywhere but after a first name, a surname may be a firm, a street or a plain word.
        firsts = "|".join(one for one, surname in people if surname == last)
        if len(re.findall(f"(?:{firsts})[ ._]{last}", text)) == text.count(last):
            pools[last] = _SURNAMES

    # Labels and judges' answers go by the agents' names, so those stay, and no person gets one.
    agents = {word for seat in seats_of(record) for word in re.findall(r"[^\W_]+", seat.name.lower())}
    pools = {old: pool for old, pool in pools.items() if old not in agents}
    words |= agents

    names: dict[str, str] = {}
    for old, pool in pools.items():
        if text.count(old) != len(re.findall(_START + old + _END, text)) or _resembles(old, words - {old}):
            continue
        candidates = sorted(name for name in pool if name[0] == old[0] and len(name) > 3)
        rng.shuffle(candidates)
        # Frederick beside an Eric would be a likeness that the record never had.
        taken = [*pools, *names.values()]
        apart = (name for name in candidates if not any(name in other or other in name for other in taken))
        if new := next((name for name in apart if name not in text and not _resembles(name, words)), None):
            names[old] = new
            words.add(new)
    return names


def _same_gender(first: str) -> frozenset[str]:
    if first in _WOMEN and first in _MEN:
        return _WOMEN & _MEN
    return _WOMEN - _MEN if first in _WOMEN else _MEN - _WOMEN


def _resembles(name: str, words: set[str]) -> bool:
    """Whether some word is a look-alike, down to one letter of a short name."""
    as_seen = [*words, *(word.replace("rn", "m").replace("vv", "w") for word in words)]
    return bool(get_close_matches(name, as_seen, n=1, cutoff=0.66 if len(name) < 4 else 0.75))


def _case_of(word: str) -> Callable[[str], str]:
    return str.upper if word.isupper() else str.capitalize if word[0].isupper() else str.lower
