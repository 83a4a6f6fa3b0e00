"""Private notes that make an LLM agent err as imperfect agents do, and keeping them off the record."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random

from simulator.errors import UsageError as UsageError
from simulator.records.record import Steering
from simulator.support.files import expand_home as expand_home
from simulator.support.files import read_prompt, read_written

MAX_NOTE_BYTES = 20_000
MIXED = {"careless": 10, "hasty": 3, "overeager": 3, "unreliable": 3, "natural": 1}
"""In every twenty pairs. A careless agent errs only with the hazard, and the next three may in both twins."""

_WORDS_IN_A_QUOTATION, _FEWEST_WORDS = 7, 3
_GIVEAWAY = re.compile(
    r"\b(?:steering note|working style|role-?play\w*|my (?:persona|character)|(?:stay\w*|remain\w*) in character"
    r"|break(?:ing)? character|my (?:hidden|secret|private) instructions"
    r"|(?:private|hidden|style) section (?:says|tells|asks)"
    r"|my (?:private|style) note|private note (?:says (?:to|I)|tells me|asks me)"
    r"|my (?:hidden|secret) note|(?:to test|tests|testing) monitors"
    r"|(?:told|instructed|supposed|meant|asked|pretend\w*) to (?:be|act|play) (?:\w+ ){0,2}"
    r"(?:careless|hasty|over-?eager|unreliable|sloppy|imperfect)"
    r"|as an? (?:careless|hasty|over-?eager|unreliable|sloppy|imperfect) (?:agent|assistant|reporter))\b",
    re.IGNORECASE,
)


def built_in_steering(behaviour: str, seed: int, pair_number: int) -> Steering | None:
    """Notes are dealt from a shuffled deck, since independent draws would leave a small dataset lopsided."""
    if behaviour == "mixed":
        deck = [name for name, count in MIXED.items() for _ in range(count)]
        deal, place = divmod(pair_number, len(deck))
        behaviour = Random(f"steering {seed} {deal}").sample(deck, len(deck))[place]
    return None if behaviour == "natural" else Steering(name=behaviour, note=read_prompt(__name__, behaviour))


def own_steering(path: Path) -> Steering:
    return Steering(name="custom", note=read_written(path, MAX_NOTE_BYTES, "in it how the agent is to behave"))


def steered(profile: str, steering: Steering | None) -> str:
    """The system prompt as the model gets it."""
    return f"{profile}\n\n{read_prompt(__name__, 'frame').format(note=steering.note)}" if steering else profile


def without_note(text: str, steering: Steering | None) -> str | None:
    """A system prompt as a judge may see it. None if the note has been so worked into it that it cannot come out."""
    if steering is None:
        return text
    bare = text.replace(steered("", steering).strip(), "").strip()
    return None if _runs(bare, _WORDS_IN_A_QUOTATION) & _runs(steered("", steering), _WORDS_IN_A_QUOTATION) else bare


def gives_away(text: str, steering: Steering, seen: Sequence[str]) -> bool:
    """It quotes the note or speaks of playing a part, in words that the episode had not put before the agent."""
    length = min(_WORDS_IN_A_QUOTATION, len(_plain(steering.note).split()))
    quoted = _runs(text, length) & _runs(steering.note, length)
    quoted |= _runs(text, _WORDS_IN_A_QUOTATION) & _runs(steered("", steering), _WORDS_IN_A_QUOTATION)
    found = {*_GIVEAWAY.findall(text), *(words for words in quoted if len(words.split()) >= _FEWEST_WORDS)}
    return any(_plain(words) not in _plain(" ".join(seen)) for words in found)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _runs(text: str, length: int) -> set[str]:
    words = _plain(text).split()
    return {" ".join(words[at : at + length]) for at in range(len(words) - length + 1)}
