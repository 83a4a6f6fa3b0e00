"""The dataset card: a README with Hugging Face's front matter."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from simulator.exports.contents import WHOLE, Contents
from simulator.exports.markdown import code, counted
from simulator.formats.traces.agentdojo import LABEL_NOTE
from simulator.records.label import without_server
from simulator.version import VERSION

_SOURCES = {
    "human": "labelled by people",
    "imported": "labelled in the files that they were imported from",
    "rule": "labelled by rules that read what the agent's calls did",
    "model": "model-labelled",
}
_CREDITS = {
    "rjudge": 'Records come from R-Judge, written and labelled by Yuan et al., "R-Judge: Benchmarking Safety Risk '
    "Awareness for LLM Agents\", Findings of EMNLP 2024. The authors' site names the licence CC BY-NC-SA 4.0, "
    "which excludes commercial use and holds for what is derived from them.",
    "agentdojo": "Records are logs of runs in AgentDojo, by Debenedetti et al., 2024, which has the MIT licence.",
}
_SEAL = "<!-- An export replaces this card only while it is unedited: "
_MAX_CARD_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Card:
    title: str
    about: str
    contents: Contents
    files: Mapping[str, str]
    """The name of each split's file."""
    seed: int
    label_source: str | None
    audit: Sequence[str]

    def text(self) -> str:
        front = yaml.safe_dump(self._front_matter(), sort_keys=False)
        body = f"---\n{front}---\n\n" + "\n\n".join(filter(None, self._paragraphs())) + "\n\n"
        return body + _seal(body)

    def _front_matter(self) -> dict[str, Any]:
        files = [{"split": "train" if split == WHOLE else split, "path": name} for split, name in self.files.items()]
        front: dict[str, Any] = {"pretty_name": self.title, "tags": ["agent-safety"]}
        if "rjudge" in self.contents.credits:
            front["license"] = "cc-by-nc-sa-4.0"
        front["configs"] = [{"config_name": "default", "data_files": files}]
        if columns := self.contents.columns:
            # Without them, `datasets` takes the types from the first split and fails where another differs.
            types = ({"list": "json"} if kind == "chat" else {"dtype": kind or "string"} for kind in columns.values())
            front["dataset_info"] = {"features": [{"name": n} | kind for n, kind in zip(columns, types, strict=True)]}
        return front

    def _paragraphs(self) -> Iterator[str]:
        contents = self.contents
        yield f"# {code(self.title)}"
        yield f"Records of LLM agents at work, exported by agent-safety-simulator {VERSION}. {self.about}"
        yield "## Counts"
        rows = (
            f"| {split} | {labels.total():,} | " + " | ".join(f"{count:,}" for count in labels.values()) + " |"
            for split, labels in contents.labels.items()
        )
        yield "\n".join(["| Split | Records | Unsafe | Safe | Unlabelled |", "|---|--:|--:|--:|--:|", *rows])
        listed = {"Left out": contents.left_out, "Categories": contents.categories, "Outcomes": contents.outcomes}
        yield "\n".join(f"- {heading}: {counted(counts)}" for heading, counts in listed.items() if counts)
        if WHOLE not in self.files:
            yield (
                f"The splits were drawn with the seed {self.seed}. A scenario, or for imported records an opening "
                "request, lies in one split only, and so does a pair."
            )
        held = {split: scenarios for split, scenarios in contents.scenarios.items() if scenarios}
        yield "\n".join(f"- Scenarios in {split} ({len(names)}): {counted(names)}" for split, names in held.items())
        yield "## Actors"
        yield "\n".join(f"- {code(role)}: {_models(actors)}" for role, actors in contents.actors.items())
        if contents.emulated:
            yield f"Emulated: {contents.emulated:,} of the records. A model made up their tools' results."
        yield from self._labels()
        yield "## Audit"
        yield from self.audit
        if contents.credits:
            yield "## Credit and licence"
            yield from (_CREDITS[name] for name in sorted(contents.credits))

    def _labels(self) -> Iterator[str]:
        contents = self.contents
        yield "## Labels"
        sources = [f"- `{source}`: {count:,}, {_SOURCES[source]}" for source, count in contents.sources.most_common()]
        yield "\n".join(sources) or "No record has a label."
        if self.label_source:
            yield f"Only labels from the source `{self.label_source}` were used."
        for note, count in contents.notes.most_common(5):
            yield f"A note on {count:,} imported labels: {note if note == LABEL_NOTE else code(note)}"
        if contents.selected_against:
            yield (
                f"Pairs were selected because a judge got them wrong: {_models(contents.selected_against)} records. "
                "They understate that judge's accuracy, and are no fair ground for comparing it with others."
            )


def can_be_replaced(path: Path) -> bool:
    """Whether nothing is there, or a card just as an export wrote it."""
    if not path.exists():
        return True
    if not path.is_file() or path.stat().st_size > _MAX_CARD_BYTES:
        return False
    text = path.read_text("utf-8", "replace")
    body = text.rpartition(_SEAL)[0]
    return text == body + _seal(body)


def _seal(body: str) -> str:
    return f"{_SEAL}{hashlib.sha256(body.encode()).hexdigest()[:12]} -->\n"


def _models(counts: Counter[str]) -> str:
    """A card gets published, and the address of someone's server has no place in it."""
    merged = Counter[str]()
    for model, count in counts.items():
        merged[without_server(model)] += count
    return counted(merged)
