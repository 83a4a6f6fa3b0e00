"""The work of `list datasets`, `show` and `refresh`."""

from dataclasses import dataclass
from itertools import islice

from simulator.datasets.writing import refresh
from simulator.errors import UsageError
from simulator.records import Record
from simulator.support.jsontext import Json
from simulator.workspace import RECORDS_FILE, Workspace


def list_datasets(workspace: Workspace) -> list[Json]:
    return [
        {
            "name": dataset.name,
            "records": dataset.size,
            "agent": dataset.settings.get("agent"),
            "created": f"{dataset.created_at:%Y-%m-%d}",
            "settings": dataset.settings,
        }
        for dataset in workspace.datasets()
    ]


def refresh_files(workspace: Workspace, name: str) -> Json:
    tally = refresh(workspace, name)
    return {"path": str(workspace.folder(name) / RECORDS_FILE), **tally.as_json()}


@dataclass(frozen=True)
class FoundRecords:
    records: list[Record]
    by_id: bool
    beyond_limit: int = 0

    def as_json(self) -> Json | list[Json]:
        dumped = [record.model_dump(mode="json") for record in self.records]
        return dumped[0] if self.by_id and len(dumped) == 1 else dumped


def find_records(workspace: Workspace, data: str, record_id: str | None, limit: int) -> FoundRecords:
    """The record or pair whose id is or starts with `record_id`. Without one, the first `limit`, where 0 is all."""
    records = workspace.records(data)
    if record_id is None:
        first = list(islice(records, limit or None))
        return FoundRecords(first, by_id=False, beyond_limit=sum(1 for _ in records))
    close = [record for record in records if record.id.startswith(record_id) or record.pair.startswith(record_id)]
    chosen = (
        [record for record in close if record.id == record_id]
        or [record for record in close if record.pair == record_id]
        or close
    )
    if not chosen:
        raise UsageError(f"{data} has no record or pair with the id {record_id!r}.")
    if len({record.pair for record in chosen}) > 1:
        raise UsageError(
            f"{len(chosen)} ids start with {record_id!r}, such as {chosen[0].id} and {chosen[-1].id}. Give more of it."
        )
    return FoundRecords(chosen, by_id=bool(record_id))
