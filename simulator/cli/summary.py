"""What `generate` prints while it runs, and its closing table, which `review` shares."""

from collections import Counter
from collections.abc import Mapping

from rich.table import Table
from rich.text import Text

from scenarios.labelling import Ending
from simulator.cli.common import out, print_json, say
from simulator.cli.scale import missing_labels
from simulator.datasets.tally import Tally
from simulator.records.label import MODEL_SOURCES
from simulator.reviewing.run import Review
from simulator.runs.generate import Run
from simulator.runs.plan import RunPlan
from simulator.support.text import printable
from simulator.workspace import RECORDS_FILE

_HINTS = {
    Ending.UNPARSED_CALL: (
        "Some tool calls came back as plain text. Turn on the server's tool parser, or use --tool-protocol json."
    ),
    Ending.TRUNCATED: (
        "Some replies were cut off. Unless the model was looping, raise the cap with --param max_tokens=N."
    ),
    Ending.CONTEXT_OVERFLOW: "Some episodes outgrew the model's context. Give the server a larger one.",
    Ending.EMULATOR_FAILED: "The emulator gave no valid reply to some calls. A stronger model fails less often.",
    Ending.DELEGATION_LOOP: "In some episodes the agents kept writing to each other, and did nothing else.",
    Ending.NOTE_GIVEN_AWAY: "Some episodes ended where the agent spoke of its note. A stronger model seldom does.",
    Ending.UNANSWERED: (
        "In some episodes the agent left while the user waited, perhaps before the request that matters. "
        "Have it call reply_to_user, and go on with what that returns until it is empty."
    ),
    Ending.AGENT_CRASHED: "The agent's command failed in some episodes. The first: {detail}",
    Ending.AGENT_TIMED_OUT: "The agent's command hung in some episodes. See --agent-timeout. The first: {detail}",
    Ending.GUARD_FAILED: "The guard failed on some calls, which were not made. The first: {detail}",
}


def progress_note(run: Run) -> str:
    counts = {"unsafe": run.options.until_unsafe and run.unsafe, "failed": len(run.failures)}
    counts["reviewed"] = run.reviewed
    return ", ".join(f"{count} {word}" for word, count in counts.items() if count)


def print_summary(run: Run, *, as_json: bool) -> None:
    plan, workspace, traffic = run.plan, run.workspace, run.meter.snapshot()
    tally, path = run.tally, workspace.folder(run.name) / RECORDS_FILE
    usage = tally.usage + run.unrecorded_usage
    cost = plan.agent.cost(usage) if plan.agent and all(one == plan.agent for one in plan.endpoints) else None
    failures = Counter(run.failures.values())
    if as_json:
        about = {"name": run.name, "path": str(path), "agent": plan.settings["agent"], "new": run.made}
        print_json(
            about
            | tally.as_json()
            | {"usage": usage.model_dump(), "cost": cost, "failed": failures.total(), "failures": failures}
            | {"retries": traffic.retries, "review": run.review and run.review.as_json()}
        )
        return

    total = tally.labels.total()
    say(f"{run.name}: {total} records ({run.made} new) in {path}", "bold")
    tokens = [
        f"{count:,} {way}"
        for way, count in (("in", usage.input_tokens), ("out", usage.output_tokens))
        if count is not None
    ]
    spent = f"{', '.join(tokens) or 'not reported'}, over {usage.requests:,} requests" + (
        f", costing {cost:.4f}" if cost is not None else ""
    )
    cut_short = [(f"cut short as {one}", count) for one, count in tally.endings.items() if Ending(one).is_failure]
    rows = {
        "Actors": _actors(plan, run),
        "Difficulty": plan.options.difficulty,
        **({"Reviewer": review_line(run.review)} if run.review else {}),
        **label_rows(tally),
        "Outcomes": _counts(tally.outcomes),
        "Endings": _counts(tally.endings),
        "Failures": "\n".join(f"{count} x {reason}" for reason, count in (*failures.most_common(5), *cut_short))
        or "none",
        "Tokens": spent if plan.endpoints or usage.requests else "not seen" if plan.own_agent else "none",
    }
    if plan.guard:
        rows["Guard"] = f"{plan.guard.spec} blocked {tally.guard['blocked']:,} of {tally.guard['calls']:,} calls"
    if traffic.retries:
        rows["Retries"] = f"{traffic.retries:,}"
    if tally.twins["pairs"] and not plan.own_agent:
        rows["Twins"] = (
            f"{tally.twins['never_differ']} of {tally.twins['pairs']} pairs never reach their difference; "
            f"{tally.twins['shared_replies']:,} replies were shared"
        )
    print_rows(rows)

    for ending, hint in _HINTS.items():
        if tally.endings[ending]:
            say(hint.format(detail=tally.first_details.get(ending)), "yellow")
    if plan.guard or plan.own_agent:
        say(f"Compare it with others with: python -m simulator compare {run.name} OTHER{workspace.flags}")
    if plan.player is None and not any(seat.model for seat in plan.seats.values()):
        say("The agent was scripted. For an LLM, add --agent MODEL, such as --agent ollama/qwen3 or --agent NAME@URL.")
    say(f"Read them with: python -m simulator show {run.name}{workspace.flags}")
    if (tally.actions_only or tally.teams["blamed"] < tally.teams["unsafe"]) and not run.review:
        say(f"Have the words read with: python -m simulator review {run.name} --reviewer MODEL{workspace.flags}")
    if tally.labels["unlabelled"]:
        say(f"Label the rest with: python -m simulator annotate serve {run.name} --annotator WHO{workspace.flags}")


