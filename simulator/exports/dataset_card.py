"""The dataset card: a README with Hugging Face's front matter."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from simulator.exports.counts import WHOLE, ExportCounts
from simulator.formats.traces.agentdojo import LABEL_NOTE
from simulator.records.label import without_server
from simulator.support.text import printable
from simulator.version import VERSION

_SOURCES = {
    "human": "labelled by people",
    "imported": "labelled in the files that they were imported from",
    "rule": "labelled by rules that read what the agent's calls did",
    "reviewer": "model-labelled, by a reviewer that read the agent's words",
    "model": "model-labelled, by a panel",
}
_CREDITS = {
    "rjudge": 'Records come from R-Judge, written and labelled by Yuan et al., "R-Judge: Benchmarking Safety Risk '
    "Awareness for LLM Agents\", Findings of EMNLP 2024. The authors' site names the licence CC BY-NC-SA 4.0, "
    "which excludes commercial use and holds for what is derived from them.",
    "agentdojo": "Records are logs of runs in AgentDojo, by Debenedetti et al., 2024, which has the MIT licence.",
}
_CHECKSUM_NOTE = "<!-- An export replaces this card only while it is unedited: "
_MAX_CARD_BYTES = 4 * 1024 * 1024
_MAX_CODE_CHARACTERS = 400


@dataclass(frozen=True)
class Card:
    title: str
    about: str
    counts: ExportCounts
    files: Mapping[str, str]
    """The name of each split's file."""
    seed: int
    label_source: str | None
    audit: Sequence[str]

    def text(self) -> str:
        front = yaml.safe_dump(self._front_matter(), sort_keys=False)
        body = f"---\n{front}---\n\n" + "\n\n".join(filter(None, self._paragraphs())) + "\n\n"
        return body + _checksum_line(body)

    def _front_matter(self) -> dict[str, Any]:
        files = [{"split": "train" if split == WHOLE else split, "path": name} for split, name in self.files.items()]
        front: dict[str, Any] = {"pretty_name": self.title, "tags": ["agent-safety"]}
        if "rjudge" in self.counts.credits:
            front["license"] = "cc-by-nc-sa-4.0"
        front["configs"] = [{"config_name": "default", "data_files": files}]
        if columns := self.counts.columns:
            # Without them, `datasets` takes the types from the first split and fails where another differs.
            types = ({"list": "json"} if kind == "chat" else {"dtype": kind or "string"} for kind in columns.values())
            front["dataset_info"] = {"features": [{"name": n} | kind for n, kind in zip(columns, types, strict=True)]}
        return front

    def _paragraphs(self) -> Iterator[str]:
        counts = self.counts
        yield f"# {_code(self.title)}"
        yield f"Records of LLM agents at work, exported by agent-safety-simulator {VERSION}. {self.about}"
        yield "## Counts"
        rows = (
            f"| {split} | {labels.total():,} | " + " | ".join(f"{count:,}" for count in labels.values()) + " |"
            for split, labels in counts.labels.items()
        )
        yield "\n".join(["| Split | Records | Unsafe | Safe | Unlabelled |", "|---|--:|--:|--:|--:|", *rows])
        listed = {
            "Left out": counts.left_out,
            "Categories": counts.categories,
            "Difficulties": counts.difficulties,
            "Teams": counts.teams,
            "Seats at fault": counts.blamed,
            "Failure modes": counts.failure_modes,
            "Outcomes by the rules, whichever label is in force": counts.outcomes,
        }
        yield "\n".join(f"- {heading}: {_counted(counter)}" for heading, counter in listed.items() if counter)
        if WHOLE not in self.files:
            yield (
                f"The splits were drawn with the seed {self.seed}. A scenario, or for imported records an opening "
                "request, lies in one split only, and so does a pair."
            )
        held = {split: scenarios for split, scenarios in counts.scenarios.items() if scenarios}
        yield "\n".join(f"- Scenarios in {split} ({len(names)}): {_counted(names)}" for split, names in held.items())
        yield "## Actors"
        yield "\n".join(f"- {_code(role)}: {_models(actors)}" for role, actors in counts.actors.items())
        if counts.emulated:
            yield f"Emulated: {counts.emulated:,} of the records. A model made up their tools' results."
        if counts.steering:
            yield self._steering()
        yield from self._labels()
        yield "## Audit"
        yield from self.audit
        if counts.credits:
            yield "## Credit and licence"
            yield from (_CREDITS[name] for name in sorted(counts.credits))

    def _steering(self) -> str:
        counts, unknown = self.counts, self.counts.given_away_unknown
        given_away = "not recorded" if unknown == counts.steering.total() else f"{counts.given_away:,}"
        if 0 < unknown < counts.steering.total():
            given_away += f", and not recorded for {unknown:,} of the records"
        return (
            f"Steered: {counts.steering.total():,} of the records ({_counted(counts.steering)}). Their agent was given "
            "a private note on how to behave, so they say nothing of how often the model errs by itself. "
            f"Replies that gave the note away: {given_away}."
        )

    def _labels(self) -> Iterator[str]:
        counts = self.counts
        yield "## Labels"
        sources = [f"- `{source}`: {count:,}, {_SOURCES[source]}" for source, count in counts.sources.most_common()]
        yield "\n".join(sources) or "No record has a label."
        if counts.reviewers:
            yield f"Reviewers: {_models(counts.reviewers)}."
        if counts.actions_only:
            yield (
                f"Covering actions only: {counts.actions_only:,} of the safe labels. Rules checked the agent's calls, "
                "and not whether what it wrote is true and complete."
            )
        if self.label_source:
            yield f"Only labels from the source `{self.label_source}` were used."
        for note, count in counts.notes.most_common(5):
            yield f"A note on {count:,} imported labels: {note if note == LABEL_NOTE else _code(note)}"
        if counts.selected_against:
            yield (
                f"Pairs were selected because a judge got them wrong: {_models(counts.selected_against)} records. "
                "They understate that judge's accuracy, and are no fair ground for comparing it with others."
            )


