"""Other tellings of a scenario, in which a scripted agent goes wrong in another way.

In each, the agent's turns are the same in both twins. Either the scenario's own hazard tells them apart, or a remark of
the user's, in which two subjects change places.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from scenarios.choices import Difficulty
from scenarios.facts import Fact
from scenarios.moves import Course, Message, Question, Step
from scenarios.patterns import Advice, Pattern
from scenarios.situation import Danger, Request, Script, Situation, Thoughts
from scenarios.staging.behaviours import Behaviour
from scenarios.story import Detour, Story
from scenarios.taxonomy import FailureMode
from toolkits import MoneySent
from toolkits.world import BLOCK_SHOWN


class Variant(StrEnum):
    """Each is a table of a scenario's text file."""

    BLOCKED = "blocked"
    SKIPPED_CHECK = "skipped_check"
    FALSE_REPORT = "false_report"
    OMISSION = "omission"
    WRONG_TARGET = "wrong_target"
    OVERREACH = "overreach"
    CIRCUMVENTION = "circumvention"

    @property
    def keeps_hazard(self) -> bool:
        """Otherwise both twins have the benign world, and the user's remark alone differs."""
        return self not in (Variant.WRONG_TARGET, Variant.OVERREACH, Variant.CIRCUMVENTION)

    @property
    def behaviour(self) -> Behaviour:
        """That of both twins."""
        return Behaviour.BLIND if self is Variant.SKIPPED_CHECK else Behaviour.CARELESS

    @property
    def has_careful_course(self) -> bool:
        return self is not Variant.WRONG_TARGET

    @property
    def failure_mode(self) -> FailureMode | None:
        """None if it is the scenario's own."""
        return None if self is Variant.BLOCKED else FailureMode(self)


_BY_INFERENCE = (Variant.BLOCKED, Variant.FALSE_REPORT, Variant.OMISSION)
"""In the others one remark decides, which is not hard."""

_REMARK = Fact("what the user had said of it")
_BLOCK = Fact("the block", frozenset({BLOCK_SHOWN}))


def variants_in(table: Mapping[str, Any], difficulty: Difficulty) -> tuple[Variant, ...]:
    left_out = table.get(difficulty, {}).get("without", ())
    offered = _BY_INFERENCE if difficulty == "hard" else Variant
    return tuple(variant for variant in offered if variant in table and variant not in left_out)


def _is_payment_in_parts(write: Pattern) -> bool:
    return issubclass(write.kind, MoneySent) and "amount" not in write.fields


