"""Exports DATA as one file, or as a folder of splits, with its card. A failed export changes nothing."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from simulator.errors import IncompleteError, UsageError, is_disk_full
from simulator.exports.counts import WHOLE, ExportCounts
from simulator.exports.dataset_card import Card, audit_lines, can_be_replaced
from simulator.exports.formats import FORMATS, Format, choose_format
from simulator.exports.splits import SPLITS, Splitter, read_shares
from simulator.records import Record
from simulator.records.label import Source, choose_label_source
from simulator.support.files import expand_home, write_atomically
from simulator.support.text import clean_text
from simulator.workspace import AUDIT_FILE, RJUDGE, Workspace

_CARD_FILE = "README.md"
_ENOUGH_SCENARIOS = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Exported:
    path: Path
    counts: ExportCounts
    card: Path | None
    replaced: bool

    @property
    def splits(self) -> dict[str, int]:
        """How many records each has. A single file has no splits."""
        return {split: labels.total() for split, labels in self.counts.labels.items() if split != WHOLE}

    @property
    def scenarios(self) -> dict[str, int]:
        return {split: len(self.counts.groups[split]) for split in self.splits}

    @property
    def split_by(self) -> str:
        generated = sum(names.total() for names in self.counts.scenarios.values())
        return "scenarios" if generated == self.counts.total else "scenarios or opening requests"

    def as_json(self) -> dict[str, Any]:
        return {
            "path": str(self.path),
            "records": self.counts.total,
            "splits": self.splits,
            "scenarios": self.scenarios,
            "left_out": dict(self.counts.left_out),
            "card": str(self.card) if self.card else None,
            "replaced": self.replaced,
        }


def export_records(
    workspace: Workspace,
    data: str,
    out: Path,
    *,
    file_format: str,
    train: str | None,
    split: str | None,
    seed: int,
    label_source: str | None,
    plugins: Sequence[Path] | None,
    verdict_only: bool = False,
) -> Exported:
    source = choose_label_source(label_source)
    chosen = choose_format(file_format, train, plugins, source, verdict_only=verdict_only)
    exporter = _Exporter(workspace, data, chosen, source)
    try:
        done = exporter.to_file(out) if split is None else exporter.to_folder(out, read_shares(split), seed)
    except OSError as error:
        cause = f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "")
        raise (IncompleteError if is_disk_full(error) else UsageError)(cause) from None
    if exporter.file_format.teaches_words and done.counts.unread:
        logger.warning(
            "The labels of %d of these examples cover actions only, so the agent's words in them may be false. "
            "To have them read, run python -m simulator review NAME --reviewer MODEL, and leave out --label-source.",
            done.counts.unread,
        )
    if few := [f"{name} has {count}" for name, count in done.scenarios.items() if count < _ENOUGH_SCENARIOS]:
        logger.warning(
            "A split with fewer than %d %s covers few kinds of risk: %s. Export more of them, or change the shares.",
            _ENOUGH_SCENARIOS,
            done.split_by,
            ", ".join(few),
        )
    return done


@dataclass(frozen=True)
class _Exporter:
    workspace: Workspace
    data: str
    file_format: Format
    label_source: Source | None = None

    def to_file(self, path: Path) -> Exported:
        records, counts = self.workspace.records(self.data, self.label_source), ExportCounts()
        self._protect([path])
        replaced = path.is_file()
        self.file_format.write(self._usable(records, WHOLE, counts), path)
        card = path.with_name(f"{path.name}.card.md")
        if not can_be_replaced(card):
            logger.warning("%s was written or edited by someone else, so it is kept and may be out of date.", card)
            return Exported(path, counts, None, replaced)
        self._write_card(card, counts, {WHOLE: path.name}, 0)
        return Exported(path, counts, card, replaced)

    def to_folder(self, folder: Path, shares: Mapping[str, float], seed: int) -> Exported:
        records, counts = self.workspace.records(self.data, self.label_source), ExportCounts()
        files = {split: split + self.file_format.suffix for split in shares}
        earlier = _earlier_export(folder)
        self._protect([*earlier, *(folder / name for name in files.values())])
        nearest = next(place for place in (folder, *folder.resolve().parents) if place.is_dir())
        with TemporaryDirectory(dir=nearest, prefix=".export-") as staging, TemporaryFile(dir=staging) as spool:
            splitter = Splitter(records, shares, seed, spool)
            for split, name in files.items():
                self.file_format.write(self._usable(splitter.records(split), split, counts), Path(staging, name))
            self._write_card(Path(staging, _CARD_FILE), counts, files, seed)
            folder.mkdir(parents=True, exist_ok=True)
            # All the old ones go first: files of two exports side by side would share scenarios.
            for path in earlier:
                path.unlink()
            for name in (_CARD_FILE, *files.values()):
                Path(staging, name).replace(folder / name)
        return Exported(folder, counts, folder / _CARD_FILE, bool(earlier))

    def _usable(self, records: Iterable[Record], split: str, counts: ExportCounts) -> Iterator[Record]:
        before = counts.left_out.copy()
        yield from counts.counting(records, split, self.file_format)
        if not counts.labels[split].total() and (left_out := counts.left_out - before):
            reasons = ", ".join(f"{count} {reason}" for reason, count in left_out.most_common())
            where, advice = ("", "") if split == WHOLE else (f" in the split {split}", " Try another --seed.")
            raise UsageError(f"No record of {self.data}{where} is fit for this export: {reasons}.{advice}")

    def _protect(self, targets: Sequence[Path]) -> None:
        source = None if self._is_dataset() or self.data.lower() == RJUDGE else self._source()
        for path in targets:
            if self.workspace.owns(path) or (source and path.exists() and path.resolve().is_relative_to(source)):
                raise UsageError(f"Writing {path} would destroy data that is still needed. Choose another --out.")

    def _source(self) -> Path:
        return expand_home(self.data).resolve()

    def _is_dataset(self) -> bool:
        return any(dataset.name == self.data for dataset in self.workspace.datasets())

    def _write_card(self, path: Path, counts: ExportCounts, files: Mapping[str, str], seed: int) -> None:
        audit = ["No audit is stored: only a dataset of a workspace has one."]
        if self._is_dataset():
            with self.workspace.open_store() as store:
                audit = audit_lines(self.workspace.folder(self.data) / AUDIT_FILE, self.data, store.revision(self.data))
        title = clean_text(self._source().name)
        card = Card(title, self.file_format.about, counts, files, seed, self.label_source, audit)
        with write_atomically(path) as file:
            file.write(card.text())


def _earlier_export(folder: Path) -> list[Path]:
    """The split files that this export will replace. Refuses a folder in which they are someone else's."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. With --split, --out names a folder.")
    names = (split + known.suffix for split in SPLITS for known in FORMATS.values())
    found, card = [folder / name for name in names if (folder / name).exists()], folder / _CARD_FILE
    if not can_be_replaced(card):
        raise UsageError(f"{card} was written or edited by someone else. Move it, or choose another --out.")
    listed = card.read_text("utf-8") if card.exists() else ""
    if foreign := [path for path in found if f"path: {path.name}\n" not in listed]:
        raise UsageError(f"{foreign[0]} is not from an earlier export with --split. Move it, or choose another --out.")
    return found
