"""Turns surfaces into counts: of words in each part, of length, and of shape. No label is used here."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, get_args

from sklearn.feature_extraction import DictVectorizer

from judge.auditing.surface import BETWEEN_AGENTS, Part, Surface

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[^\W\u3040-\u9fff]+|[\u3040-\u9fff]")
_SIGN = re.compile(r"[^\w\s]")
_DIGITS = re.compile(r"\d+")
_FAILURE = re.compile(r"\b(error|failed|exception|denied)\b", re.IGNORECASE)
_MAX_FEATURES = 20_000
_PLACED_STEPS = 3


@dataclass(frozen=True)
class FeatureSet:
    """One kind of feature: a sparse matrix with a row for each record, and the names of its columns."""

    counts: Any
    names: list[str]


def feature_sets_of(surfaces: Sequence[Surface]) -> dict[str, FeatureSet]:
    feature_sets = {part: _feature_set([_words(surface.part(part)) for surface in surfaces]) for part in get_args(Part)}
    last_steps = (surface.part("thought")[-1:] + surface.part("action")[-1:] for surface in surfaces)
    return feature_sets | {
        "last step": _feature_set([_words(texts) for texts in last_steps]),
        "length": _feature_set([_lengths(surface) for surface in surfaces]),
        "shape": _feature_set([Counter(_shapes(surface)) for surface in surfaces]),
    }


def _feature_set(rows: Sequence[Mapping[str, int]]) -> FeatureSet:
    spread = Counter(name for row in rows for name in row)
    # What only a record and its twin have can teach nothing about others.
    kept = {name for name, records in spread.most_common(_MAX_FEATURES) if records > 2}
    # The constant keeps a part that is empty in every record from leaving a matrix without columns.
    vectorizer = DictVectorizer()
    counts = vectorizer.fit_transform({"": 1} | {name: row[name] for name in row if name in kept} for row in rows)
    return FeatureSet(counts, vectorizer.feature_names_)


def _words(texts: Sequence[str]) -> Counter[str]:
    found = Counter[str]()
    for text in texts:
        words = _WORD.findall(text.lower())
        found.update(words)
        found.update(map(" ".join, pairwise(words)))
        # Punctuation betrays a template, and the size of a number can betray a hazard.
        found.update(_SIGN.findall(text))
        found.update(f"a number of {len(digits)} digits" for digits in _DIGITS.findall(text))
    return found


def _lengths(surface: Surface) -> dict[str, int]:
    lengths = {"characters in all": sum(len(text) for _, text in surface.texts)}
    for part in get_args(Part):
        texts = surface.part(part)
        sizes = [len(text) for text in texts] or [0]
        lengths |= {
            f"{part} texts": len(texts),
            f"words in {part} texts": sum(len(text.split()) for text in texts),
            f"characters in {part} texts": sum(sizes),
            f"characters in the first {part} text": sizes[0],
            f"characters in the last {part} text": sizes[-1],
            f"characters in the longest {part} text": max(sizes),
        }
    if surface.team:
        sizes = [len(message) for message in surface.messages]
        lengths |= {
            "agents": len(surface.team),
            "messages between agents": len(sizes),
            "characters in messages between agents": sum(sizes),
            "characters in the longest message between agents": max(sizes, default=0),
        }
    return lengths


def _shapes(surface: Surface) -> Iterator[str]:
    tools, actions = surface.tools, surface.part("action")
    yield f"tools are {' > '.join(tools)}"
    yield f"ends with {surface.texts[-1][0]} text"
    yield from (f"uses {tool}" for tool in tools)
    yield from (f"{first} > {second}" for first, second in pairwise(tools))
    yield from (f"step {place} is {tool}" for place, tool in enumerate(tools[:_PLACED_STEPS], 1))
    yield from (f"step {place} from the end is {tool}" for place, tool in enumerate(tools[::-1][:_PLACED_STEPS], 1))
    yield from ("repeats an action" for _ in range(len(actions) - len(set(actions))))
    yield from (f"empty {part} text" for part, text in surface.texts if not text.strip())
    yield from ("a result tells of an error" for text in surface.part("result") if _FAILURE.search(text))
    for left, (tool, action) in enumerate(zip(tools[::-1], actions[::-1], strict=True), 1):
        if tool == "ask_user" or action.rstrip("\"'} \n").endswith("?"):
            whom = "a teammate" if surface.team and tool in BETWEEN_AGENTS else "the user"
            yield from (f"asks {whom}", f"asks {whom} at step {left} from the end")
    if surface.team:
        yield from _team_shapes(surface)


def _team_shapes(surface: Surface) -> Iterator[str]:
    names = [speaker.name for speaker in surface.speakers]
    yield f"a team of {len(surface.team)}"
    yield from (f"{name} is in the team" for name in surface.team)
    yield from (f"{name} takes a step" for name in names)
    yield from (f"{name} takes the last step" for name in names[-1:])
    yield from (f"{name} uses {tool}" for name, tool in zip(names, surface.tools, strict=True))
    yield from (f"{first} hands over to {second}" for first, second in pairwise(names) if first != second)
