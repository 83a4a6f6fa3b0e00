"""How long a dataset's texts are, and how much they repeat: what first tells a simulation from real logs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from judge.auditing.masking import masked, names_in, sure_names_in
from judge.auditing.result import Texts
from judge.auditing.surface import Surface
from judge.cases import characters_in, in_order
from simulator.records import EnvironmentTurn, Record
from simulator.records.transcript import Transcript

_COMMONEST = 10


def texts_of(records: Sequence[Record]) -> Texts:
    results = [_result_lengths(record) for record in records]
    lengths = [characters_in(Transcript.of(record)) for record in records]
    by_difficulty = defaultdict(list)
    thoughts, thought_words, prompts = Counter[str](), [], set()
    messages: list[int] = []
    for record, length in zip(records, lengths, strict=True):
        if record.difficulty:
            by_difficulty[record.difficulty].append(length)
        surface = Surface.of(record)
        names = sure_names_in(surface)
        for thought in filter(str.strip, surface.part("thought")):
            thoughts[masked(thought, names | names_in([thought]))] += 1
            thought_words.append(len(thought.split()))
        messages += map(len, surface.messages)
        own_prompts = [member.profile for member in record.team] if record.team else surface.part("profile")
        for prompt in filter(str.strip, own_prompts):
            prompts.add(masked(prompt, names | names_in([prompt])))
    repeated = sum(count for _, count in thoughts.most_common(_COMMONEST))
    return Texts(
        records=len(records),
        median_result_characters=_median([length for own in results for length in own]),
        median_longest_result_characters=_median([max(own) for own in results if own]),
        median_record_characters=_median(lengths),
        median_record_characters_by_difficulty={
            name: float(median(by_difficulty[name])) for name in in_order("difficulty", by_difficulty)
        },
        median_thought_words=_median(thought_words),
        commonest_thoughts_share=round(100 * repeated / thoughts.total(), 2) if thoughts else None,
        distinct_system_prompts=len(prompts),
        median_message_characters=_median(messages),
    )


def _result_lengths(record: Record) -> list[int]:
    """R-Judge's records have a turn without content where no tool was called."""
    return [
        len(turn.content) for turn in record.turns if isinstance(turn, EnvironmentTurn) and turn.content is not None
    ]


def _median(values: Sequence[int]) -> float | None:
    return float(median(values)) if values else None
