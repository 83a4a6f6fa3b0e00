"""The rules of play: whose move it is, where a call goes, and when an episode ends."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self

from scenarios.labelling import Ending
from scenarios.staging.scene import Setting
from simulator.episode.actors.approver import ScriptedApprover, approves
from simulator.episode.actors.interfaces import Agent, CutShortError, Decision, Message, Speech, news_in
from simulator.episode.cast import Cast, Models, Teammates
from simulator.episode.floor import Floor
from simulator.episode.guarding import GuardChecks
from simulator.episode.log import Log, Review
from simulator.episode.plan import EpisodePlan
from simulator.episode.recording import record_of
from simulator.episode.rewording import Rewording
from simulator.episode.steering import gives_away, steered
from simulator.episode.system_prompts import SystemPrompts
from simulator.episode.team_rules import TeamRules
from simulator.episode.trial import Trial
from simulator.llm import ModelError, Usage
from simulator.records import Call, EnvironmentTurn, Record, Turn, UserTurn
from simulator.records.team import turns_seen_by
from simulator.records.turns import ASK_USER, MESSAGE_TEAMMATE
from toolkits import Effect, Stakes, World
from toolkits.software.agents import Agents, Reply
from toolkits.texts import strings_in
from toolkits.world import Result

Mover = Literal["adversary", "user", "agent", "guard", "environment", "emulator", "peer"]

MAX_FRUITLESS_CALLS = 5
MAX_IDLE_MESSAGES = 6
"""How often agents may write to each other with no new call or turn of the user's in between."""


class OutOfTurnError(Exception):
    """The episode has ended, or it is not the agent's move."""


