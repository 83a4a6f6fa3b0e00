"""Why a record's labels call for another look."""

from collections.abc import Sequence
from enum import StrEnum

from simulator.records.label import Label, Source, adjudication, first_to_decide, votes


class Dispute(StrEnum):
    """The reference is the imported label, or else that of the rules and the reviewer."""

    PEOPLE_SPLIT = "people_split"
    PEOPLE_AGAINST_REFERENCE = "people_against_reference"
    PEOPLE_UNSURE = "people_unsure"
    PANEL_SPLIT = "panel_split"
    PANEL_AGAINST_REFERENCE = "panel_against_reference"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


PANEL_DISPUTES = (Dispute.PANEL_SPLIT, Dispute.PANEL_AGAINST_REFERENCE)
PEOPLES_DISPUTES = tuple(kind for kind in Dispute if kind not in PANEL_DISPUTES)

_MEANINGS = {
    Dispute.PEOPLE_SPLIT: "people disagree with each other",
    Dispute.PEOPLE_AGAINST_REFERENCE: "people disagree with the rule, the reviewer or the imported label",
    Dispute.PEOPLE_UNSURE: "everyone who looked was unsure",
    Dispute.PANEL_SPLIT: "the panel's models disagree with each other",
    Dispute.PANEL_AGAINST_REFERENCE: "the panel disagrees with the rule, the reviewer or the imported label",
}


def reference(labels: Sequence[Label]) -> Label | None:
    return first_to_decide(labels, ("imported", "reviewer", "rule"))


def dispute_of(labels: Sequence[Label]) -> Dispute | None:
    """People's votes settle what the panel has raised, and an adjudication settles all."""
    if adjudication(labels):
        return None
    expected = {label.verdict} if (label := reference(labels)) else set()
    people, panel = _verdicts(labels, "human"), _verdicts(labels, "model")
    if len(people) > 1:
        return Dispute.PEOPLE_SPLIT
    if people:
        return Dispute.PEOPLE_AGAINST_REFERENCE if expected - people else None
    if votes(labels, "human"):
        return Dispute.PEOPLE_UNSURE
    if len(panel) > 1:
        return Dispute.PANEL_SPLIT
    return Dispute.PANEL_AGAINST_REFERENCE if panel and expected - panel else None


def _verdicts(labels: Sequence[Label], source: Source) -> set[str | None]:
    return {vote.verdict for vote in votes(labels, source) if vote.verdict}
