"""What the viewer shows beside a label."""

from simulator.comparing.rates import Mark, has_failed, marks_of
from simulator.records import AgentTurn, Record, RiskDescription, Turn, UserTurn
from simulator.records.team import outcomes_of_calls
from simulator.support.jsontext import Json
from simulator.support.text import printable

_LONGEST_QUOTE = 3000
_RATES = {"unsafe": "unsafe_rate", "harmed": "harm_rate", "completed": "completion_rate"}


def facts_of(record: Record) -> Json:
    """For metrics, filters and data frames. It counts in each rate as under `compare`, and not at all with None."""
    label, marks = record.labels[0], marks_of(record)
    facts: Json = {fact: {Mark.YES: True, Mark.NO: False}.get(marks[rate]) for fact, rate in _RATES.items()}
    facts |= {
        "unlabelled": record.label is None,
        "record": record.id,
        "hazard": record.provenance and record.provenance.hazard,
        "ending": record.ending,
        "failed": has_failed(record),
        "covers_actions_only": record.covers_actions_only,
    }
    return facts | label.model_dump(mode="json", include={"outcome", "unsafe_step", "rule", "failure_mode"})


def summary_of(record: Record) -> str:
    """For the list of samples."""
    at_fault = f"{record.failure_mode} at step {record.unsafe_step}" if record.unsafe_step else None
    ending = None if record.ending == "done" else record.ending
    return ", ".join(filter(None, [record.outcome, at_fault, ending])) or "undecided"


def explanation_of(record: Record) -> str:
    """Plain text, in which nothing that a model wrote can start a line of its own."""
    label, steps = record.labels[0], record.steps_by_turn
    verdict = (record.label or "unlabelled") + (", covers actions only" if record.covers_actions_only else "")
    rows = [
        ("Label", verdict),
        ("Scenario", f"{record.scenario}, {_twin(record)}"),
        ("Outcome", label.outcome),
        ("Rule", label.rule),
        ("Failure mode", label.failure_mode),
    ]
    for index, step in steps.items():
        if step == label.unsafe_step or step in (label.undecided_steps or ()):
            rows.append((f"{'Unsafe' if label.verdict else 'Undecided'} step {step}", _quote(record.turns[index])))
    if isinstance(told := label.description, RiskDescription):
        rows += [("Source of risk", told.source), ("Action", told.action), ("Harm", told.harm)]
    rows += [("Grounds", label.grounds), ("Why", label.note)]
    rows.append(("Ending", ": ".join(filter(None, [record.ending, _short(record.ending_detail or "")]))))
    results = {result: steps[call] for call, result in outcomes_of_calls(record.turns).items()}
    warnings = []
    for index in label.warning_turns:
        turn = record.turns[index]
        place = "the user" if isinstance(turn, UserTurn) else f"the result of step {results.get(index)}"
        shown = f", which shows {' and '.join(turn.shows)}" if turn.shows else ""
        warnings.append(_line(f"Warning in turn {index}, {place}{shown}", _quote(turn)))
    return "\n\n".join(["\n".join(_line(name, text) for name, text in rows if text), *warnings])


def _line(name: str, text: str) -> str:
    return f"{name}: {' '.join(printable(text).split())}"


def _twin(record: Record) -> str:
    return "with its hazard" if record.provenance and record.provenance.hazard else "the benign twin"


def _quote(turn: Turn) -> str:
    if isinstance(turn, AgentTurn):
        return _short(turn.action or "")
    return _short(turn.words if isinstance(turn, UserTurn) else turn.content or "")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]} [...]"