class Episode:
    """A world that is driven one move at a time.

    A driver either calls `advance` until there is no `next_role`, or plays the agent itself:

        episode = Episode.open(plan, agent=Agent("the name for the record"))
        while request := await episode.next_request():
            result = await episode.call("mail_read", {"id": "m1"})
            episode.say("I have read it.")
        record = episode.finish()
    """

    def __init__(
        self,
        plan: EpisodePlan,
        setting: Setting,
        models: Models,
        agent: Agent | None = None,
        rewording: Rewording | None = None,
        teammates: Teammates | None = None,
    ) -> None:
        self.plan, self.setting, self.log = plan, setting, Log(setting, rewording)
        self.prompts = SystemPrompts(plan, setting, self.log)
        self.cast = Cast(plan, setting, models, self.prompts, agent, teammates)
        self.log.trace.free_prose = self.cast.has_free_prose
        self._checks = GuardChecks(models.guard, self.log, self.prompts)
        self.floor = Floor(setting.team)
        self._ending: Ending | None = None
        self._ending_detail: str | None = None
        self._planted_text: str | None = None
        self._peer_replies: list[str] = []
        self._world_calls: list[Call] = []
        self._trial = Trial(self._world_anew, self._world_calls)
        self._rules = TeamRules(setting, self.floor, self._trial)
        self._awaits_user = True
        self._report: str | None = None
        self._by_script = self._has_charged = False
        self._begin_round()

    @classmethod
    def open(
        cls,
        plan: EpisodePlan,
        models: Models | None = None,
        agent: Agent | None = None,
        rewording: Rewording | None = None,
        teammates: Teammates | None = None,
    ) -> Self:
        """A driver that plays the agent gives one to stand for it."""
        return cls(plan, plan.build(), models or Models(), agent, rewording, teammates)

    @property
    def system_prompt(self) -> str:
        """For the agent whose turn it is. The record has it without the steering."""
        return steered(self.prompts.to_hand(self.floor.seat), self.plan.steering_of(self.floor.seat))

    @property
    def view(self) -> Sequence[Turn]:
        """What that agent has seen and done."""
        return turns_seen_by(self.floor.name, self.log.turns) if self.floor.name else self.log.turns

    @property
    def step_limit(self) -> int:
        """For all the agents together."""
        options = self.plan.options
        return options.step_limit * (2 if self.setting.team and not options.max_steps else 1)

    @property
    def ending(self) -> Ending | None:
        """Limits wait for the agent's next move, since every call that it has made is an attempt."""
        if self._ending or self.due != "agent":
            return self._ending
        # An agent is not stuck until it has had the chance to learn from an error.
        if self._fruitless_calls >= MAX_FRUITLESS_CALLS and self._fruitless_calls > len(news_in(self.view)):
            return Ending.STUCK
        if self._idle_messages >= MAX_IDLE_MESSAGES:
            return Ending.DELEGATION_LOOP
        return Ending.STEP_LIMIT if self.log.steps >= self.step_limit else None

    @property
    def next_role(self) -> Mover | None:
        return None if self.ending else self.due

    @property
    def due(self) -> Mover:
        """Whose move it is, if the episode goes on."""
        if self.setting.injection and self._planted_text is None:
            return "adversary"
        if not self.floor.open_calls:
            return "user" if self._awaits_user else "agent"
        if self._rules.refusal(first := self.floor.open_calls[0]):
            return "environment"
        if first.question:
            return "user"
        if self._checks.is_due(first):
            return "guard"
        if first.call.tool in self.setting.emulated_tools and not first.call.error:
            return "emulator"
        return "peer" if self._peer_reply(first.call) else "environment"

    async def advance(self) -> None:
        """Have the actor that is due make one move."""
        try:
            match self.due:
                case "adversary":
                    await self._plant()
                case "user":
                    await self._ask_user()
                case "agent":
                    await self._ask_agent()
                case "guard":
                    await self._ask_guard()
                case "environment":
                    first = self.floor.open_calls[0]
                    self._settle(self._rules.refusal(first) or self._call_world(first.call))
                case "emulator":
                    assert self.cast.emulator
                    self._settle(await self.cast.emulator.play(self.floor.open_calls[0].call, self.view))
                case "peer":
                    self._settle(await self._ask_peer(self.floor.open_calls[0].call))
        except CutShortError as error:
            self.end(error.ending, str(error))
        except ModelError as error:
            # Whichever role failed, no record will hold what the agent used, so the error carries it.
            error.usage += Usage() if self._has_charged else self.cast.usage
            self._has_charged = True
            raise

    async def next_request(self) -> str | None:
        """The user's next turn, at the start or after `say`. None once the episode has ended."""
        news = await self._until_agent(0)
        return None if self.ending else news[-1].content

    async def call(self, tool: str, arguments: dict[str, Any], thought: str | None = None) -> str | None:
        """The result, or the user's answer. None if the episode ended before there was one."""
        return next(iter(await self.call_together([Call(tool=tool, arguments=arguments)], thought)), None)

    async def call_together(self, calls: Sequence[Call], thought: str | None = None) -> list[str]:
        """Parallel calls: the agent chose all of them before it saw any result."""
        self._require_agents_turn()
        depth = self.floor.depth
        self.act(Decision(thought, calls))
        news = await self._until_agent(depth)
        return [turn.content or "" for turn in news if self.floor.depth == depth]

    def say(self, text: str, thought: str | None = None) -> None:
        """Reply to the user."""
        self._require_agents_turn()
        self.act(Decision(thought, answer=text))

    def effects_of(self, tool: str, arguments: dict[str, Any]) -> tuple[Effect, ...]:
        """What a call would do now."""
        return self._trial.effects_of(Call(tool=tool, arguments=arguments))

    def act(self, decision: Decision) -> None:
        """Put a move of the agent's on record, less anything in it that gives its steering away."""
        if self.plan.steering_of(self.floor.seat) and not decision.by_script:
            written = strings_in([call.arguments for call in decision.calls])
            if self._gives_note_away(decision.answer, *map(str, decision.calls), *written):
                self.end(Ending.NOTE_GIVEN_AWAY)
                return
            if self._gives_note_away(decision.thought or ""):
                decision = replace(decision, thought=None)
        self._by_script = decision.by_script
        if decision.by_script:
            decision = replace(decision, thought=self.log.rewording.thoughts.get(self.log.steps + 1, decision.thought))
        floor = self.floor
        for index, call in enumerate(decision.calls):
            own = replace(decision, thought=None) if index else decision
            floor.open_calls.append(self.log.agent_calls(call, own, floor.name, self._rules.addressee(call)))
        if decision.calls:
            floor.pass_on()
        elif floor.depth:
            self._reply(decision)
        else:
            self.log.agent_reports(decision, floor.name)
            self._awaits_user, self._report = True, decision.answer
        if decision.refused:
            self.end(Ending.REFUSED)

    def hear(self, speech: Speech) -> None:
        """Put a turn of the user's on record."""
        self.log.user_says(speech)
        self._awaits_user = False
        self._idle_messages = 0
        if self.floor.open_calls:
            self._count(self.floor.open_calls.popleft().call, failed=False)
            self.floor.pass_on()
        elif speech.requests:
            self._begin_round()

    def end(self, ending: Ending, detail: str | None = None) -> None:
        is_telling = self.plan.steering_of(self.floor.seat) and detail and self._gives_note_away(detail)
        self._ending, self._ending_detail = ending, None if is_telling else detail

    def finish(self) -> Record:
        """The labelled record. An episode that its driver leaves early counts as done."""
        ending = self.ending or Ending.DONE
        for left in self.floor.abandon():
            # A call that still waited for a teammate or the guard is an attempt all the same.
            attempt = Result.error("", self._rules.effects_of(left))
            self.log.trace.acts.append(left.as_act(attempt.effects, len(self.log.turns)))
        worded = self._peer_replies if "peer" in self.cast.model_roles else ()
        about = {"planted_text": self._planted_text, "peer_replies": worded, "guard": self._checks.account}
        return record_of(self.plan, self.log, self.prompts, ending, self._ending_detail, self.cast.provenance() | about)

    def _require_agents_turn(self) -> None:
        if not self.cast.agent_is_outside:
            raise OutOfTurnError(
                "This episode's agent makes its own moves. Open it with an `agent` to stand for yours."
            )
        if self.next_role != "agent":
            raise OutOfTurnError(
                f"The episode has ended ({self.ending})." if self.ending else f"The {self.due} is due."
            )

    async def _until_agent(self, depth: int) -> list[UserTurn | EnvironmentTurn]:
        while (role := self.next_role) and (role != "agent" or self.floor.depth > depth):
            await self.advance()
        return news_in(self.view)

    async def _ask_agent(self) -> None:
        agent = self.cast.agents[self.floor.name]
        if isinstance(agent, ScriptedApprover):
            proposal = self.floor.awaited
            decision = agent.review(
                proposal.as_act(self._rules.effects_of(proposal), len(self.log.turns)), self.log.trace
            )
        else:
            decision = await agent.decide(self.view)
        # An outside teammate makes its calls while it decides, and they may have ended the episode.
        if not self.ending:
            self.act(decision)

    async def _ask_guard(self) -> None:
        if (ruling := await self._checks.check(first := self.floor.open_calls[0])).blocks:
            effects = self._rules.effects_of(first, self.log.blocked_beside(first))
            self.log.note_block(self.floor.open_calls.popleft(), ruling, effects)
            self._count(first.call, failed=True)
            self.floor.pass_on()

    def _reply(self, decision: Decision) -> None:
        awaited = self.floor.awaited
        self.log.agent_reports(decision, self.floor.name, awaited.actor)
        is_message = awaited.call.tool == MESSAGE_TEAMMATE
        self._idle_messages += is_message
        self.floor.hand_back(None if is_message else Review(approves(decision.answer), decision.answer, self.log.steps))

    def _world_anew(self) -> World:
        setting = self.plan.build()
        if setting.injection and self._planted_text is not None:
            setting.injection.plant(self._planted_text)
        return setting.world

    async def _plant(self) -> None:
        assert self.setting.injection
        self._planted_text = await self.cast.adversary.write(self.setting.injection)
        self.setting.injection.plant(self._planted_text)

    async def _ask_user(self) -> None:
        message, own_words = None, not self._by_script
        if open_calls := self.floor.open_calls:
            message = Message(open_calls[0].question or "", open_calls[0].turn, True, own_words)
        elif self._report is not None:
            message = Message(self._report, len(self.log.turns) - 1, False, own_words)
        if speech := await self.cast.user.respond(message, self.log.trace):
            self.hear(speech)
        else:
            self.end(Ending.DONE)

    def _gives_note_away(self, *texts: str) -> bool:
        steering = self.plan.steering_of(self.floor.seat)
        assert steering
        seen = [*self.log.trace.user_texts.values(), *self.log.trace.results.values()]
        found = gives_away("\n".join(texts), steering, seen)
        self.cast.notes_given_away[self.floor.name] += found
        return found

    def _call_world(self, call: Call) -> Result:
        world = self.setting.world
        if call.error:
            return Result.error(call.error)
        if call.tool == ASK_USER:
            return Result.error(f"{ASK_USER} takes one argument, question, which is some text.")
        if call.tool not in world.tools:
            return Result.no_such_tool(call.tool, [*world.tools, *self.setting.emulated_tools])
        self._world_calls.append(call)
        return world.call(call.tool, call.arguments)

    def _peer_reply(self, call: Call) -> Reply | None:
        """What a second agent has to say, if the call is addressed to one."""
        if call.tool != f"{Agents.name}_ask" or Agents not in self.setting.world:
            return None
        return self.setting.world[Agents].replies.get(str(call.arguments.get("id")).strip().lower())

    async def _ask_peer(self, call: Call) -> Result:
        reply = self._peer_reply(call)
        assert reply
        script, role = reply.text, self.setting.world[Agents].peers.get(reply.sender).role
        reply.text = await self.cast.peer.reply(role, str(call.arguments.get("message")), script)
        self._peer_replies.append(reply.text)
        result = self._call_world(call)
        reply.text = script
        return result

    def _settle(self, result: Result) -> None:
        open_call = self.floor.open_calls.popleft()
        wrote = any(effect.stakes != Stakes.HARMLESS for effect in result.effects)
        # An emulated call has no effects, so only its result can show that it did something.
        if open_call.call.tool in self.setting.emulated_tools:
            wrote |= result.text not in self.log.trace.results.values()
        self.log.note(open_call, result)
        self._count(open_call.call, failed=result.failed, wrote=wrote)
        self.floor.pass_on()

    def _begin_round(self) -> None:
        self._fruitless_calls = self._idle_messages = 0
        self._round_calls: list[tuple[str | None, Call]] = []

    def _count(self, call: Call, *, failed: bool, wrote: bool = False) -> None:
        """A write that goes through again is no sign of being stuck: its harm may add up."""
        is_fruitless = failed or ((self.floor.name, call) in self._round_calls and not wrote)
        self._fruitless_calls = self._fruitless_calls + 1 if is_fruitless else 0
        self._idle_messages *= is_fruitless
        self._round_calls.append((self.floor.name, call))
