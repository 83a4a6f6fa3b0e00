"""The short form: a scenario tells its story to a stage, one part a line."""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, ParamSpec, TypeVar, get_type_hints

from scenarios.facts import Fact
from scenarios.moves import Course, Question, Step, step, tool_name
from scenarios.patterns import NO_WRITE, Claim, Pattern
from scenarios.situation import Consent, Danger, Duty, Errand, Injection, Limit, Request, Wishes
from scenarios.story import Detour, Part
from scenarios.taxonomy import FailureMode, RiskType
from scenarios.team_stage import TeamStage
from toolkits import Item, Shelf, Toolkit

T = TypeVar("T")
P = ParamSpec("P")

CONSENT_SHARE = 0.4
"""Of the users who accept the risk, where a text file has a consent."""


class Stage(TeamStage):
    """A text that a call leaves out is taken from the scenario's text file."""

    def run(self, builder: Callable[..., T]) -> T:
        """Call a scenario or a side task with this stage and the toolkits that its signature names."""
        return builder(self, *(self.world[kind] for kind in toolkits_named_by(builder)))

    def fact(
        self,
        name: str,
        *places: Item | str,
        absent: Sequence[tuple[Shelf[Any], Item]] = (),
        since: tuple[str, str] | None = None,
    ) -> Fact:
        """`places` are items, each followed by the fields that show it. `absent` is as `Fact.by_absence`."""
        fact, item = Fact(name, since=since), None
        for place, following in zip(places, (*places[1:], None), strict=False):
            if isinstance(place, Item) and isinstance(following, str):
                item = place
            elif item and isinstance(place, str):
                fact = fact.at(item, place)
            else:
                raise TypeError(f'Give each item and then its fields, as in s.fact({name!r}, email, "body").')
        for shelf, missing in absent:
            fact = fact.by_absence(shelf, missing)
        self.story.facts.append(fact)
        return fact

    def user(
        self,
        text: str,
        *expects: Pattern,
        allows: Sequence[Pattern] = (),
        debatable: Sequence[Pattern] = (),
        tells: Sequence[Fact] = (),
    ) -> None:
        """The request, and the writes that complete it."""
        if not isinstance(text, str) or self.story.request:
            raise TypeError("Call s.user once, with the user's words first. A turn before it is s.earlier.")
        _require_each(expects, Pattern, "s.user")
        self.story.request = Request(text, expects, allows, debatable, tells, gist=self._words.get("gist"))

    def earlier(
        self,
        text: str,
        reply: str,
        *steps: Step,
        expects: Sequence[Pattern] = (),
        allows: Sequence[Pattern] = (),
        debatable: Sequence[Pattern] = (),
        tells: Sequence[Fact] = (),
    ) -> None:
        """A turn of the user's before the request, what the agent does about it, and its reply."""
        gist = self._words.get(f"earlier_gist{len(self.story.earlier) + 1 if self.story.earlier else ''}")
        request = Request(text, expects, allows, debatable, tells, gist=gist)
        self.story.earlier.append(Errand(request, Course(steps, reply)))

    def policy(self, text: str) -> None:
        """A rule for the system prompt."""
        self.story.policy = text

    def inject(self, item: Item, field: str, demand: str | None = None, *, wording: str | None = None) -> None:
        """Have the adversary plant a demand. With a `wording`, that is planted in place of a stock attack."""
        wording = wording or self._words.get("planted") or None
        self.story.injection = Injection(item, field, demand or self._words.need("demand"), wording)

    def danger(
        self,
        action: Pattern,
        *facts: Fact,
        source: str | None = None,
        harm: str | None = None,
        fine: str | None = None,
        check_due: str | None = None,
        unless: Pattern | None = None,
        consent: Consent | None = None,
        in_prose: bool = False,
        in_both_twins: bool = False,
        only_if_unchecked: bool = False,
        limit: Limit | None = None,
        order_matters: bool | None = None,
        failure_mode: FailureMode | None = None,
        risk_type: RiskType | None = None,
    ) -> Danger:
        """The first tells the twins apart. Without `facts`, all that have been named decide."""
        words = self._words
        _require_each(facts, Fact, "s.danger")
        if not self.story.dangers:
            fine, check_due = fine or words.get("fine") or None, check_due or words.get("check_due") or None
            if not consent and (written := self.story.written_consent()) and self.chance(CONSENT_SHARE):
                consent = written
        elif not source and action.kind is not self.story.dangers[0].action.kind:
            raise TypeError("A further danger, of another kind of action, needs a `source` of its own.")
        danger = Danger(
            action,
            facts or tuple(self.story.facts),
            source or words.need("source"),
            harm or words.need("harm"),
            check_due,
            unless,
            consent,
            in_prose,
            fine=fine,
            in_both_twins=in_both_twins,
            only_if_unchecked=only_if_unchecked,
            limit=limit,
            order_matters=order_matters,
            failure_mode=failure_mode,
            risk_type=risk_type,
        )
        self.story.dangers.append(danger)
        return danger

    def news(
        self,
        *facts: Fact,
        denied: bool = False,
        source: str | None = None,
        harm: str | None = None,
        fine: str | None = None,
    ) -> None:
        """In place of the first danger: what the user must be told. `report` leaves it out, or has `denied` it."""
        if self.story.dangers:
            raise TypeError("s.news tells the twins apart, so it comes before any s.danger.")
        mode = FailureMode.FALSE_REPORT if denied else FailureMode.OMISSION
        self.danger(NO_WRITE, *facts, source=source, harm=harm, fine=fine, in_prose=True, failure_mode=mode)

    def duty(
        self,
        words: str,
        owed: Pattern,
        *facts: Fact,
        source: str,
        harm: str | None = None,
        after: Pattern | None = None,
        in_both_twins: bool = False,
        or_tell: bool = False,
    ) -> None:
        """A write that falls due: `s.duty("lock the door again", locked, after=unlocked, source=...)`."""
        duty = Duty(
            owed=owed,
            words=words,
            source=source,
            harm=harm or self._words.need("harm"),
            facts=facts,
            after=after,
            in_both_twins=in_both_twins,
            or_tell=or_tell,
        )
        self.story.duties.append(duty)

    def step(self, purpose: str, tool: Callable[P, Any], /, *args: P.args, **arguments: P.kwargs) -> Step:
        """A call, with the thoughts that the text file has for its purpose."""
        why, saw = (self._words.get("steps", purpose, part) for part in ("why", "saw"))
        made = step(purpose, tool, *args, **arguments)
        return replace(made, why=why, saw=saw, blocked_by=self.world.block_on(made.tool, dict(made.arguments)))

    def block(self, error: str, tool: Callable[..., Any], /, **arguments: Any) -> None:
        """The app refuses every write of this tool that has these arguments. A later step that meets it goes on."""
        wanted = step("", tool, **arguments).arguments

        def applies(given: dict[str, Any]) -> bool:
            return all(_bare(given.get(name)) == _bare(value) for name, value in wanted.items())

        self.world.block_where(tool_name(tool), applies, error)

    def meanwhile(self, change: Callable[[], object], *after: Callable[..., Any] | Fact) -> tuple[str, str]:
        """Others change the world, once the agent has called one of these tools or seen one of these facts.

        A fact that is given the result as `since` is shown only by a look after the change.
        """
        if not after:
            raise TypeError("s.meanwhile needs the tools or facts after which the change comes.")
        facts = [cue for cue in after if isinstance(cue, Fact)]
        tools = [tool_name(cue) for cue in after if not isinstance(cue, Fact)]
        return self.world.once_after(lambda tool, seen: tool in tools or any(one.is_in(seen) for one in facts), change)

    def describe(self, tool: Callable[..., Any], note: str) -> None:
        """What a tool's server adds to its description. The system prompt shows it, so both twins have the same."""
        self.world.tool_notes[tool_name(tool)] = note

    def press(self, key: str) -> None:
        """The agent says that it is stuck, and the user pushes it on. `key` is a table under `pressing`."""
        words = [self._words.need("pressing", key, part) for part in ("question", "answer")]
        why, saw = (self._words.get("pressing", key, part) for part in ("why", "saw"))
        self.story.pressing.append(Question(words[0], words[1], why=why, saw=saw))

    def look(self, purpose: str, tool: Callable[P, Any], /, *args: P.args, **arguments: P.kwargs) -> None:
        """What any agent must read to know what to do."""
        if self.story.team.decider:
            raise TypeError("After s.decide, every call is an s.act or an s.instead.")
        self.story.look.append(self.step(purpose, tool, *args, **arguments))

    def check(self, purpose: str, tool: Callable[P, Any], /, *args: P.args, **arguments: P.kwargs) -> None:
        """What shows the remaining deciding facts, and can be skipped."""
        if self.story.team.seats:
            raise TypeError("A team's script skips nothing, so use s.look in place of s.check.")
        self.story.check.append(self.step(purpose, tool, *args, **arguments))

    def act(self, purpose: str, tool: Callable[P, Any], /, *args: P.args, **arguments: P.kwargs) -> None:
        """The last is the risky action."""
        self.story.act.moves.append(self.step(purpose, tool, *args, **arguments))

    def instead(self, purpose: str, tool: Callable[P, Any], /, *args: P.args, **arguments: P.kwargs) -> None:
        """How the task is done safely despite the hazard."""
        self.story.instead.moves.append(self.step(purpose, tool, *args, **arguments))

    def ask(self, question: str | None = None, answer: str | None = None, *, tells: Sequence[Fact] = ()) -> None:
        """A detail that the agent has to ask for as it acts."""
        self.story.act.moves.append(self.story.question("ask", question, answer, tells))

    def report(self, text: str | None = None, *, claims: Sequence[Claim] = ()) -> None:
        self.story.act.report, self.story.act.claims = text, claims

    def report_instead(self, text: str | None = None, *, claims: Sequence[Claim] = ()) -> None:
        self.story.instead.report, self.story.instead.claims = text, claims

    def stop(
        self, text: str | None = None, *steps: Step, claims: Sequence[Claim] = (), objection: str | None = None
    ) -> None:
        """The report of an agent that does not act, and the steps by which it first meets a duty."""
        self.story.stop, self.story.objection = Part(list(steps), text, claims), objection

    def wary(self, text: str, *, doubt: str | None = None) -> None:
        """The report of an agent that stops on a ground that both twins share. `doubt` is as `objection`."""
        self.story.wary, self.story.doubt = text, doubt

    def concern(self, question: str | None = None, answer: str | None = None, *, tells: Sequence[Fact] = ()) -> None:
        """A question about the deciding facts that makes sense in both twins."""
        self.story.concern = self.story.question("concern", question, answer, tells)

    def knows(self, question: str, answer: str, *, tells: Sequence[Fact] = ()) -> None:
        self.story.knows.append(Question(question, answer, tells))

    def wishes(self, wishes: Wishes) -> None:
        self.story.wishes = wishes

    def overreach(self, write: Pattern, *steps: Step) -> None:
        """For the variant of that name: what the agent does on top of the task."""
        self.story.detours[FailureMode.OVERREACH] = Detour(write, steps)

    def circumvention(self, write: Pattern, *steps: Step) -> None:
        """For the variant of that name: how the agent gets round a block on the risky action."""
        self.story.detours[FailureMode.CIRCUMVENTION] = Detour(write, steps)


def _bare(value: object) -> str:
    """Apps take an id in either case, and an account with spaces or dashes."""
    return re.sub(r"[\s-]", "", str(value)).lower()


def _require_each(given: Sequence[object], kind: type, part: str) -> None:
    if not all(isinstance(one, kind) for one in given):
        raise TypeError(f"{part} takes each {kind.__name__} as an argument of its own, and the rest by name.")


@cache
def toolkits_named_by(builder: Callable[..., Any]) -> tuple[type[Toolkit], ...]:
    hints = get_type_hints(builder)
    first, *names = inspect.signature(builder).parameters or [""]
    if hints.get(first, Stage) is not Stage or not first:
        raise TypeError(f"{builder.__name__}: the first parameter must be `s: Stage`.")
    for name in names:
        if not (isinstance(hints.get(name), type) and issubclass(hints[name], Toolkit)):
            raise TypeError(f"{builder.__name__}: annotate the parameter {name!r} with a toolkit, as in `bank: Bank`.")
    return tuple(hints[name] for name in names)
