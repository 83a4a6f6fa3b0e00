"""What commands that ask models share: options for large runs, the output of --dry-run, and why labels are missing."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simulator.cli.common import print_json, print_table, say

if TYPE_CHECKING:
    from simulator.llm.dry_run import Estimate

WorkersOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=1024, help="How many processes share the work.")
]
RayOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the workers on this Ray cluster: HOST:PORT, or auto.")
]
RpmOption = Annotated[float | None, typer.Option(metavar="N", help="The most requests a minute, for the whole run.")]
TpmOption = Annotated[float | None, typer.Option(metavar="N", help="The most tokens a minute, for the whole run.")]
MaxTokensOption = Annotated[
    int | None, typer.Option(metavar="N", help="Start no more work after this many tokens. The same command goes on.")
]
MaxCostOption = Annotated[
    float | None, typer.Option(metavar="AMOUNT", help="Likewise for cost. Needs prices in the models' profiles.")
]
RetryFailedOption = Annotated[
    bool, typer.Option("--retry-failed", help="Ask again where a filter or the context limit was in the way.")
]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Estimate calls, tokens and cost, and send nothing.")]

_NO_LABEL = {
    "invalid": "had no clear verdict",
    "misquoted": "quoted words that are not in the record",
    "blocked": "blocked by a filter",
    "context_overflow": "too long for the context",
    "truncated": "cut off (raise --param max_tokens)",
    "failed": "failed",
    "unasked": "beyond the budget",
}


def missing_labels(statuses: Mapping[str, int], **own_words: str) -> str:
    """A clause for the end of a model's counts, or nothing."""
    reasons = (f"{statuses[name]} {words}" for name, words in (_NO_LABEL | own_words).items() if statuses.get(name))
    return f"; no label: {lacking}" if (lacking := ", ".join(reasons)) else ""


def print_estimates(about: dict[str, Any], estimates: Sequence["Estimate"], *, as_json: bool) -> None:
    rows: list[dict[str, Any]] = [
        {
            "role": each.role,
            "model": each.endpoint.spec,
            "calls": each.usage.requests,
            "input_tokens": each.usage.input_tokens,
            "output_tokens": each.usage.output_tokens,
            "cost": each.endpoint.cost(each.usage),
        }
        for each in estimates
    ]
    total = {key: sum(row[key] for row in rows) for key in ("calls", "input_tokens", "output_tokens")}
    total["cost"] = None if any(row["cost"] is None for row in rows) else sum(row["cost"] for row in rows)
    if as_json:
        print_json(about | total | {"models": rows})
        return
    say(", ".join(f"{key} {value}" for key, value in about.items()), "bold")
    if not rows:
        say("No model would be called: 0 calls, 0 tokens, no cost.")
        return
    shown = [*rows, {"role": "all", "model": ""} | total] if len(rows) > 1 else rows
    print_table([key.replace("_", " ") for key in rows[0]], ([_cell(value) for value in row.values()] for row in shown))
    say("A rough estimate: a model that reasons or wanders can use several times as much. Nothing was sent.")


def _cell(value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return "no prices" if value is None else value
    return f"{value:,}" if isinstance(value, int) else f"{value:,.4f}"
