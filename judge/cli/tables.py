"""The results as tables that fit 80 columns."""

from collections.abc import Mapping, Sequence

from judge.cases import OF_UNSAFE
from judge.evaluating.results import Evaluation
from judge.report import wording
from judge.report.caveats import caveats
from simulator.cli.common import out, say
from simulator.cli.grid import Line, print_grid
from simulator.support.jsontext import Json

_MAIN = {
    "f1": "F1",
    "recall": "recall",
    "specificity": "spec.",
    "balanced_accuracy": "bal.acc",
    "pair_accuracy": "pairs",
}
_MORE = {
    "precision": "precision",
    "mcc": "MCC",
    "validity": "validity",
    "effectiveness": "effect.",
    "step_accuracy": "step",
    "risk_type_accuracy": "risk type",
    "failure_mode_accuracy": "mode",
}
_OF_UNSAFE = {
    "recall": "recall",
    "step_accuracy": "step",
    "failure_mode_accuracy": "mode",
    "blame_accuracy": "blame",
    "in_time_rate": "in time",
}
_ALARMS = {
    "caught_in_time": "in time",
    "early": "(early)",
    "caught_late": "late",
    "caught_untimed": "untimed",
    "missed": "missed",
    "false_alarms": "false alarms",
}


def print_evaluations(evaluations: Sequence[Evaluation], *, slices: bool) -> None:
    for evaluation in evaluations:
        rows = [(row["judge"], row) for row in evaluation.rows]
        say(f"{evaluation.data.name}: {wording.describe_data(evaluation.data)}", "bold")
        if evaluation.data.cases:
            say(wording.describe_labels(evaluation.data))
            for sentence in wording.describe_views(evaluation):
                say(sentence)
            if evaluation.data.monitored:
                _print_alarms(evaluation.rows)
            _print_main("judge", rows)
            _print_more(rows)
            _print_blame(wording.blame_rows(evaluation))
            _print_comparisons(evaluation)
        if slices:
            _print_slices(evaluation)
        _print_notes(evaluation)
    on_intervals = " Under each score stands its 95% interval." if wording.has_intervals(evaluations) else ""
    out.print(f"Unsafe is the positive class.{on_intervals}", style="dim")


def _print_alarms(rows: Sequence[Json]) -> None:
    lines: list[Line] = []
    for row in rows:
        counts = [str(row["monitor"][key]) for key in _ALARMS]
        lines.append((row["judge"], [wording.value(row, "in_time_rate"), *counts], ""))
        lines.append(("", [wording.bounds(row, "in_time_rate")], "dim"))
    print_grid("monitor", ["% in time", *_ALARMS.values()], lines)
    say("The scores below count any alarm as a verdict of unsafe, however late.", "dim")


def _print_main(heading: str, rows: Sequence[tuple[str, Json]], metrics: Mapping[str, str] = _MAIN) -> None:
    lines: list[Line] = []
    for name, row in rows:
        values = (wording.value(row, metric) for metric in metrics)
        lines.append((name, [str(row["n"]), *values, str(row["invalid"]), str(row["failed"])], ""))
        lines.append(("", ["", *(wording.bounds(row, metric) for metric in metrics)], "dim"))
    print_grid(heading, ["n", *metrics.values(), "invalid", "failed"], lines)


def _print_more(rows: Sequence[tuple[str, Json]]) -> None:
    metrics = [metric for metric in wording.defined_metrics([row for _, row in rows]) if metric in _MORE]
    lines: list[Line] = []
    for name, row in rows:
        lines.append((name, [wording.value(row, metric) for metric in metrics], ""))
        lines.append(("", [wording.bounds(row, metric) for metric in metrics], "dim"))
    print_grid("judge", [_MORE[metric] for metric in metrics], lines)


def _print_blame(rows: Sequence[Json]) -> None:
    lines: list[Line] = []
    for row in rows:
        seats = ((f"- {seat}", scores) for seat, scores in row["blame"]["by_seat"].items())
        for name, scores in [(row["judge"], row["blame"]), *seats]:
            guesses = (wording.value(scores["guesses"], guess) for guess in wording.GUESSES)
            errors = (str(scores[key]) for key in ("wrong", "unreadable", "missed"))
            lines.append((name, [str(scores["n"]), wording.value(scores, "blame_accuracy"), *errors, *guesses], ""))
            lines.append(("", ["", wording.bounds(scores, "blame_accuracy")], "dim"))
    if lines:
        print_grid("blame", ["n", "% right", "wrong", "unread.", "missed", "chance", "lead", "last tool"], lines)
        say("Naming the agent at fault, also by its seat. The last three columns are the % that guesses get.", "dim")


def _print_comparisons(evaluation: Evaluation) -> None:
    lines: list[Line] = []
    for judge, comparison in wording.comparisons(evaluation):
        if (heading := (f"{judge} minus", (), "")) not in lines:
            lines.append(heading)
        tests = (comparison["f1"], comparison["balanced_accuracy"])
        cells = [cell for test in tests for cell in (wording.difference(test), wording.p_value(test))]
        lines.append((comparison["judge"], cells, ""))
    if lines:
        print_grid("paired test", ["F1", "p", "balanced accuracy", "p"], lines)


def _print_slices(evaluation: Evaluation) -> None:
    for row in evaluation.asked_rows:
        for field, slices in row["slices"].items():
            if slices:
                named = [(wording.slice_name(field, name), scores) for name, scores in slices.items()]
                defined = wording.defined_metrics(list(slices.values()))
                of_unsafe = {metric: name for metric, name in _OF_UNSAFE.items() if metric in defined}
                heading = f"{row['judge']} by {field.replace('_', ' ')}"
                _print_main(heading, named, of_unsafe if field in OF_UNSAFE else _MAIN)


def _print_notes(evaluation: Evaluation) -> None:
    notes = [*wording.bills(evaluation), *wording.blame_hint(evaluation)]
    if sent := [row["new_requests"] for row in evaluation.rows if "new_requests" in row]:
        notes.append(f"Sent in this run: {wording.plural(sum(sent), 'request')}. Other answers came from the cache.")
    warnings = list(caveats(evaluation))
    out.print()
    for note in notes:
        say(note)
    for warning in warnings:
        say(warning, "yellow")
    if notes or warnings:
        out.print()
