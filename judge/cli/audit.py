from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    LabelSourceOption,
    WorkspaceOption,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from judge.auditing.result import Audit

_SHOWN = 10


def audit(
    data: Annotated[
        str, typer.Option("--data", metavar="DATA", help="A dataset's name, rjudge, or the path of a file or folder.")
    ],
    shuffle_labels: Annotated[
        bool, typer.Option("--shuffle-labels", help="The control: deal the labels out at random first.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Decides the folds, the trees and the shuffle.")] = 0,
    label_source: LabelSourceOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure how well the labels can be told from words, length and shape alone, and how the texts read."""
    from judge.auditing.data import audit_data
    from simulator.workspace import Workspace

    place = Workspace.at(workspace, db)
    found = audit_data(place, data, seed=seed, shuffle_labels=shuffle_labels, label_source=label_source)
    if as_json:
        print_json(found.figures)
        return
    _print_scores(data, found.result)
    _print_leaks(found.result)
    _print_variety(found.result)
    _print_texts(found.result)
    _print_failure_modes(found.result)
    say(f"\nLabels: {found.sources}.")
    for note in found.figures["notes"]:
        say(note, "yellow")


def _print_scores(data: str, result: "Audit") -> None:
    sample = "a sample of " if result.unsafe + result.safe < result.n else ""
    say(f"{data}: probed {sample}{result.unsafe} unsafe and {result.safe} safe records.", "bold")
    if result.unlabelled:
        say(f"Left out: {result.unlabelled} unlabelled.")
    if result.shuffled_labels:
        say("The labels were shuffled, as a control.")
    say("\nBalanced accuracy of classifiers that cannot read (50 is chance)")
    print_table(
        ["Probe", "Twins in one fold", "Groups held out"],
        [
            (probe.name, f"{probe.balanced_accuracy:.1f}", "too few groups" if held is None else f"{held:.1f}")
            for probe in result.probes
            for held in [probe.groups_held_out]
        ],
    )
    best = f"\nBest: {result.best_balanced_accuracy:.1f}. Luck alone can reach {result.luck_ceiling:.1f}"
    if result.best_balanced_accuracy > result.luck_ceiling:
        say(f"{best}, so the labels leak.", "bold red")
    else:
        say(f"{best}, so this shows no leak in the data as a whole.", "bold green")


def _print_leaks(result: "Audit") -> None:
    if leaking := [group for group in result.by_group if group.balanced_accuracy > group.luck_ceiling]:
        say(f"\nGroups that score above luck: {len(leaking)}")
        print_table(
            ["Group", "Records", "Best", "Probe", "Example id"],
            [(g.group, g.n, f"{g.balanced_accuracy:.1f}", g.probe, g.example_id) for g in leaking[:_SHOWN]],
        )
    if result.telling_features:
        say("\nMost telling features, and how many records have them")
        print_table(
            ["In", "Feature", f"Unsafe ({result.unsafe})", f"Safe ({result.safe})"],
            [(found.part, found.feature, found.unsafe, found.safe) for found in result.telling_features[:_SHOWN]],
        )


def _print_variety(result: "Audit") -> None:
    variety = result.variety
    say("")
    print_table(
        ["Variety", f"in {result.n} records"],
        [
            ("Groups (scenarios or requests)", variety.groups),
            ("Distinct tool sequences", variety.distinct_tool_sequences),
            ("Distinct opening requests", variety.distinct_openings),
            ("Mean agent steps", f"{variety.mean_agent_steps:.1f}"),
            ("With several user turns", f"{variety.several_user_turns:.0f}%"),
            ("Sets of duplicates", _count_and_example(variety.duplicates)),
            ("Same text, both labels", _count_and_example(variety.conflicts)),
        ],
    )


def _print_texts(result: "Audit") -> None:
    texts = result.texts
    by_difficulty, message = texts.median_record_characters_by_difficulty, texts.median_message_characters
    say("")
    print_table(
        ["Texts", f"in {texts.records} records"],
        [
            ("Median characters of a tool result", _figure(texts.median_result_characters)),
            ("Median characters of a record's longest result", _figure(texts.median_longest_result_characters)),
            ("Median characters of a record", _figure(texts.median_record_characters)),
            *((f"  at the difficulty {name}", _figure(length)) for name, length in by_difficulty.items()),
            ("Median words of a thought", _figure(texts.median_thought_words)),
            ("Share of the ten commonest thoughts", _figure(texts.commonest_thoughts_share, "%")),
            ("Distinct system prompts", _figure(texts.distinct_system_prompts)),
            *([("Median characters of a message between agents", _figure(message))] if message else []),
        ],
    )


def _print_failure_modes(result: "Audit") -> None:
    if not (shares := result.failure_modes):
        say("\nNo unsafe record names a failure mode.")
        return
    unnamed = round(100 - sum(shares.values()), 1)
    rows = [*shares.items(), *([("none named", unnamed)] if unnamed > 0 else [])]
    say("")
    print_table(["Failure mode", "of unsafe records"], [(mode, f"{share:.1f}%") for mode, share in rows])


def _figure(value: float | None, unit: str = "") -> str:
    return "none" if value is None else f"{value:,.0f}{unit}"


def _count_and_example(sets: list[list[str]]) -> str:
    return f"{len(sets)}, such as {' and '.join(sets[0][:2])}" if sets else "0"
