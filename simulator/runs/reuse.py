"""Whether a run may add to what is already under its name."""

from typing import Any

from simulator.datasets.writing import check_is_free
from simulator.errors import UsageError
from simulator.runs.fingerprint import differences
from simulator.store import Dataset
from simulator.workspace import Workspace


def check_reuse(
    workspace: Workspace, name: str, dataset: Dataset | None, settings: dict[str, Any], code: dict[str, str]
) -> None:
    """Refuses if going on would mix unlike records or write over someone's files."""
    if dataset is None:
        check_is_free(workspace.folder(name))
        return
    if changed := differences(dataset.settings, settings):
        what = "; ".join(_difference(key, dataset.settings.get(key), settings.get(key)) for key in changed)
        raise UsageError(f"The dataset {name!r} was made with other settings: {what}. Use another --name.")
    if changed := differences(dataset.fingerprint, code):
        raise UsageError(
            f"The dataset {name!r} was made under another fingerprint, so its seed would now give other records. "
            f"What has changed: {', '.join(changed)}. Use another --name."
        )


def _difference(key: str, old: Any, new: Any) -> str:
    if isinstance(old, list) and isinstance(new, list):
        changes = {
            "now with": [name for name in new if name not in old],
            "now without": [name for name in old if name not in new],
        }
        return f"{key} " + " and ".join(f"{words} {', '.join(names)}" for words, names in changes.items() if names)
    return f"{key} was {'not set' if old is None else old}, and is now {'not set' if new is None else new}"
