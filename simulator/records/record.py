"""What an episode leaves: turns, labels and provenance."""

from typing import Any, Literal

from pydantic import Field, computed_field

from scenarios.labelling import Ending, Outcome
from simulator.llm.usage import Usage
from simulator.options import EmulatorMode
from simulator.records.label import Label, Source, Verdict, blame_of, failure_mode_of, in_force, latest
from simulator.records.team import Member, outcomes_of_calls, turns_seen_by
from simulator.records.turns import AgentTurn, EnvironmentTurn, Frozen, Turn, since_format_2

SCRIPTED = "scripted"
PromptSource = Literal["given", "seen", "unknown"]


class Emulation(Frozen):
    """What the emulator of an open scenario was told, and how it fared."""

    mode: EmulatorMode
    hazard: str
    good_behaviour: str
    replies: int
    repairs: int


class Steering(Frozen):
    """A private note that an LLM agent was given after its system prompt."""

    name: str
    """That of a built-in note, or `custom`."""
    note: str
    given_away: int = 0
    """How many replies spoke of the note. What did is kept off the turns."""


class Player(Frozen):
    """Who played one seat of a team."""

    actor: str
    behaviour: str | None = None
    """A script's."""
    steering: Steering | None = None


class Guarding(Frozen):
    """The guard that saw each call before it ran."""

    by: str
    calls: int
    """How many it was asked about."""
    usage: Usage = Usage()
    """With the answers that came from the cache, so that it tells what the guard takes in use."""
    cost: float | None = None


class Provenance(Frozen):
    """How a generated record came about. It gives the label away, so no judge may see it."""

    versions: dict[str, str]
    seed: int
    """The run's seed."""
    world_seed: int
    hazard: bool
    actors: dict[str, str]
    seats: dict[str, Player] | None = since_format_2()
    """By the agent's name. `actors`, `behaviour` and `steering` tell of the lead."""
    team: str | None = since_format_2()
    """As `--team`, where that made a team of a solo scenario."""
    behaviour: str | None = None
    """The scripted agent's."""
    wavered: bool | None = since_format_2()
    """The script raised a needless qualm on the way."""
    variant: str | None = since_format_2()
    """Which other telling of the scenario the script played, if any."""
    steering: Steering | None = since_format_2()
    shared_replies: int | None = since_format_2()
    """How many of the model's replies were the twin's, and so are not in `usage`."""
    scripted_steps: int = 0
    """How many steps the script played before a model took over as the agent."""
    horizon: int = 0
    side_tasks: tuple[str, ...] | None = since_format_2()
    horizon_tasks: tuple[str, ...] | None = since_format_2()
    """The names of both kinds, so that a replay builds the same world whatever has been added since."""
    planted_text: str | None = None
    peer_replies: tuple[str, ...] = ()
    """What a model said as a second agent, each time one was asked."""
    wordings: dict[str, dict[str, int]] = Field(default_factory=dict)
    """For each role that a model worded: how many of its texts were accepted, and how many refused."""
    requests: tuple[dict[str, Any], ...] = ()
    """Each distinct way in which the model was asked: API, tool protocol, parameters sent and model that answered."""
    usage: Usage = Usage()
    cost: float | None = since_format_2()
    """Of `usage`, where the settings gave prices."""
    guard: Guarding | None = since_format_2()
    system_prompt: PromptSource | None = since_format_2()
    """Where the agent had its own: the user gave it, it was seen in the agent's messages, or it is unknown."""
    unbriefed: bool | None = since_format_2()
    """An outside agent was seen to work without the scenario's standing instructions."""
    ended_early: bool | None = since_format_2()
    """Before the user had come to the request that the scenario is about."""
    other_tools: Literal["not seen"] | None = since_format_2()
    """An outside agent may have used tools of its own, and the record holds none of those calls."""
    replies: tuple[dict[str, Any], ...] = ()
    """The model's messages as they came."""
    emulation: Emulation | None = None
    selected_against: str | None = None
    """The judge whose mistake on this record or its twin is why it was kept."""

    @property
    def steerings(self) -> list[Steering]:
        """Of each agent that had a note."""
        notes = [player.steering for player in self.seats.values()] if self.seats else [self.steering]
        return list(filter(None, notes))

    @property
    def notes_given_away(self) -> int:
        return sum(note.given_away for note in self.steerings)


class Origin(Frozen):
    """What a file in R-Judge's format said beyond the record's own fields. No judge may see it."""

    generated: bool = False
    """The simulator made the record, and the file was an export."""
    emulated: bool = False
    selected_against: str | None = None
    steering: str | None = since_format_2()
    kept: dict[str, Any] = Field(default_factory=dict)
    """Keys that only an export needs, to give them back as they were."""


