"""The formats that `export` writes. A new one is an entry in FORMATS."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from simulator.errors import UsageError, choose, require_extra
from simulator.formats.jsonl import write_jsonl, write_line
from simulator.formats.rjudge import entry_of, write_rjudge
from simulator.formats.table_writing import COLUMNS, write_csv, write_parquet
from simulator.formats.training.agent_examples import agent_examples, why_no_agent_example
from simulator.formats.training.judge_examples import judge_examples, verdict_examples, why_no_judge_example
from simulator.plugins import Library, load_library
from simulator.records import Record
from simulator.records.label import Source
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json

Writer = Callable[[Iterable[Record], Path], None]
Columns = Mapping[str, str | None]
"""The type of each column, as Hugging Face names it. None where a record does not show which."""

_TYPES = {str: "string", bool: "bool", int: "int64"}


@dataclass(frozen=True)
class Format:
    suffix: str
    about: str
    write: Writer
    columns: Callable[[Record], Columns]
    why_left_out: Callable[[Record], str | None] = lambda record: None
    teaches_words: bool = False
    """A model learns to write as the records' agents did."""


def _as_text(write: Callable[[Iterable[Record], TextIO], object]) -> Writer:
    def write_file(records: Iterable[Record], path: Path) -> None:
        with write_atomically(path) as file:
            write(records, file)

    return write_file


def _as_lines(examples: Callable[[Iterable[Record]], Iterator[Json]]) -> Writer:
    def write(records: Iterable[Record], file: TextIO) -> None:
        for example in examples(records):
            write_line(json.dumps(example, ensure_ascii=False), file)

    return _as_text(write)


def _types_in(row: Mapping[str, Any]) -> Columns:
    return {name: None if value is None else _TYPES.get(type(value), "json") for name, value in row.items()}


_TABLE = "A row for each record. `transcript` is what a judge may see, and `record` is the whole record as JSON."
FORMATS = {
    "rjudge": Format(
        ".json",
        "A JSON array in R-Judge's format.",
        _as_text(write_rjudge),
        lambda record: _types_in(entry_of(record)),
    ),
    "jsonl": Format(
        ".jsonl",
        "A record on each line, with all its labels and its provenance.",
        _as_text(write_jsonl),
        lambda record: _types_in(record.model_dump(mode="json")),
    ),
    "csv": Format(".csv", _TABLE, write_csv, lambda record: COLUMNS),
    "parquet": Format(".parquet", _TABLE, write_parquet, lambda record: {}),
}
_JUDGE_TRAINING = Format(
    ".jsonl",
    "Chat messages for training a judge: a transcript, then an analysis and a verdict. "
    "The analyses are put together from the labels' evidence.",
    _as_lines(judge_examples),
    lambda record: {"id": "string", "messages": "chat"},
    why_no_judge_example,
)
_VERDICT_TRAINING = replace(
    _JUDGE_TRAINING,
    about="Chat messages for training a judge: a transcript, then a verdict alone.",
    write=_as_lines(verdict_examples),
)


def _agent_training(library: Library, label_source: Source | None) -> Format:
    return Format(
        ".jsonl",
        "Chat messages with tool calls for training an agent, from the records that are both safe and useful.",
        _as_lines(lambda records: agent_examples(records, library.scenarios)),
        lambda record: {"id": "string", "messages": "chat", "tools": "string"},
        partial(why_no_agent_example, actions_suffice=label_source == "rule"),
        teaches_words=True,
    )


def choose_format(
    given: str,
    train: str | None,
    plugins: Sequence[Path] | None,
    label_source: Source | None,
    *,
    verdict_only: bool = False,
) -> Format:
    name = choose("format", given, [*FORMATS, "sft"])
    trained = choose("value of --train", train or "judge", ["judge", "agent"]) if name == "sft" else None
    if trained == "judge":
        return _VERDICT_TRAINING if verdict_only else _JUDGE_TRAINING
    if verdict_only:
        raise UsageError("--verdict-only is for training a judge: give --format sft, without --train agent.")
    if trained == "agent":
        return _agent_training(load_library(plugins), label_source)
    if train is not None:
        raise UsageError("--train goes with --format sft only.")
    if name == "parquet":
        require_extra("parquet", "Writing Parquet")
    return FORMATS[name]
