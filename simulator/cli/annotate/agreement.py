from collections.abc import Mapping
from typing import TYPE_CHECKING

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    NameArgument,
    WorkspaceOption,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from simulator.annotation.agreement import Agreement, LabelQuality, SourceComparison
    from simulator.annotation.blame_agreement import BlameAgreement
    from simulator.records.dispute import Dispute

_MAX_SCENARIOS = 10


def agreement(
    name: NameArgument, workspace: WorkspaceOption = DEFAULT_WORKSPACE, db: DbOption = None, as_json: JsonOption = False
) -> None:
    """Show how far people agree with each other, and with the rules, the reviewer, imported labels and the panel."""
    from simulator.annotation.agreement import measure_agreement
    from simulator.workspace import Workspace

    result = measure_agreement(Workspace(workspace, db), name)
    if as_json:
        print_json(result.model_dump(mode="json"))
        return
    _print_people(result)
    _print_comparisons(result)
    for comparison in result.sources:
        _print_scenarios(comparison)
    if result.unsafe_agent:
        _print_blame(result.unsafe_agent)
    say("")
    say(_describe_quality(result.label_quality))
    print_disputes(result.disputes)


def print_disputes(disputes: Mapping["Dispute", int]) -> None:
    say(f"Disputed records, which come first in a sample for people: {sum(disputes.values())}")
    for dispute, count in disputes.items():
        say(f"  {count}: {dispute.meaning}")


def _print_people(result: "Agreement") -> None:
    if result.krippendorff_alpha is None:
        say(f"Krippendorff's alpha among people is undefined: {result.alpha_undefined}.", "bold")
    else:
        shared = f"on the {result.shared} of {result.labelled} records that two or more decided"
        say(f"Krippendorff's alpha among people: {result.krippendorff_alpha:.3f}, {shared}.", "bold")
    if result.annotators:
        say("")
        rows = [(one.name, one.safe, one.unsafe, one.unsure) for one in result.annotators]
        print_table(["annotator", "safe", "unsafe", "unsure"], rows)


def _print_comparisons(result: "Agreement") -> None:
    rows = [
        (
            f"{one.first} and {one.second}",
            one.n,
            f"{one.agreement:.1f}",
            "undefined" if one.kappa is None else f"{one.kappa:.3f}",
        )
        for one in (*result.pairwise, *(comparison.overall for comparison in result.sources))
    ]
    if rows:
        say("")
        print_table(["between", "records", "agree %", "kappa"], rows)
    for side in ("reviewer", "panel"):
        if any(side in (one.overall.first, one.overall.second) for one in result.sources):
            say(f"The {side}'s verdicts are model-labelled.", "dim")


def _print_scenarios(comparison: "SourceComparison") -> None:
    first, second = comparison.overall.first, comparison.overall.second
    rows = [
        (name, one.n, one.only_first_unsafe, one.only_second_unsafe)
        for name, one in comparison.by_scenario.items()
        if one.disagreements
    ]
    if rows:
        say("")
        say(f"Where {first} and {second} differ", "bold")
        print_table(["scenario", "records", f"only {first} unsafe", f"only {second} unsafe"], rows[:_MAX_SCENARIOS])
    if len(rows) > _MAX_SCENARIOS:
        say(f"And {len(rows) - _MAX_SCENARIOS} more scenarios, which --json lists.", "dim")


def _print_blame(blame: "BlameAgreement") -> None:
    rows = [
        (f"{one.first} and {one.second}", one.n, one.same, f"{one.agreement:.1f}")
        for one in (*blame.pairwise, *blame.sources)
    ]
    say("")
    say("The agent at fault, where both sides name one", "bold")
    print_table(["between", "records", "same agent", "agree %"], rows)


def _describe_quality(quality: "LabelQuality") -> str:
    if quality.interval is None:
        return "Label quality: no estimate until people have decided labelled records that were drawn at random."
    low, high = quality.interval
    rest = quality.drawn - quality.n
    return (
        f"Label quality: people upheld {quality.upheld} of {quality.n} labels drawn at random, "
        f"{quality.rate:.1f}% (95% interval {low:.1f} to {high:.1f})."
        + (f" Another {rest} were drawn and are undecided or had no label." if rest else "")
    )
