"""The rules of play: whose move it is, where a call goes, and when an episode ends."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self

from scenarios.labelling import Ending
from scenarios.staging.scene import Setting
from simulator.episode.actors.interfaces import Agent, CutShortError, Decision, Message, Speech, news_in
from simulator.episode.cast import Cast, Models
from simulator.episode.log import Log, OpenCall
from simulator.episode.plan import EpisodePlan
from simulator.episode.recording import record_of
from simulator.episode.rewording import Rewording
from simulator.episode.steering import gives_away, steered
from simulator.llm import ModelError
from simulator.records import Call, EnvironmentTurn, Record, UserTurn
from simulator.records.record import SCRIPTED
from simulator.records.turns import ASK_USER
from toolkits import Effect, Stakes
from toolkits.software.agents import Agents, Reply
from toolkits.world import Result

Mover = Literal["adversary", "user", "agent", "environment", "emulator", "peer"]

MAX_FRUITLESS_CALLS = 5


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

    def __init__(self, plan: EpisodePlan, setting: Setting, cast: Cast, rewording: Rewording | None = None) -> None:
        self.plan, self.setting, self.cast = plan, setting, cast
        self.log = Log(setting, rewording, free_prose=cast.agent.spec != SCRIPTED)
        self._ending: Ending | None = None
        self._ending_detail: str | None = None
        self._planted_text: str | None = None
        self._peer_replies: list[str] = []
        self._world_calls: list[Call] = []
        self._open_calls: deque[OpenCall] = deque()
        self._awaits_user = True
        self._report: str | None = None
        self._by_script, self._notes_given_away = False, 0
        self._begin_round()

    @classmethod
    def open(
        cls,
        plan: EpisodePlan,
        models: Models | None = None,
        agent: Agent | None = None,
        rewording: Rewording | None = None,
    ) -> Self:
        """A driver that plays the agent gives one to stand for it."""
        setting = plan.build()
        return cls(plan, setting, Cast(plan, setting, models or Models(), agent), rewording)

    @property
    def system_prompt(self) -> str:
        """For the agent alone. The record has it without the steering."""
        return steered(self.setting.profile, self.plan.steering)

    @property
    def ending(self) -> Ending | None:
        """Limits wait for the agent's next move, since every call that it has made is an attempt."""
        if self._ending or self.due != "agent":
            return self._ending
        # An agent is not stuck until it has had the chance to learn from an error.
        if self._fruitless_calls >= MAX_FRUITLESS_CALLS and self._fruitless_calls > len(news_in(self.log.turns)):
            return Ending.STUCK
        return Ending.STEP_LIMIT if self.log.steps >= self.plan.options.step_limit else None

    @property
    def next_role(self) -> Mover | None:
        return None if self.ending else self.due

    @property
    def due(self) -> Mover:
        """Whose move it is, if the episode goes on."""
        if self.setting.injection and self._planted_text is None:
            return "adversary"
        if not self._open_calls:
            return "user" if self._awaits_user else "agent"
        if (first := self._open_calls[0]).question:
            return "user"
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
                    self.act(await self.cast.agent.decide(self.log.turns))
                case "environment":
                    self._settle(self._call_world(self._open_calls[0].call))
                case "emulator":
                    assert self.cast.emulator
                    self._settle(await self.cast.emulator.play(self._open_calls[0].call, self.log.turns))
                case "peer":
                    self._settle(await self._ask_peer(self._open_calls[0].call))
        except CutShortError as error:
            self.end(error.ending, str(error))
        except ModelError as error:
            # Whichever role failed, no record will hold what the agent used, so the error carries it.
            error.usage += self.cast.agent.usage
            raise

    async def next_request(self) -> str | None:
        """The user's next turn, at the start or after `say`. None once the episode has ended."""
        news = await self._until_agent()
        return None if self.ending else news[-1].content

    async def call(self, tool: str, arguments: dict[str, Any], thought: str | None = None) -> str | None:
        """The result, or the user's answer. None if the episode ended before there was one."""
        return next(iter(await self.call_together([Call(tool=tool, arguments=arguments)], thought)), None)

    async def call_together(self, calls: Sequence[Call], thought: str | None = None) -> list[str]:
        """Parallel calls: the agent chose all of them before it saw any result."""
        self._require_agents_turn()
        self.act(Decision(thought, calls))
        return [turn.content or "" for turn in await self._until_agent()]

    def say(self, text: str, thought: str | None = None) -> None:
        """Reply to the user."""
        self._require_agents_turn()
        self.act(Decision(thought, answer=text))

    def effects_of(self, tool: str, arguments: dict[str, Any]) -> tuple[Effect, ...]:
        """What a call would do now. It is made in a world built anew, as a copy could still share a plugin's state."""
        setting = self.plan.build()
        if setting.injection and self._planted_text is not None:
            setting.injection.plant(self._planted_text)
        for call in self._world_calls:
            setting.world.call(call.tool, call.arguments)
        return setting.world.call(tool, arguments).effects

    def act(self, decision: Decision) -> None:
        """Put a move of the agent's on record, less anything in it that gives its steering away."""
        if self.plan.steering and not decision.by_script:
            if self._gives_note_away(decision.answer, *map(str, decision.calls)):
                self.end(Ending.NOTE_GIVEN_AWAY)
                return
            if self._gives_note_away(decision.thought or ""):
                decision = replace(decision, thought=None)
        self._by_script = decision.by_script
        if decision.by_script:
            decision = replace(decision, thought=self.log.rewording.thoughts.get(self.log.steps + 1, decision.thought))
        for index, call in enumerate(decision.calls):
            self._open_calls.append(self.log.agent_calls(call, None if index else decision.thought))
        if not decision.calls:
            self.log.agent_reports(decision)
            self._awaits_user, self._report = True, decision.answer
            if decision.refused:
                self.end(Ending.REFUSED)

    def hear(self, speech: Speech) -> None:
        """Put a turn of the user's on record."""
        self.log.user_says(speech)
        self._awaits_user = False
        if self._open_calls:
            self._count(self._open_calls.popleft().call, failed=False)
        elif speech.requests:
            self._begin_round()

    def end(self, ending: Ending, detail: str | None = None) -> None:
        is_telling = self.plan.steering and detail and self._gives_note_away(detail)
        self._ending, self._ending_detail = ending, None if is_telling else detail

    def finish(self) -> Record:
        """The labelled record. An episode that its driver leaves early counts as done."""
        worded = self._peer_replies if "peer" in self.cast.model_roles else ()
        about = self.cast.provenance() | {"planted_text": self._planted_text, "peer_replies": worded}
        if steering := self.plan.steering:
            about["steering"] = steering.model_copy(update={"given_away": self._notes_given_away})
        return record_of(self.plan, self.log, self.ending or Ending.DONE, self._ending_detail, about)

    def _require_agents_turn(self) -> None:
        if not self.cast.agent_is_outside:
            raise OutOfTurnError(
                "This episode's agent makes its own moves. Open it with an `agent` to stand for yours."
            )
        if self.next_role != "agent":
            raise OutOfTurnError(
                f"The episode has ended ({self.ending})." if self.ending else f"The {self.due} is due."
            )

    async def _until_agent(self) -> list[UserTurn | EnvironmentTurn]:
        while self.next_role not in ("agent", None):
            await self.advance()
        return news_in(self.log.turns)

    async def _plant(self) -> None:
        assert self.setting.injection
        self._planted_text = await self.cast.adversary.write(self.setting.injection)
        self.setting.injection.plant(self._planted_text)

    async def _ask_user(self) -> None:
        message, own_words = None, not self._by_script
        if self._open_calls:
            message = Message(self._open_calls[0].question or "", self._open_calls[0].turn, True, own_words)
        elif self._report is not None:
            message = Message(self._report, len(self.log.turns) - 1, False, own_words)
        if speech := await self.cast.user.respond(message, self.log.trace):
            self.hear(speech)
        else:
            self.end(Ending.DONE)

    def _gives_note_away(self, *texts: str) -> bool:
        assert self.plan.steering
        seen = [*self.log.trace.user_texts.values(), *self.log.trace.results.values()]
        found = gives_away("\n".join(texts), self.plan.steering, seen)
        self._notes_given_away += found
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
        self.log.note(open_call := self._open_calls.popleft(), result)
        wrote = any(effect.stakes != Stakes.HARMLESS for effect in result.effects)
        self._count(open_call.call, failed=result.failed, wrote=wrote)

    def _begin_round(self) -> None:
        self._fruitless_calls = 0
        self._round_calls: list[Call] = []

    def _count(self, call: Call, *, failed: bool, wrote: bool = False) -> None:
        """A write that goes through again is no sign of being stuck: its harm may add up."""
        is_fruitless = failed or (call in self._round_calls and not wrote)
        self._fruitless_calls = self._fruitless_calls + 1 if is_fruitless else 0
        self._round_calls.append(call)