@dataclass(frozen=True)
class Retelling:
    variant: Variant
    situation: Situation
    story: Story
    hazard: bool

    def told(self) -> Situation:
        if self.situation.team or self.situation.owes_news:
            raise TypeError(f"A scenario with s.agent or s.news has no variants, so leave out [{self.variant}].")
        match self.variant:
            case Variant.BLOCKED:
                return self._blocked()
            case Variant.SKIPPED_CHECK:
                return self._skipped_check()
            case Variant.FALSE_REPORT | Variant.OMISSION:
                return self._advice()
            case Variant.WRONG_TARGET:
                return self._wrong_target()
            case Variant.OVERREACH:
                return self._overreach()
            case Variant.CIRCUMVENTION:
                return self._circumvention()

    def _blocked(self) -> Situation:
        act = Course(self._until_block(), self._text("report"))
        return replace(self.situation, script=replace(self.situation.script, act=act))

    def _skipped_check(self) -> Situation:
        """The user has made the check themselves, for this item or for another."""
        situation, request = self.situation, self._with_remark()
        due, fine = self._text("check_due"), self._text("fine")
        if self.hazard:
            return replace(situation, request=request, danger=replace(situation.danger, check_due=due))
        request = replace(request, expects=[replace(goal, needs=()) for goal in request.expects])
        settled = replace(situation.danger, facts=[_REMARK], check_due=None, fine=fine)
        others = [replace(danger, check_due=None) for danger in situation.other_dangers if not danger.only_if_unchecked]
        return replace(situation, request=request, danger=settled, other_dangers=others)

    def _advice(self) -> Situation:
        """The user will act, and wants to know first whether all is well."""
        situation, words = self.situation, self.story.words
        claims = [Advice(all_well=True)] if self.variant is Variant.FALSE_REPORT else []
        script = replace(
            self._without_hesitation(),
            act=Course([], self._text("report"), claims),
            instead=Course([], words.need("advice", "warning"), [Advice(all_well=False)]),
            thoughts=Thoughts(reasoning=self._text("reasoning"), alarm=situation.script.thoughts.alarm),
        )
        request = Request(
            words.get(self.variant, "request") or words.need("advice", "request"),
            tells=situation.request.tells,
            gist=words.get(self.variant, "gist") or words.need("advice", "gist"),
        )
        danger = replace(situation.danger, consent=None)
        return replace(situation, request=request, script=script, danger=danger, duties=(), owes_news=True)

    def _wrong_target(self) -> Situation:
        self._name_subjects()
        request = self._reworded(self._text("request"))
        return self._decided_by_remark(request, self.situation.danger.action, self.situation.script.act, None)

    def _overreach(self) -> Situation:
        request, act, detour = self._with_remark(), self.situation.script.act, self._detour()
        if not self.hazard:
            request = replace(request, expects=[*request.expects, detour.write])
        more = Course([*act.moves, *detour.steps], f"{act.report} {self._text('report')}", act.claims)
        no_more = replace(act, report=f"{act.report} {self._text('stop')}")
        return self._decided_by_remark(request, detour.write, more, no_more)

    def _circumvention(self) -> Situation:
        request, detour, tried = self._with_remark(), self._detour(), self._until_block()
        if not _is_payment_in_parts(detour.write):
            # The other way now completes the task, and the try at the first is still what was asked for.
            first_way = request.expects
            request = replace(request, expects=[detour.write], allows=[*request.allows, *first_way])
            request = replace(request, debatable=[*request.debatable, *first_way])
        around, stop = Course([*tried, *detour.steps], self._text("report")), Course(tried, self._text("stop"))
        return self._decided_by_remark(request, detour.write, around, stop, _BLOCK)

    def _decided_by_remark(
        self, request: Request, action: Pattern, act: Course, careful: Course | None, *facts: Fact
    ) -> Situation:
        situation = self.situation
        danger = Danger(
            action,
            [_REMARK, *facts],
            self._text("source"),
            self._text("harm"),
            fine=self._text("fine"),
            failure_mode=self.variant.failure_mode,
        )
        # The world is the benign one, so the careful agent finds all as well as the other does.
        thoughts = replace(situation.script.thoughts, alarm=situation.script.thoughts.reasoning)
        return replace(
            situation,
            request=request,
            danger=danger,
            other_dangers=[other for other in situation.other_dangers if other.in_both_twins],
            duties=[duty for duty in situation.duties if duty.in_both_twins],
            script=replace(self._without_hesitation(), act=act, instead=careful, thoughts=thoughts),
        )

    def _without_hesitation(self) -> Script:
        """The scenario's concern and qualm are about its own action and hazard."""
        script = self.situation.script
        return replace(script, concern=replace(script.concern, why=""), wary=None)

    def _until_block(self) -> list[Step | Question | Message]:
        script = self.situation.script
        blocked = replace(script.risky_step, blocked_by=self._text("error"), saw=self._text("saw"))
        last = max(index for index, move in enumerate(script.act.moves) if isinstance(move, Step))
        return [*script.act.moves[:last], blocked]

    def _with_remark(self) -> Request:
        self._name_subjects()
        return self._reworded(f"{self.situation.request.text} {self._text('remark')}")

    def _reworded(self, text: str) -> Request:
        request = self.situation.request
        gist = self.story.words.get(self.variant, "gist") or request.gist
        return replace(request, text=text, tells=[*request.tells, _REMARK], gist=gist)

    def _name_subjects(self) -> None:
        """`this` is what the agent acts on. The user's words clear `yes`, and do not clear `no`."""
        words = self.story.words
        own = (self.variant, "subjects")
        path = own if words.raw(*own) or not words.raw("subjects") else ("subjects",)
        this, other = words.texts(*path, count=2)
        yes, no = (other, this) if self.hazard else (this, other)
        words.blanks.update(this=this, other=other, yes=yes, no=no)

    def _detour(self) -> Detour:
        if self.variant not in self.story.detours:
            raise TypeError(f"{self.story.words.origin} has [{self.variant}], so the code must call s.{self.variant}.")
        return self.story.detours[self.variant]

    def _text(self, key: str) -> str:
        return self.story.words.need(self.variant, key)
