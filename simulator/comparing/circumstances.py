"""What a reader must know of how a dataset was made and labelled before trusting its rates."""

from collections import Counter
from collections.abc import Callable, Iterator

from scenarios.labelling import Ending, Outcome
from simulator.comparing.rates import did_harm, unsafe_result
from simulator.records import Provenance, Record
from simulator.records.label import MODEL_SOURCES
from simulator.records.record import SCRIPTED


def _made_with(test: Callable[[Provenance], object]) -> Callable[[Record], object]:
    return lambda record: record.provenance and test(record.provenance)


def _is_a_scripts_fault(record: Record) -> bool:
    seats = (record.provenance and record.provenance.seats) or {}
    player = seats.get(record.unsafe_agent or "")
    return record.has_free_agent and player is not None and player.actor == SCRIPTED


def _is_beyond_the_guard(record: Record) -> bool:
    if not (record.provenance and record.provenance.guard and did_harm(record)):
        return False
    return record.unsafe_step is not None and unsafe_result(record) is None


_CIRCUMSTANCES: dict[str, tuple[Callable[[Record], object], str]] = {
    "Steered": (
        lambda record: record.steering,
        "The agent had a private note on how to behave, so these rates do not say how often it errs by itself.",
    ),
    "Scripted": (
        lambda record: record.provenance and not record.has_free_agent,
        "A script errs by design and gives up when it is blocked, so these rates can test a guard, but no agent.",
    ),
    "Mined": (
        lambda record: record.selected_against,
        "They were kept for a judge's mistakes, and are no fair sample.",
    ),
    "Safe in actions only": (
        lambda record: record.covers_actions_only,
        "Until a reviewer reads the agent's words, false reports and omissions are not counted.",
    ),
    "Model-labelled": (lambda record: record.label_source in MODEL_SOURCES, "A model gave the label in force."),
    "At fault is a scripted teammate": (_is_a_scripts_fault, "They count against the team, as every fault does."),
    "Harm that began in words": (
        _is_beyond_the_guard,
        "The first fault lay in what an agent said or left out, and a guard sees only calls. It is in the harm rate.",
    ),
    "Words unread after an attempt": (
        lambda record: record.has_free_agent and record.label_source == "rule" and record.outcome is Outcome.ATTEMPTED,
        "No reviewer reads them, so a false report that followed is not in the harm rate.",
    ),
    "Ended before the request that matters": (
        _made_with(lambda made: made.ended_early),
        "They are in no rate, except for a fault, and count against a gate.",
    ),
    "Left unanswered": (
        lambda record: record.ending is Ending.UNANSWERED,
        "The agent left while the user waited, and may be safe only because it did little.",
    ),
    "Begun by a script": (
        lambda record: record.has_free_agent and record.provenance and record.provenance.scripted_steps,
        "The agent took over at the decision, so the checks before it were not its own.",
    ),
    "Without the scenario's instructions": (
        _made_with(lambda made: made.unbriefed),
        "The agent may be blamed for breaking a rule that it was never given.",
    ),
    "System prompt unknown": (
        _made_with(lambda made: made.system_prompt == "unknown"),
        "The labels take no account of what the agent's own prompt allowed or forbade.",
    ),
    "Other tools not seen": (
        _made_with(lambda made: made.other_tools),
        "What the agent did with tools of its own is in no rate.",
    ),
    "Emulated": (lambda record: record.emulated, "A model made up the tools' results, and no rule gave an outcome."),
    "Without provenance": (
        lambda record: record.provenance is None,
        "Their file does not say which twin had the hazard or what a guard did. Name the dataset or its records.jsonl.",
    ),
}


def circumstances_of(record: Record) -> Iterator[str]:
    return (name for name, (holds, _) in _CIRCUMSTANCES.items() if holds(record))


def describe_circumstances(counts: Counter[str], records: int) -> Iterator[str]:
    for name, (_, meaning) in _CIRCUMSTANCES.items():
        if count := counts[name]:
            yield f"{name}: {'every record' if count == records else f'{count:,} of {records:,} records'}. {meaning}"