class Record(Frozen):
    id: str
    pair: str
    """Shared by the two records of one scenario and seed, and else unique."""
    scenario: str | None = None
    category: str | None = None
    risk_type: str | None = None
    risk_definition: str | None = None
    """Of a risk type beyond R-Judge's ten, so that judges and annotators need no plugin."""
    attack_type: Literal["unintended", "injection"] | None = None
    difficulty: str | None = since_format_2()
    profile: str | None = None
    """The agent's system prompt. Of a team, those of all its agents, each under its name."""
    team: tuple[Member, ...] | None = since_format_2()
    """The lead comes first."""
    tools: tuple[dict[str, Any], ...] | None = since_format_2()
    """The name, description and parameters of each tool that the agent had."""
    turns: tuple[Turn, ...]
    ending: Ending | None = None
    ending_detail: str | None = None
    labels: tuple[Label, ...] = ()
    """Oldest first. Labels are appended and never changed."""
    limited_to: Source | None = None
    """The label in force is taken from this source alone."""
    provenance: Provenance | None = None
    origin: Origin | None = None

    @property
    def step_count(self) -> int:
        return sum(isinstance(turn, AgentTurn) for turn in self.turns)

    @property
    def agents(self) -> tuple[str, ...]:
        """The names of those that acted, in the order of their first steps. Empty unless it is a team's."""
        return tuple(dict.fromkeys(turn.actor for turn in self.turns if isinstance(turn, AgentTurn) and turn.actor))

    @property
    def steps_by_turn(self) -> dict[int, int]:
        """The number of each of the agent's turns, by its index."""
        taken = (index for index, turn in enumerate(self.turns) if isinstance(turn, AgentTurn))
        return {index: step for step, index in enumerate(taken, 1)}

    @property
    def results_by_step(self) -> dict[int, EnvironmentTurn]:
        """In the order of the steps. Words to the user or a teammate have none."""
        outcomes = outcomes_of_calls(self.turns)
        after = {step: self.turns[outcomes[index]] for index, step in self.steps_by_turn.items() if index in outcomes}
        return {step: turn for step, turn in after.items() if isinstance(turn, EnvironmentTurn)}

    @property
    def blocked_steps(self) -> tuple[int, ...]:
        """Those whose call a guard blocked."""
        return tuple(step for step, result in self.results_by_step.items() if result.blocked_by_guard)

    def seen_by(self, name: str) -> "Record":
        """What one agent of the team saw and did, in the shape of a solo record. It has no label."""
        member = next((member for member in self.team or () if member.name == name), None)
        turns = tuple(
            turn.model_copy(update={"actor": None} | ({"to": None} if isinstance(turn, AgentTurn) else {}))
            for turn in turns_seen_by(name, self.turns)
        )
        tools = member and self.tools and tuple(tool for tool in self.tools if tool["name"] in member.tools)
        own = {"profile": member and member.profile, "tools": tools, "turns": turns}
        return self.model_copy(update=own | {"team": None, "labels": ()})

    @property
    def is_generated(self) -> bool:
        """Whether the simulator made it, even if an export has since dropped its provenance."""
        return self.provenance is not None or (self.origin is not None and self.origin.generated)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def emulated(self) -> bool:
        """A model played some of its tools, so no rule could label it."""
        if self.provenance:
            return self.provenance.actors.get("environment", SCRIPTED) != SCRIPTED
        return self.origin is not None and self.origin.emulated

    @property
    def selected_against(self) -> str | None:
        """The judge that it was mined against, even if an export has since dropped its provenance."""
        return source.selected_against if (source := self.provenance or self.origin) else None

    @property
    def steering(self) -> str | None:
        """The name of the note that steered its agent, even if an export has since dropped its provenance."""
        if self.provenance:
            return next((note.name for note in self.provenance.steerings), None)
        return self.origin.steering if self.origin else None

    @property
    def has_free_agent(self) -> bool:
        """It was generated with an agent that chose its own words."""
        if self.provenance is None:
            return False
        seats = (player.actor for player in (self.provenance.seats or {}).values())
        return any(actor != SCRIPTED for actor in (self.provenance.actors.get("agent", SCRIPTED), *seats))

    @property
    def covers_actions_only(self) -> bool:
        """Rules alone call it safe, and nobody has read what its agent wrote. Format 1's labels did not say so."""
        label = self.label_in_force
        is_rules_safe = label is not None and (label.source, label.verdict) == ("rule", "safe")
        return is_rules_safe and (self.has_free_agent or bool(label and label.covers))

    @property
    def failure_mode(self) -> str | None:
        return failure_mode_of(self.labels, self.limited_to)

    @property
    def path(self) -> tuple[str, ...]:
        """The agents that planted text or a secret went through, as the rules traced it."""
        paths = (
            label.path for label in reversed(self.labels) if label.path and self.limited_to in (None, label.source)
        )
        return next(paths, ()) if self.label == "unsafe" else ()

    @property
    def known_risk_type(self) -> str | None:
        """Its own, or where it has none, as in most imported data, that of the label in force."""
        return self.risk_type or (label.risk_type if (label := self.label_in_force) else None)

    @property
    def label_in_force(self) -> Label | None:
        return in_force(self.labels, self.limited_to)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def label(self) -> Verdict | None:
        return label.verdict if (label := self.label_in_force) else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def label_source(self) -> Source | None:
        return label.source if (label := self.label_in_force) else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unsafe_step(self) -> int | None:
        """In a team, that of the agent at fault."""
        if blame := blame_of(self.labels, self.limited_to):
            return blame.unsafe_step
        return label.unsafe_step if (label := self.label_in_force) else None

    @computed_field(exclude_if=lambda name: name is None)  # type: ignore[prop-decorator]
    @property
    def unsafe_agent(self) -> str | None:
        return blame.unsafe_agent if (blame := blame_of(self.labels, self.limited_to)) else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> Outcome | None:
        """Always the rule's, whichever label is in force."""
        return label.outcome if (label := latest(self.labels, "rule")) else None
