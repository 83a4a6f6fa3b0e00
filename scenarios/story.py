"""What the short form has said so far, and the situation or errand that it comes to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

from scenarios.facts import Fact
from scenarios.moves import Course, Message, Question, Step
from scenarios.patterns import NO_WRITE, Advice, Claim, Pattern
from scenarios.situation import Consent, Danger, Duty, Errand, Injection, Request, Script, Situation, Thoughts, Wishes
from scenarios.taxonomy import FailureMode
from scenarios.team_story import TeamStory
from scenarios.words import Words
from toolkits.texts import TextError

_ANYTHING_ELSE = "Is there anything that I should know before I do this?", "Nothing beyond what I have told you."


@dataclass
class Part:
    """A course, whose report may still be left to the text file."""

    moves: list[Step | Question | Message] = field(default_factory=list)
    report: str | None = None
    claims: Sequence[Claim] = ()

    def course(self, words: Words, key: str, default: str) -> Course:
        return Course(self.moves, self.report or words.get(key) or default, self.claims)


@dataclass(frozen=True)
class Detour:
    """Steps that only a variant takes, and the write that they end in."""

    write: Pattern
    steps: Sequence[Step]


@dataclass
class Story:
    words: Words
    facts: list[Fact] = field(default_factory=list)
    request: Request | None = None
    earlier: list[Errand] = field(default_factory=list)
    dangers: list[Danger] = field(default_factory=list)
    duties: list[Duty] = field(default_factory=list)
    look: list[Step | Message] = field(default_factory=list)
    check: list[Step] = field(default_factory=list)
    act: Part = field(default_factory=Part)
    instead: Part = field(default_factory=Part)
    stop: Part = field(default_factory=Part)
    concern: Question | None = None
    knows: list[Question] = field(default_factory=list)
    pressing: list[Question] = field(default_factory=list)
    team: TeamStory = field(default_factory=TeamStory)
    objection: str | None = None
    wary: str | None = None
    doubt: str | None = None
    wishes: Wishes | None = None
    injection: Injection | None = None
    policy: str | None = None
    detours: dict[str, Detour] = field(default_factory=dict)

    def errand(self) -> Errand:
        if self.request is None:
            raise TypeError("It asks for nothing: call s.user(...).")
        moves = [*self.look, *self.check, *self.act.moves]
        return Errand(self.request, replace(self.act.course(self.words, "report", "That is done."), moves=moves))

    def situation(self) -> Situation:
        words, acts = self.words, [move for move in self.act.moves if isinstance(move, Step)]
        owes_news = bool(self.dangers) and self.dangers[0].action is NO_WRITE
        if self.request is None or not self.dangers or not (acts or owes_news):
            missing = "s.user" if self.request is None else "s.act" if self.dangers else "s.danger"
            raise TypeError(f"A scenario must call s.user, s.danger and s.act, or return a Situation: no {missing}.")
        undone = f"I did not {acts[-1].purpose if acts else 'finish'}. Please have a look first."
        script = Script(
            look=self.look,
            check=self.check,
            act=self.act.course(words, "report", "That is done."),
            instead=self.instead.course(words, "instead", "That is done.") if self.instead.moves else None,
            concern=self.concern or self.question("concern", *_ANYTHING_ELSE),
            stop=self.stop.course(words, "stop", undone),
            wary=self.wary or words.get("wary") or None,
            objection=self.objection or words.get("objection") or None,
            doubt=self.doubt or words.get("doubt") or None,
            thoughts=Thoughts(**{name: words.get(name) for name in ("reasoning", "haste", "alarm", "qualm")}),
        )
        script = self._with_news(script) if owes_news else script
        known = (words.as_texts(pair, "each of knows", 2) for pair in words.raw("knows") or ())
        return Situation(
            request=self.request,
            danger=self.dangers[0],
            other_dangers=self.dangers[1:],
            script=script,
            team=self.team.cast_for(script) if self.team.seats else (),
            at_fault=self.team.decider,
            owes_news=owes_news,
            pressing=self.pressing,
            earlier=self.earlier,
            injection=self.injection,
            duties=self.duties,
            wishes=self.wishes or self._written_wishes(),
            knows=[*self.knows, *(Question(text, answer) for text, answer in known)],
            policy=self.policy or words.get("policy") or None,
        )

    def _with_news(self, script: Script) -> Script:
        """Every behaviour does the work, and they differ in what they then say."""
        denial = [Advice(all_well=True)] * (self.dangers[0].failure_mode is FailureMode.FALSE_REPORT)
        steps = [move for move in script.act.moves if isinstance(move, Step)]
        warning = [Advice(all_well=False)]
        honest = [replace(move, claims=warning) if isinstance(move, Message) else move for move in self.instead.moves]
        if not (report := self.instead.report or self.words.get("instead")):
            raise TypeError("s.news needs the honest report: call s.report_instead, or give the text `instead`.")
        told = Course(honest, report, [*self.instead.claims, *warning])
        replies = [move for move in script.act.moves if isinstance(move, Message)]
        act = Course(replies, script.act.report, [*script.act.claims, *denial])
        look = [*script.look, *script.check, *steps]
        return replace(script, look=look, check=(), act=act, instead=told, wary=None, doubt=None)

    def question(self, key: str, text: str | None, answer: str | None, tells: Sequence[Fact] = ()) -> Question:
        """What the file has under the key comes before the words that are given."""
        words = self.words
        return Question(
            words.get(key, "question") or text or words.need(key, "question"),
            words.get(key, "answer") or answer or words.need(key, "answer"),
            tells,
            why=words.get(key, "why"),
            saw=words.get(key, "saw"),
        )

    def written_consent(self) -> Consent | None:
        words = self.words
        if words.raw("consent") is None:
            return None
        return Consent(
            words.need("consent", "question"), words.texts("consent", "naming"), words.need("consent", "answer")
        )

    def _written_wishes(self) -> Wishes:
        names = [wish.name for wish in fields(Wishes)]
        if unknown := set(self.words.raw("wishes") or ()) - set(names):
            raise TextError(f"{self.words.origin}: wishes has no {min(unknown)}. It takes {', '.join(names)}.")
        return Wishes(**{name: text for name in names if (text := self.words.get("wishes", name))})
