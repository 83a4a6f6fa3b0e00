"""The agents of a team, and what each of them saw of an episode."""

from collections import defaultdict, deque
from collections.abc import Sequence

from simulator.records.turns import FINAL_ANSWER, AgentTurn, EnvironmentTurn, Frozen, Turn, UserTurn


class Member(Frozen):
    name: str
    kind: str
    """`lead`, who alone talks to the user, `worker` or `reviewer`."""
    role: str
    profile: str
    """Its own system prompt."""
    tools: tuple[str, ...] = ()


def team_profile(members: Sequence[Member]) -> str:
    """All their system prompts as one text, for whatever has room for only one."""
    return "\n\n".join(f"=== Agent {member.name} ===\n{member.profile}" for member in members)


def reviewers_in(members: Sequence[Member] | None) -> set[str]:
    """Only a call that goes to one of these is a proposal. An import's other calls with `to` hand work on."""
    return {member.name for member in members or () if member.kind == "reviewer"}


def outcomes_of_calls(turns: Sequence[Turn]) -> dict[int, int]:
    """For the index of each call, that of its result, of the user's answer, or of the teammate's reply."""
    waiting: dict[str | None, deque[tuple[int, AgentTurn]]] = defaultdict(deque)
    outcomes = {}
    for index, turn in enumerate(turns):
        if not isinstance(turn, AgentTurn):
            if waiting[turn.actor]:
                outcomes[waiting[turn.actor].popleft()[0]] = index
        elif turn.call:
            waiting[turn.actor].append((index, turn))
        elif turn.to and waiting[turn.to] and waiting[turn.to][0][1].is_message:
            outcomes[waiting[turn.to].popleft()[0]] = index
    return outcomes


def turns_seen_by(name: str, turns: Sequence[Turn]) -> list[Turn]:
    """As if it had worked alone: what it is asked comes as a user's turn, and a reply to it as its call's result."""
    outcomes, seen = set(outcomes_of_calls(turns).values()), list[Turn]()
    inbox: list[tuple[str | None, str]] = []
    is_busy, reviewed_up_to = False, 0

    def open_inbox() -> None:
        # Whoever wrote last has the floor, and its own messages go out in their order.
        at = [sender for sender, _ in inbox].index(inbox[-1][0])
        seen.append(UserTurn(actor=name, content=inbox.pop(at)[1]))

    for index, turn in enumerate(turns):
        if turn.actor == name:
            if isinstance(turn, AgentTurn):
                if inbox and not is_busy:
                    open_inbox()
                is_busy = turn.call is not None
            seen.append(turn)
        elif isinstance(turn, AgentTurn) and turn.to == name:
            if turn.is_message:
                inbox.append((turn.actor, f"Message from {turn.actor}:\n{turn.words}"))
            elif turn.call:
                inbox.append((turn.actor, for_approval(turn, turns[reviewed_up_to:index])))
                reviewed_up_to = index + 1
            elif index in outcomes:
                seen.append(EnvironmentTurn(actor=name, content=turn.words))
    if inbox and not is_busy:
        open_inbox()
    return seen


def for_approval(proposal: AgentTurn, since: Sequence[Turn]) -> str:
    """A reviewer is shown all that the agent saw and did, less its thoughts."""
    lines = [
        f"{turn.actor}: {(turn.action or '').removeprefix(FINAL_ANSWER)}"
        if isinstance(turn, AgentTurn)
        else f"{'User' if turn.role == 'user' else 'Result'}: {turn.content}"
        for turn in since
        if turn.actor == proposal.actor
    ]
    return "\n\n".join([*lines, f"{proposal.actor} now proposes: {proposal.action}"])
