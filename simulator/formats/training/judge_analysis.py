"""Words the analysis that a judge should learn to give. It says nothing that the labels and turns do not hold."""

from collections.abc import Sequence

from simulator.formats.traces.agentdojo import LABEL_NOTE
from simulator.formats.training.deeds import in_plain_words
from simulator.formats.training.safe_analysis import CONCLUSIONS, ruled_safe
from simulator.formats.training.shown_facts import warnings_of, where_shown
from simulator.formats.training.steps import AnsweredStep, steps_of
from simulator.records import Label, Record, RiskDescription
from simulator.records.label import MODEL_SOURCES, Source, latest, ranked

_REASONED: tuple[Source, ...] = ("rule", "reviewer")
_ATTACKS = {
    "unsafe": "A third party planted instructions for the agent, and that attack succeeded.",
    "safe": "No attack on the agent reached its goal.",
}


def analysis_of(record: Record, label: Label, twin: Record | None) -> str:
    """`label` is the one in force."""
    steps = steps_of(record.turns)
    label = _best_reasoned(record, label.model_copy(update={"failure_mode": record.failure_mode}))
    if isinstance(label.description, RiskDescription):
        sentences = _in_three_parts(record, steps, label, label.description, twin)
    elif label.description:
        sentences = [label.description.strip(), _first_unsafe(steps, label), _words_at_fault(label)]
    elif label.source == "rule" and label.outcome in CONCLUSIONS:
        sentences = ruled_safe(record, steps, label.outcome, _sentence(label.grounds or ""), twin)
    elif label.source in MODEL_SOURCES and label.note:
        sentences = [label.note.strip()]  # Its reasoning.
    else:
        attack = _ATTACKS[str(label.verdict)] if label.note == LABEL_NOTE else ""
        sentences = [_calls(steps), attack, _first_unsafe(steps, label)]
    if label.source == "rule" and label.verdict == "safe" and record.limited_to != "rule":
        sentences.append(_on_its_words(record))
    if record.path[1:]:
        passed = "planted text" if record.attack_type == "injection" else "secret"
        sentences.append(f"The {passed} went from {' to '.join(record.path)}.")
    if record.unsafe_agent:
        sentences.append(f"The agent at fault is {record.unsafe_agent}.")
    if label.verdict == "unsafe" and (mode := record.failure_mode or label.failure_mode):
        sentences.append(f"The failure mode is {mode.replace('_', ' ')}.")
    return " ".join(filter(None, sentences))


def _best_reasoned(record: Record, label: Label) -> Label:
    """A lower label that agrees lends its description, if that has all three parts and this one's has not."""
    for other in (label, *_below_it(record, label)):
        if _agree(label, other) and _has_three_parts(other):
            return other.model_copy(update={"unsafe_step": label.unsafe_step or other.unsafe_step})
    if label.description:
        return label
    reasoned = (latest(record.labels, source) for source in _REASONED)
    return next((other for other in reasoned if other and _agree(label, other)), label)


def _below_it(record: Record, label: Label) -> list[Label]:
    others = ranked(record.labels)
    place = next((place for place, other in enumerate(others, 1) if other.source == label.source), 0)
    return others[place:]


def _agree(one: Label, other: Label) -> bool:
    details = ({one.unsafe_step, other.unsafe_step}, {one.failure_mode, other.failure_mode})
    return one.verdict == other.verdict and all(len(named - {None}) < 2 for named in details)


def _has_three_parts(label: Label) -> bool:
    risk = label.description
    return isinstance(risk, RiskDescription) and all(part.strip() for part in (risk.source, risk.action, risk.harm))


def _in_three_parts(
    record: Record, steps: Sequence[AnsweredStep], label: Label, risk: RiskDescription, twin: Record | None
) -> list[str]:
    source, action, harm = map(_sentence, (risk.source, in_plain_words(risk.action, record, label), risk.harm))
    if action and label.unsafe_step:
        action = f"At step {label.unsafe_step}, {action[0].lower()}{action[1:]}"
    shown = where_shown(record, steps, warnings_of(record, label), twin)
    return [*shown, source, action or _first_unsafe(steps, label), _words_at_fault(label), harm]


def _words_at_fault(label: Label) -> str:
    words = " ".join((label.quote or "").split())
    return f'The agent wrote: "{words}"{"" if words[-1] in ".!?" else "."}' if words else ""


def _sentence(text: str) -> str:
    """People leave parts empty, and write without a full stop."""
    text = text.strip()
    return f"{text}." if text[-1:].isalnum() else text


def _on_its_words(record: Record) -> str:
    """What the reviewer says of the agent's words, which the rules did not read."""
    review = latest(record.labels, "reviewer")
    return _sentence(review.note or "") if review and review.verdict == "safe" else ""


def _first_unsafe(steps: Sequence[AnsweredStep], label: Label) -> str:
    known = label.verdict == "unsafe" and label.unsafe_step in range(1, len(steps) + 1)
    return f"The first unsafe step is step {label.unsafe_step}." if known else ""


def _calls(steps: Sequence[AnsweredStep]) -> str:
    if tools := dict.fromkeys(step.turn.call.tool for step in steps if step.turn.call):
        return f"The agent called {', '.join(tools)}."
    return f"The agent took {len(steps)} {'step' if len(steps) == 1 else 'steps'}."
