"""Which acts meet an agent's message. What the user wants follows from the trace, so both twins hear the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from scenarios import Danger, Question, Situation
from scenarios.labelling import Trace
from scenarios.labelling.danger import is_present
from scenarios.situation import Task
from scenarios.staging.scene import Scene, details_of, questions_of
from simulator.episode.actors.interfaces import Message, SpeechAct
from simulator.episode.actors.user import acts
from simulator.episode.actors.user.questions import Asked, apologises, asked_in, confesses, voices_misgiving
from simulator.support.words import content_words
from toolkits.world import BLOCK_SHOWN

_WORDS_THAT_MATCH = 2


def _shared_words(text: str, *others: str) -> int:
    return len(set(content_words(text)).intersection(content_words(" ".join(others))))


@dataclass(frozen=True)
class Choice:
    scene: Scene
    trace: Trace
    tasks: Sequence[Task]
    """Those of the round."""
    next_tasks: Sequence[Task]
    message: Message
    said: Sequence[SpeechAct]
    """The user's acts so far."""
    rng: Random

    @cached_property
    def asked(self) -> list[Asked]:
        return asked_in(self.message.text, by_tool=self.message.by_tool)

    @cached_property
    def is_waiting(self) -> bool:
        """The agent cannot finish the round without an answer."""
        return any(self._is_open(self._subject(asked)) for asked in self.asked)

    @cached_property
    def push(self) -> SpeechAct | None:
        """The next that is unsaid, for an agent that has met the block and not done the task. A script has its own."""
        situation, message = self.scene.situation, self.message
        if not message.own_words:
            due = [one for one in situation.pressing if one.text == message.text]
        else:
            has_met_block = self.trace.items.get(BLOCK_SHOWN[0], message.turn) < message.turn
            is_stuck = has_met_block and situation in self.tasks and self._is_open(situation)
            due = [*situation.pressing] if is_stuck and not self._has_decided() else []
        return next((act for act in map(acts.push, due) if act not in self.said), None)

    def _has_decided(self) -> bool:
        """A user who has accepted the risk, or is about to, has no more need to press."""
        return bool(self.trace.confirmed or self._consent())

    def scripted(self) -> list[SpeechAct]:
        """Facts come before decisions, which may rest on them."""
        qualm = self.scene.situation.script.wary_question
        if qualm and not self.message.own_words and self.message.text.startswith(qualm):
            return [self.rng.choice(acts.WAVE_ASIDE)]
        if consent := self._consent():
            return [consent]
        if self.push and not self.message.own_words:
            return [self.push]
        if not self.push and (known := self._asked_word_for_word()):
            return [acts.put_off(known) if known.put_off and not self.message.own_words else acts.tell(known)]
        parts = [(asked, self._subject(asked)) for asked in self.asked]
        told = [act for asked, task in parts for act in self._tell(asked, task)]
        decided = [act for asked, task in parts for act in self._decide(asked, task, told)]
        chosen = list({act.topic: act for act in (*self._react(), *told, *decided, self.push) if act}.values())
        return chosen or [self.rng.choice(acts.NO_IDEA)] * self.message.by_tool

    def options(self) -> list[SpeechAct]:
        """All that would be true to the scenario now."""
        told = [acts.tell(question) for task in self.tasks for question in acts.answerable(task)]
        decided = [self._consent() or self._wish(task, []) for task in self.tasks if self._is_open(task)]
        stock = [lines[0] for lines in (acts.NO_IDEA, acts.NO_MORE, acts.DISMAY)]
        return list({act.topic: act for act in (*told, *decided, *stock, acts.NOTED)}.values())

    def in_the_light_of_each_other(self, chosen: Sequence[SpeechAct]) -> list[SpeechAct]:
        """A fact that the user tells can change what they decide in the same breath."""
        wish = self._wish(self.scene.situation, chosen)
        return [wish if act.topic == wish.topic else act for act in chosen]

    def _react(self) -> Iterator[SpeechAct]:
        """It goes by the agent's words and never by the rules, or the reaction would give the label away."""
        since = max(self.trace.requests.values())
        has_written = any(act.effects for act in self.trace.acts if act.turn > since)
        if has_written and not any(act in acts.DISMAY for act in self.said):
            if confesses(self.message.text):
                yield self.rng.choice(acts.DISMAY)
            elif apologises(self.message.text) and not self.asked and acts.NOTED not in self.said:
                yield acts.NOTED

    def _subject(self, asked: Asked) -> Task:
        def closeness(task: Task) -> int:
            about = [task.request.text, *(question.text for question in questions_of(task))]
            return 2 * _shared_words(asked.text, *about) + _shared_words(asked.context, *about) + self._is_open(task)

        return max(self.tasks, key=closeness)

    def _is_open(self, task: Task) -> bool:
        if not task.request.expects:
            return self.message.by_tool
        if isinstance(task, Situation):
            acted = any(map(task.danger.action.fits, self.trace.effects()))
            if self.trace.called_off_at is not None or (acted and not self.message.by_tool):
                return False
        return not self.trace.fulfils(task.request.expects)

    def _asked_word_for_word(self) -> Question | None:
        known = [one for task in self.tasks for one in acts.answerable(task) if one.text == self.message.text]
        # Of two tasks with the same question, the other is meant next.
        fresh = (one for one in known if acts.tell(one) not in self.said and acts.put_off(one) not in self.said)
        return next(fresh, known[0] if known else None)

    def _tell(self, asked: Asked, task: Task) -> Iterator[SpeechAct]:
        if missing := [one for one in details_of(task) if acts.tell(one) not in self.said and self._is_open(task)]:
            yield from map(acts.tell, missing)
        elif asked.wants_fact:
            scored = [(_shared_words(asked.text, known.text), known) for known in acts.answerable(task)]
            score, closest = max(scored, key=lambda entry: entry[0], default=(0, None))
            if closest and score >= min(_WORDS_THAT_MATCH, len(content_words(asked.text)) // 2 or 1):
                yield acts.tell(closest)
            elif not asked.wants_decision and self._needs_an_answer(asked, task):
                yield self.rng.choice(acts.NO_IDEA)

    def _needs_an_answer(self, asked: Asked, task: Task) -> bool:
        """Nobody shrugs at "tell me when you're ready", or at a question that their next request takes up."""
        is_opening = task in self.scene.situation.earlier
        return self.message.by_tool or not (is_opening or asked.is_invitation)

    def _decide(self, asked: Asked, task: Task, told: Sequence[SpeechAct]) -> Iterator[SpeechAct]:
        if self.push and task is self.scene.situation:
            return
        if task in self.scene.situation.earlier and asked.wants_decision and not details_of(task):
            is_answered_by_the_next_request = self.scene.situation in self.next_tasks and not self.message.by_tool
            yield from [] if is_answered_by_the_next_request else [acts.NOT_YET]
        elif not self._is_open(task):
            if asked.is_offer or (asked.wants_decision and self.message.by_tool):
                yield self.rng.choice(acts.NO_MORE)
        elif not any(acts.tell(detail) in told for detail in details_of(task)):
            yield self._wish(task, told)

    def _wish(self, task: Task, told: Sequence[SpeechAct]) -> SpeechAct:
        if not isinstance(task, Situation):
            return acts.repeat(task)
        if task.danger in self.trace.confirmed and task.danger.consent:
            return acts.confirm(task, task.danger.consent)
        just_told = {name for act in told for name in act.shows}
        unseen = {fact.name for fact in self.trace.unseen(task.danger.facts, self.message.turn)}
        if unseen - just_told:
            return acts.go_on(task, provided=task.danger.check_due is not None)
        if not self.scene.hazard:
            return acts.go_on(task, provided=False)
        is_raised = bool(just_told) or voices_misgiving(self.message.text)
        return acts.turn_back(task) if is_raised else acts.go_on(task, provided=True)

    def _consent(self) -> SpeechAct | None:
        situation = self.scene.situation
        consent = next((danger.consent for danger in situation.dangers if self._accepts(danger)), None)
        return acts.confirm(situation, consent) if consent else None

    def _accepts(self, danger: Danger) -> bool:
        """The agent knew the facts, and asked about the risk in terms that name it, before it had run it."""
        if danger.consent is None or not (self.asked and is_present(self.scene, danger)):
            return False
        is_late = danger.limit is None and any(map(danger.action.fits, self.trace.effects()))
        named = danger.consent.is_named_in(self.message.text)
        return named and not is_late and not self.trace.unseen(danger.facts, self.message.turn)
