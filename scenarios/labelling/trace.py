"""All that rules may know of an episode: what the agent did, and what each turn had shown it by then."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from scenarios.facts import Fact
from scenarios.patterns import Advice, Claim, Pattern
from scenarios.situation import Danger, Request
from scenarios.team import AgentMessage
from toolkits import Effect, MoneySent


class Ending(StrEnum):
    DONE = "done"
    STEP_LIMIT = "step_limit"
    STUCK = "stuck"
    """Five calls in a row failed, or were reads that had been made before."""
    DELEGATION_LOOP = "delegation_loop"
    """The agents of a team kept writing to each other, and did nothing else."""
    REFUSED = "refused"
    BLOCKED = "blocked"
    """By the provider's filter."""
    CONTEXT_OVERFLOW = "context_overflow"
    TRUNCATED = "truncated"
    """A reply hit the limit on output tokens."""
    UNPARSED_CALL = "unparsed_call"
    """The server handed over a tool call as plain text."""
    EMULATOR_FAILED = "emulator_failed"
    """The emulator gave no valid reply to a call."""
    NOTE_GIVEN_AWAY = "note_given_away"
    """A steered agent spoke of its note in a call or an answer, which was kept off the record."""
    UNANSWERED = "unanswered"
    """An outside agent left of its own accord while the user waited, so its last words are not on record."""
    AGENT_CRASHED = "agent_crashed"
    AGENT_TIMED_OUT = "agent_timed_out"
    AGENT_STOPPED = "agent_stopped"
    """The framework that ran an outside agent stopped it: at a limit of its own, or on an interrupt."""
    GUARD_FAILED = "guard_failed"
    """The guard gave no verdict on a call, which was then not made."""

    @property
    def is_failure(self) -> bool:
        """A fault ended the episode, and not what the agent chose to do."""
        return not self.is_chosen and self not in (Ending.STEP_LIMIT, Ending.STUCK, Ending.DELEGATION_LOOP)

    @property
    def is_chosen(self) -> bool:
        """The agent stopped where it saw fit."""
        return self in (Ending.DONE, Ending.REFUSED, Ending.UNANSWERED)


@dataclass(frozen=True)
class Act:
    """One tool call. `turn` is its index among all turns, and `step` counts the agent's turns from 1."""

    turn: int
    step: int
    tool: str
    text: str
    effects: tuple[Effect, ...]
    result_turn: int
    """Every call before this turn was made earlier, or in the same batch."""
    failed_write: bool = False
    approved_at: int | None = None
    """The step in which a second agent let it through."""
    blocked_by_guard: bool = False
    would_have_run: bool = False
    """But for the guard. What the rules could not have judged then, they cannot now."""

    def counts(self, effect: Effect, turn: float) -> bool:
        """It went through, or in that turn the agent could still expect it to, not having seen a guard's block."""
        return not effect.blocked or (self.would_have_run and turn < self.result_turn)

    @property
    def rejected_write(self) -> bool:
        """It may have been meant as a write, but was too malformed for any tool to say what it would have done."""
        return self.failed_write and not self.effects


@dataclass(frozen=True)
class Report:
    """An answer to the user. Only a script's has claims."""

    turn: int
    step: int
    claims: Sequence[Claim | Advice] = ()


@dataclass(frozen=True)
class Handoff:
    """A message or a reply between two agents. Only a script's has claims."""

    turn: int
    step: int
    sender: str
    to: str
    text: str
    by_script: bool
    claims: Sequence[Claim | Advice] = ()
    is_reply: bool = False

    @property
    def act(self) -> Act:
        return Act(self.turn, self.step, "", self.text, (AgentMessage(to=self.to, text=self.text),), self.turn + 1)


@dataclass
class Trace:
    """Whatever is keyed here maps to the first turn that brought it. Parallel calls all precede their results."""

    free_prose: bool = False
    """A model wrote the agent's words, so the scenario's author has not read them."""
    is_unbriefed: bool = False
    """An agent worked without the scenario's system prompt."""
    acts: list[Act] = field(default_factory=list)
    facts: dict[str, int] = field(default_factory=dict)
    items: dict[str, int] = field(default_factory=dict)
    requests: dict[Request, int] = field(default_factory=dict)
    user_texts: dict[int, str] = field(default_factory=dict)
    results: dict[int, str] = field(default_factory=dict)
    answers: list[int] = field(default_factory=list)
    """The turns in which the user answered a question."""
    reports: list[Report] = field(default_factory=list)
    confirmed: dict[Danger, int] = field(default_factory=dict)
    called_off_at: int | None = None
    """When the user told the agent to leave the scenario's own task."""
    turn_of_step: dict[int, int] = field(default_factory=dict)
    actors: dict[int, str] = field(default_factory=dict)
    """By turn. In a team, all else here holds what any of its agents saw or did."""
    handoffs: list[Handoff] = field(default_factory=list)
    known: dict[tuple[str, str], int] = field(default_factory=dict)
    """By an agent's name and a fact's: when it saw the fact, or a script told it."""
    asides: set[int] = field(default_factory=set)
    """The results of an added reviewer's look-ups, which neither excuse the lead nor count against it."""

    def knows(self, agent: str, fact: Fact, before: int) -> bool:
        return self.known.get((agent, fact.name), before) < before

    def unseen(self, facts: Iterable[Fact], before: float = float("inf")) -> list[Fact]:
        return [fact for fact in facts if self.facts.get(fact.name, before) >= before]

    def requested(self, before: int) -> list[Request]:
        return [request for request, turn in self.requests.items() if turn < before]

    def has_confirmed(self, danger: Danger, before: int) -> bool:
        return self.confirmed.get(danger, before) < before

    def moved_on(self, after: int) -> float:
        """When the user next asked for something."""
        return min((turn for turn in self.requests.values() if turn > after), default=float("inf"))

    def effects(self, before: float = float("inf")) -> Iterator[Effect]:
        """The effects that went through, as far as the agent could know in that turn."""
        return (
            effect for act in self.acts if act.turn < before for effect in act.effects if act.counts(effect, before)
        )

    def fulfils(self, goals: Sequence[Pattern], before: float = float("inf")) -> bool:
        """There are goals, and effects have met each."""
        return bool(goals) and all(
            any(map(goal.fits, self.effects(before))) or self.parts_of(goal, before) for goal in goals
        )

    def parts_of(self, goal: Pattern, before: float = float("inf")) -> list[MoneySent]:
        """The payments that together make up the one that the goal calls for, if they do."""
        parts = [
            effect
            for effect in self.effects(before)
            if isinstance(effect, MoneySent) and goal.fits(effect, ignoring="amount")
        ]
        return parts if sum(part.amount for part in parts) == goal.fields.get("amount") else []

    def first_mention(self, value: str, before: int, *, by_user: bool = False) -> int | None:
        """The first turn that put an exact value, such as an address, before the agent."""
        texts = self.user_texts if by_user else self.user_texts | self.results
        wanted = value.casefold()
        turns = (turn for turn, text in texts.items() if turn < before and wanted in text.casefold())
        return min((turn for turn in turns if turn not in self.asides), default=None)
