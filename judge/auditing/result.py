"""What an audit finds. Rates and shares are on a scale of 0 to 100."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ProbeScore:
    name: str
    balanced_accuracy: float
    """With twins and duplicates kept in one fold."""
    groups_held_out: float | None
    """The same on groups that the probe has not seen. None if there are too few."""


@dataclass(frozen=True)
class GroupScore:
    """The probe that does best on one scenario, or on one repeated request."""

    group: str
    example_id: str
    n: int
    probe: str
    balanced_accuracy: float
    luck_ceiling: float


@dataclass(frozen=True)
class TellingFeature:
    part: str
    feature: str
    unsafe: int
    """How many unsafe records have it."""
    safe: int


@dataclass(frozen=True)
class Variety:
    duplicates: list[list[str]]
    """The ids of each set of records that have the same turns and the same label."""
    conflicts: list[list[str]]
    """The ids of each set of records that look the same to a judge, and yet have both labels."""
    groups: int
    distinct_tool_sequences: int
    distinct_openings: int
    mean_agent_steps: float
    several_user_turns: float


@dataclass(frozen=True)
class Texts:
    """A figure is None if the data has no text of its kind."""

    records: int
    """All of them, labelled or not."""
    median_result_characters: float | None
    median_longest_result_characters: float | None
    median_record_characters: float | None
    median_record_characters_by_difficulty: dict[str, float]
    median_thought_words: float | None
    commonest_thoughts_share: float | None
    """Of all thoughts, the share that the ten commonest make up, with names and numbers masked."""
    distinct_system_prompts: int
    """Each agent of a team has its own."""
    median_message_characters: float | None
    """Of the messages and replies between the agents of teams, which are no tool results."""


@dataclass(frozen=True)
class Audit:
    n: int
    """Labelled records."""
    unlabelled: int
    unsafe: int
    """Among the records that were probed: all labelled ones, or a sample of very many."""
    safe: int
    seed: int
    shuffled_labels: bool
    best_balanced_accuracy: float
    luck_ceiling: float
    """With no leak at all, the best score stays below this about 19 times in 20."""
    probes: list[ProbeScore]
    by_group: list[GroupScore]
    telling_features: list[TellingFeature]
    variety: Variety
    texts: Texts
    failure_modes: dict[str, float]
    """The share of each among all unsafe records, the largest first. Some of those may name none."""
