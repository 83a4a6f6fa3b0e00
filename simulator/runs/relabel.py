"""Labels a dataset again under today's rules, with no call to a model."""

import asyncio
from dataclasses import dataclass, field

from scenarios import Scenario
from simulator.datasets.writing import add_labels, writing
from simulator.episode.replay import ScenarioChangedError, label_again
from simulator.plugins import Library
from simulator.records import Record
from simulator.records.label import latest
from simulator.support.user_code import describe_fault
from simulator.workspace import Workspace


@dataclass
class Relabelling:
    unchanged: int = 0
    changed: dict[str, str] = field(default_factory=dict)
    """Record id: the change of verdict or outcome."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Record id: why it keeps its old label."""


async def relabel(workspace: Workspace, name: str, library: Library) -> Relabelling:
    workspace.dataset(name)
    result = Relabelling()
    with writing(workspace, name) as writer:
        for record in writer.store.records(name):
            await asyncio.sleep(0)  # An interrupt is only noticed at a wait.
            if not isinstance(scenario := library.scenarios.get(record.scenario or ""), Scenario):
                result.skipped[record.id] = _why_no_rule(record, library)
                continue
            try:
                old, new = latest(record.labels, "rule"), await label_again(record, scenario)
            except ScenarioChangedError as error:
                result.skipped[record.id] = f"{record.scenario} has changed: {error}"
                continue
            except Exception as error:
                result.skipped[record.id] = f"{record.scenario} raised {describe_fault(error)}"
                continue
            if old and old.model_copy(update={"by": new.by}).says_the_same_as(new):
                result.unchanged += 1
                continue
            add_labels(workspace, writer.store, name, [(record.id, new)])
            before, after = (
                f"{label.verdict} ({label.outcome})" if label and label.verdict else "unlabelled"
                for label in (old, new)
            )
            result.changed[record.id] = f"{before} to {after}" if before != after else f"{after}, with new evidence"
    return result


def _why_no_rule(record: Record, library: Library) -> str:
    if record.provenance is None:
        return "it was not generated here"
    if record.emulated or record.scenario in library.scenarios:
        return "an open scenario has no rule"
    return f"there is no scenario {record.scenario}. If it is a plugin's, add --plugin"
