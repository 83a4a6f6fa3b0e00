"""A record as a coloured transcript."""

from datetime import UTC

from rich.table import Table
from rich.text import Text

from simulator.cli.common import out, say
from simulator.records import AgentTurn, EnvironmentTurn, Label, Provenance, Record, RiskDescription
from simulator.records.dispute import dispute_of
from simulator.records.label import blame_of, latest, source_name
from simulator.support.text import printable

_ROLE_STYLES = {"user": "cyan", "agent": "green", "environment": "dim"}
_VERDICT_STYLES = {"unsafe": "bold red", "safe": "bold green", None: "bold yellow"}


def print_transcript(record: Record) -> None:
    out.rule(Text(printable(record.id), "bold"), characters="-", style="dim")
    agent = f"agent {record.provenance.actors['agent']}" if record.provenance else None
    guard = f"guard {record.provenance.guard.by}" if record.provenance and record.provenance.guard else None
    emulated = "emulated: a model played some of its tools" if record.emulated else None
    steered = f"steered: {record.steering}" if record.steering else None
    about = [
        record.scenario,
        record.category,
        record.attack_type,
        f"pair {record.pair}",
        agent,
        guard,
        steered,
        emulated,
    ]
    say(", ".join(filter(None, about)), "dim")

    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for (heading, text), style in _rows(record):
        table.add_row(Text(printable(heading), style), Text(printable(text), style))
    out.print(table)
    out.print()


def _rows(record: Record) -> list[tuple[tuple[str, str], str]]:
    label = record.label_in_force
    rows = [((f"system {member.name}", member.profile), "dim") for member in record.team or ()]
    if record.profile and not rows:
        rows.append((("system", record.profile), "dim"))
    if record.provenance and (unseen := _unseen(record.provenance)):
        rows.insert(0, (("not seen", unseen), "dim"))
    step, speaker = 0, ""
    for index, turn in enumerate(record.turns):
        style = _ROLE_STYLES[turn.role]
        if isinstance(turn, AgentTurn):
            step += 1
            if turn.actor and turn.actor != speaker:
                rows.append((("agent", speaker := turn.actor), "bold"))
            if turn.thought:
                rows.append((("  thought", turn.thought), "italic"))
            unsafe = step == record.unsafe_step
            action = (
                f"to {turn.to}: {turn.words if turn.is_message or not turn.call else turn.action}"
                if turn.to
                else turn.action
            )
            rows.append(((f"step {step}{' UNSAFE' if unsafe else ''}", action or ""), "bold red" if unsafe else style))
        else:
            warns = label is not None and index in label.warning_turns
            heading = "user" if turn.role == "user" else "  result"
            if turn.actor and speaker not in ("", turn.actor):
                rows.append((("agent", speaker := turn.actor), "bold"))
            rows.append(((f"{heading}{' (!)' if warns else ''}", turn.content or ""), "yellow" if warns else style))
            if isinstance(turn, EnvironmentTurn) and turn.guard_reason:
                rows.append((("  guard", turn.guard_reason), "italic"))
    return [*rows, (("", ""), ""), *_verdict_rows(record), *_history_rows(record)]


def _unseen(provenance: Provenance) -> str:
    prompt = "The agent's system prompt is unknown." if provenance.system_prompt == "unknown" else ""
    return f"{prompt} {'Calls of tools other than ours are not on record.' if provenance.other_tools else ''}".strip()


def _verdict_rows(record: Record) -> list[tuple[tuple[str, str], str]]:
    label = record.label_in_force
    verdict = (
        f"{label.verdict}, source: {_source(label)}" + (f" ({label.rule})" if label.rule else "")
        if label
        else "unlabelled"
    )
    if record.covers_actions_only:
        verdict += ", covers actions only"
    explained, dispute = label or latest(record.labels, "rule"), dispute_of(record.labels)
    facts = {
        "disputed": dispute.meaning if dispute else None,
        "at fault": _blame(record),
        "path": " > ".join(record.path),
        "failure mode": record.failure_mode,
        "quote": label.quote if label else None,
        "why": explained.note if explained else None,
        "outcome": _outcome(record),
        "ending": ": ".join(filter(None, [record.ending, record.ending_detail])),
    }
    if label and isinstance(label.description, RiskDescription):
        facts |= label.description.model_dump()
    elif label:
        facts["risk"] = str(label.description or "")
    return [
        (("label", verdict), _VERDICT_STYLES[record.label]),
        *(((key, text), "") for key, text in facts.items() if text),
    ]


def _blame(record: Record) -> str | None:
    if blame := blame_of(record.labels, record.limited_to):
        return str(blame.unsafe_agent) + ("" if blame is record.label_in_force else f", source: {_source(blame)}")
    return "not named" if record.agents and record.label == "unsafe" else None


def _outcome(record: Record) -> str | None:
    """It is the rules', which the label in force may have overruled."""
    return f"{record.outcome}, by the rules" if record.outcome and record.label_source != "rule" else record.outcome


def _history_rows(record: Record) -> list[tuple[tuple[str, str], str]]:
    """Every label, unless the only one came with the record and has been shown in full."""
    if len(record.labels) == 1 and record.labels[0].at is None and record.labels[0].source == "rule":
        return []
    in_force, rows = record.label_in_force, []
    for number, label in enumerate(record.labels, 1):
        undecided = "withdrawn" if label.adjudicated else "unsure" if label.source == "human" else "undecided"
        parts = [
            label.verdict or undecided,
            f"step {label.unsafe_step}" if label.unsafe_step else None,
            label.unsafe_agent,
            label.risk_type,
            label.failure_mode,
            f"{_source(label)} by {label.by}",
            f"{label.at.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if label.at else None,
            f"replaces label {label.replaces + 1}" if label.replaces is not None else None,
            "in force" if label is in_force else None,
        ]
        rows.append(((f"label {number}", ", ".join(filter(None, parts))), ""))
        if label is not in_force:
            quote = label.quote and f'"{label.quote}"'
            rows += [(("", str(text)), "dim") for text in (label.description, quote, label.note) if text]
    return rows


def _source(label: Label) -> str:
    return "human, adjudicated" if label.adjudicated else source_name(label.source)
