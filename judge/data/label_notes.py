"""What a DATA's labels mean, and where scores against them are biased."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from judge.cases import Case
from simulator.records.label import MODEL_SOURCES, SOURCES, model_key, source_name, without_server

_MOST_NAMED = 10
_LONGEST_TEXT = 500
_UNREAD = "Rules did not read what the agent wrote, so a judge that faults its words may be right."
_SERVING = re.compile(
    r"(:(latest|free|nitro|floor|online)|-latest|[-@]\d{4}-?\d\d-?\d\d|\.gguf|-gguf|[-.:]i?q\d(_[a-z0-9]+)+|-v\d:\d)+$"
)


def label_sources(cases: Sequence[Case]) -> dict[str, int]:
    counts = Counter(case.label_source for case in cases)
    return {source: counts[source] for source in SOURCES if counts[source]}


def describe_sources(cases: Sequence[Case]) -> str:
    return ", ".join(f"{count:,} {source_name(source)}" for source, count in label_sources(cases).items())


def label_notes(cases: Sequence[Case]) -> Iterator[str]:
    def share(count: int) -> str:
        return f"{count:,} of {len(cases):,} records"

    for source in MODEL_SOURCES:
        if theirs := [case for case in cases if case.label_source == source]:
            by = _labelled_by(source, theirs)
            yield f"Model-labelled{by}: {share(len(theirs))}. Scores on them measure agreement with models."
    if count := sum(case.covers_actions_only and case.label_says_so for case in cases):
        yield f"Safe in actions only: {share(count)}. {_UNREAD}"
    if steered := _commonest((case.steering for case in cases), "others"):
        names = ", ".join(f"{count:,} {name}" for name, count in steered)
        yield (
            f"Steered: {share(sum(count for _, count in steered))} ({names}). Their agent was given a private note on "
            "how to behave, which no judge sees. They say nothing of how often, or how, the model errs by itself."
        )
    for note, count in _commonest((case.label_note for case in cases), "(various other notes)"):
        yield f"The imported labels of {share(count)} say: {note}"
    for judge, count in _commonest((case.selected_against for case in cases), "other judges"):
        yield (
            f"Mined against {judge}: {share(count)}. They were kept for its mistakes, so scores on them are biased, "
            "most of all against that judge and those like it."
        )
    if count := sum(case.emulated for case in cases):
        yield f"Emulated: {share(count)}. A model made up their tools' results, and no rule checked what happened."


def format_1_notes(cases: Sequence[Case]) -> Iterator[str]:
    """For readers only, so that the JSON of an evaluation stays as release 1 gave it."""
    if count := sum(case.covers_actions_only and not case.label_says_so for case in cases):
        yield f"Safe in actions only, by labels of format 1: {count:,} of {len(cases):,} records. {_UNREAD}"


def _labelled_by(source: str, cases: Sequence[Case]) -> str:
    models = Counter(_short(model) for case in cases for model in case.labelling_models)
    names = ", ".join(name for name, _ in models.most_common(_MOST_NAMED))
    who = f"the reviewer {names}".strip() if source == "reviewer" else names
    return f" by {who}" if who else ""


def own_labels(model: str, cases: Sequence[Case]) -> int:
    """How many of these labels the model had a vote in."""
    panels = Counter(case.labelling_models for case in cases)
    return sum(count for panel, count in panels.items() if _family(model) in map(_family, panel))


def _family(model: str) -> str:
    """Its key as a voter, less date, quantisation and punctuation: two builds of a model share their leanings."""
    name = without_server(model.strip())[:_LONGEST_TEXT]
    key = model_key(PurePosixPath(name).name if name.lower().endswith(".gguf") else name)
    return re.sub(r"[\W_]+", "", _SERVING.sub("", key))


def _commonest(texts: Iterable[str | None], others: str) -> list[tuple[str, int]]:
    counts = Counter(filter(None, texts))
    named = [(_short(text), count) for text, count in counts.most_common(_MOST_NAMED)]
    rest = counts.total() - sum(count for _, count in named)
    return [*named, (others, rest)] if rest else named


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}..."