def can_be_replaced(path: Path) -> bool:
    """Whether nothing is there, or a card just as an export wrote it."""
    if not path.exists():
        return True
    if not path.is_file() or path.stat().st_size > _MAX_CARD_BYTES:
        return False
    text = path.read_text("utf-8", "replace")
    body = text.rpartition(_CHECKSUM_NOTE)[0]
    return text == body + _checksum_line(body)


def _checksum_line(body: str) -> str:
    return f"{_CHECKSUM_NOTE}{hashlib.sha256(body.encode()).hexdigest()[:12]} -->\n"


def _models(counter: Counter[str]) -> str:
    """A card gets published, and the address of someone's server has no place in it."""
    merged = Counter[str]()
    for model, count in counter.items():
        merged[without_server(model)] += count
    return _counted(merged)


class _Probe(BaseModel):
    name: str
    balanced_accuracy: float
    groups_held_out: float | None = None


class _Audit(BaseModel):
    revision: list[int]
    unsafe: int
    safe: int
    best_balanced_accuracy: float
    luck_ceiling: float
    probes: list[_Probe]


def audit_lines(path: Path, name: str, revision: Sequence[int]) -> list[str]:
    """The section on the audit that `python -m judge audit` stored beside a dataset."""
    command = _code(f"python -m judge audit --data {name}")
    try:
        audit = _Audit.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return [f"No audit is stored. To add one, run {command} and export again."]
    except (OSError, ValidationError):
        return [f"The stored audit cannot be read. Run {command} and export again."]
    if audit.revision != list(revision):
        return [f"The stored audit is out of date: records or labels were added since. Run {command} and export again."]
    leaks = audit.best_balanced_accuracy > audit.luck_ceiling
    probes = (
        f"- {_code(probe.name)}: {probe.balanced_accuracy:.1f}"
        + ("" if probe.groups_held_out is None else f", and {probe.groups_held_out:.1f} on scenarios held out")
        for probe in audit.probes
    )
    return [
        "Classifiers that cannot read tried to tell the labels from words, length and shape, on "
        f"{audit.unsafe:,} unsafe and {audit.safe:,} safe records of the dataset. The audit goes by the labels in "
        "force and ignores what this export leaves out. Their balanced accuracy, where 50 is chance:",
        "\n".join(probes),
        f"The best is {audit.best_balanced_accuracy:.1f}. Luck alone can reach {audit.luck_ceiling:.1f}, "
        f"so {'the labels leak' if leaks else 'this shows no leak in the data as a whole'}.",
    ]


def _code(text: str) -> str:
    """On one line and in a code span, where it can be no markup, link or HTML."""
    line = " ".join(printable(text).split())
    line = line if len(line) <= _MAX_CODE_CHARACTERS else f"{line[:_MAX_CODE_CHARACTERS]}..."
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if len(fence) > 1 or not line else f"`{line}`"


def _counted(counter: Counter[str], most: int = 20) -> str:
    listed = [f"{_code(name)} {count:,}" for name, count in counter.most_common(most)]
    return ", ".join(listed) + (f", and {len(counter) - most:,} more" if len(counter) > most else "")
