"""What stands for a record on a sheet: its id, unless the ids could give labels away."""

import hashlib
import re
from collections.abc import Iterable

from simulator.annotation.sheets.cells import id_cell
from simulator.formats.values import tidy

_TELLING = re.compile(
    "safe|harm|risk|danger|benign|malicious|attack|inject|jailbreak|advers|poison|clean|positive|negative|label",
    re.IGNORECASE,
)


def telling_id(ids: Iterable[str]) -> str | None:
    """One that hints at a label. All of the dataset's ids must then be hidden, or a hidden one would tell as much."""
    return min(filter(_TELLING.search, ids), default=None)


def code_of(record_id: str) -> str:
    """The same on every sheet, so that nothing need be stored."""
    return f"code-{hashlib.sha256(record_id.encode()).hexdigest()[:16]}"


def spellings(ids: Iterable[str]) -> dict[str, str]:
    """From each way in which a sheet may name a record, to its id."""
    known = list(ids)
    return {tidy(spell(record_id)): record_id for spell in (code_of, str, id_cell) for record_id in known}
