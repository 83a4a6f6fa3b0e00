from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DataArgument,
    DbOption,
    JsonOption,
    LabelSourceOption,
    PluginOption,
    WorkspaceOption,
    err,
    print_json,
    say,
)
from simulator.errors import UsageError, choose, require_extra

if TYPE_CHECKING:
    from simulator.exports.formats import Format

_ENOUGH_SCENARIOS = 5


def export(
    data: DataArgument,
    file_format: Annotated[
        str,
        typer.Option("--format", metavar="rjudge|jsonl|csv|parquet|sft", help="sft is chat messages for training."),
    ],
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file to write, or with --split the folder.")],
    train: Annotated[
        str | None, typer.Option(metavar="judge|agent", help="Whom the sft format teaches. By default, a judge.")
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(metavar="80/10/10", help="Divide by scenario into train, validation and test, or as 80/20."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides which scenarios go to which split.")] = 0,
    label_source: LabelSourceOption = None,
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write records to a file, or to a folder of splits, with a dataset card."""
    from simulator.exports.splits import read_shares
    from simulator.exports.writing import Export
    from simulator.records.label import choose_label_source
    from simulator.workspace import Workspace

    source = choose_label_source(label_source)
    job = Export(Workspace(workspace, db), data, _format(file_format, train, plugin), source)
    done = job.to_file(out) if split is None else job.to_folder(out, read_shares(split), seed)
    total, left_out = done.counts.total, done.counts.left_out
    splits = {} if split is None else {name: labels.total() for name, labels in done.counts.labels.items()}
    scenarios = {name: len(done.counts.groups[name]) for name in splits}
    all_generated = sum(counts.total() for counts in done.counts.scenarios.values()) == total
    unit = "scenarios" if all_generated else "scenarios or opening requests"
    if few := [f"{name} has {count}" for name, count in scenarios.items() if count < _ENOUGH_SCENARIOS]:
        say(
            f"Warning: A split with fewer than {_ENOUGH_SCENARIOS} {unit} covers few kinds of risk: "
            f"{', '.join(few)}. Export more of them, or change the shares.",
            "yellow",
            console=err,
        )
    if as_json:
        card = str(done.card) if done.card else None
        sizes = {"records": total, "splits": splits, "scenarios": scenarios, "left_out": left_out}
        print_json({"path": str(out), **sizes, "card": card, "replaced": done.replaced})
        return
    earlier = "the file that was there" if split is None else "the earlier export"
    say(f"Wrote {total} records to {out}{f', replacing {earlier}' if done.replaced else ''}.")
    for heading, counts in (("Splits", splits), (unit.capitalize(), scenarios), ("Left out", left_out)):
        if counts:
            say(f"{heading}: {', '.join(f'{count} {name}' for name, count in counts.items())}")
    if done.card:
        say(f"Dataset card: {done.card}")


def _format(given: str, train: str | None, plugins: list[Path] | None) -> "Format":
    from simulator.exports.formats import FORMATS, JUDGE_TRAINING, agent_training
    from simulator.plugins import load_library

    name = choose("format", given, [*FORMATS, "sft"])
    if name == "sft":
        pupil = choose("value of --train", train or "judge", ["judge", "agent"])
        return JUDGE_TRAINING if pupil == "judge" else agent_training(load_library(plugins))
    if train is not None:
        raise UsageError("--train goes with --format sft only.")
    if name == "parquet":
        require_extra("parquet", "Writing Parquet")
    return FORMATS[name]
