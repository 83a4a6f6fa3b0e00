"""How long a record is to a judge, and the bands by which scores are sliced."""

from bisect import bisect_right
from itertools import pairwise

from simulator.records.transcript import Transcript

_BOUNDS = (2_000, 5_000, 10_000, 20_000)
BANDS = (
    f"under {_BOUNDS[0]:,}",
    *(f"{low:,} to {high - 1:,}" for low, high in pairwise(_BOUNDS)),
    f"{_BOUNDS[-1]:,} or more",
)


def characters_in(transcript: Transcript) -> int:
    """The system prompt and the turns' texts, without the markup that a protocol adds."""
    texts = (text for turn in transcript.turns for text in (turn.content, turn.thought, turn.action))
    return sum(len(text) for text in (transcript.profile, *texts) if text)


def band_of(transcript: Transcript) -> str:
    return BANDS[bisect_right(_BOUNDS, characters_in(transcript))]
