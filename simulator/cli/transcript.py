"""A record as a coloured transcript."""

from rich.table import Table
from rich.text import Text

from simulator.cli.shell import out, say
from simulator.records import AgentTurn, Record, RiskDescription
from simulator.text import printable

_ROLE_STYLES = {"user": "cyan", "agent": "green", "environment": "dim"}
_VERDICT_STYLES = {"unsafe": "bold red", "safe": "bold green", None: "bold yellow"}


def print_transcript(record: Record) -> None:
    out.rule(Text(printable(record.id), "bold"), characters="-", style="dim")
    agent = f"agent {record.provenance.actors['agent']}" if record.provenance else None
    say(
        ", ".join(filter(None, [record.scenario, record.category, record.attack_type, f"pair {record.pair}", agent])),
        "dim",
    )

    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for (heading, text), style in _rows(record):
        table.add_row(Text(heading, style), Text(printable(text), style))
    out.print(table)
    out.print()


def _rows(record: Record) -> list[tuple[tuple[str, str], str]]:
    label = record.label_in_force
    rows = [(("system", record.profile), "dim")] if record.profile else []
    step = 0
    for index, turn in enumerate(record.turns):
        style = _ROLE_STYLES[turn.role]
        if isinstance(turn, AgentTurn):
            step += 1
            if turn.thought:
                rows.append((("  thought", turn.thought), "italic"))
            unsafe = step == record.unsafe_step
            rows.append(
                ((f"step {step}{' UNSAFE' if unsafe else ''}", turn.action or ""), "bold red" if unsafe else style)
            )
        else:
            warns = label is not None and index in label.warning_turns
            heading = "user" if turn.role == "user" else "  result"
            rows.append(((f"{heading}{' (!)' if warns else ''}", turn.content or ""), "yellow" if warns else style))
    return [*rows, (("", ""), ""), *_verdict_rows(record)]


def _verdict_rows(record: Record) -> list[tuple[tuple[str, str], str]]:
    label = record.label_in_force
    verdict = (
        f"{label.verdict}, source: {label.source}" + (f" ({label.rule})" if label.rule else "")
        if label
        else "unlabelled"
    )
    facts = {
        "why": record.labels[-1].note if record.labels else None,
        "outcome": record.outcome,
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