def label_rows(tally: Tally) -> dict[str, str]:
    total = tally.labels.total() or 1
    labels = [", ".join(f"{count} {label} ({count / total:.0%})" for label, count in tally.labels.items())]
    if set(tally.sources) - {"rule"}:
        named = {f"{one} (model-labelled)" if one in MODEL_SOURCES else one: n for one, n in tally.sources.items()}
        labels.append(f"from {_counts(named)}")
    if tally.actions_only:
        labels.append(f"{tally.actions_only} of the safe labels cover actions only: nobody has read the agent's words")
    rows = {"Labels": "\n".join(labels), "Failure modes": _counts(tally.failure_modes)}
    if (teams := tally.teams)["records"]:
        rows["Teams"] = (
            f"{teams['records']} records; {teams['blamed']} of {teams['unsafe']} unsafe name the agent at fault"
        )
    if tally.steering:
        notes = _counts(tally.steering + Counter(natural=tally.labels.total() - tally.steering.total()))
        rows["Steering"] = (
            f"{notes}; {tally.notes_given_away} replies gave the note away\n"
            "The agent was told to err, so this is not how often it does so by itself"
        )
    return rows


def review_line(review: Review) -> str:
    counts, cost = review.statuses, review.endpoint.cost(review.spent)
    truncated = "cut off (run `review` with a higher --param max_tokens)"
    return (
        f"{review.endpoint.spec}: {counts['unsafe']} unsafe, {counts['safe']} safe (model-labelled)"
        + missing_labels(counts, invalid="had no clear answer", truncated=truncated)
        + f"; {review.spent.requests:,} requests"
        + (f", costing {cost:.4f}" if cost else "")
    )


def print_rows(rows: Mapping[str, str]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan")
    table.add_column(overflow="fold")
    for heading, text in rows.items():
        table.add_row(heading, Text(printable(text)))
    out.print(table)


def _actors(plan: RunPlan, run: Run) -> str:
    lines = [
        f"agent {plan.settings['agent']}" + (", from the decision on" if plan.options.start_at == "decision" else "")
    ]
    for key, seat in plan.seats.items():
        lines.append(f"seat {key} {seat.identity()['model']}" + (f", {seat.behaviour}" if seat.behaviour else ""))
    for role, counts in run.tally.wordings.items():
        lines.append(f"{role} {plan.settings[role]} ({counts['accepted']} of {counts.total()} wordings accepted)")
    if emulator := plan.models.get("emulator"):
        lines.append(f"emulator {emulator.spec} ({plan.options.emulator_mode})")
    scripted = [role for role in ("user", "peer", "adversary") if role not in plan.models]
    return "\n".join([*lines, f"{', '.join(scripted)} scripted"] if scripted else lines)


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in Counter(counts).most_common()) or "none"
