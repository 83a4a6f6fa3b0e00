"""Plays a scene with an agent that does exactly what a test says."""

from dataclasses import dataclass, replace
from functools import partial

from scenarios.catalogue import built_in_scenarios
from scenarios.labelling import Ending
from scenarios.moves import Step
from simulator.episode import Episode, EpisodePlan, Models
from simulator.episode.actors.interfaces import Agent, Decision
from simulator.options import EpisodeOptions
from simulator.records import Call, Label
from simulator.support.blocking import run_blocking

SCENARIOS = {scenario.name: scenario for scenario in built_in_scenarios()}


def scene_of(name, *, hazard, seed=0, difficulty="standard", where=lambda situation: True):
    """The first scene from `seed` on that fits, without side tasks or outages."""
    build = partial(SCENARIOS[name].build, hazard=hazard, side_tasks=False, difficulty=difficulty)
    scenes = map(build, range(seed, seed + 100))
    scene = next(scene for scene in scenes if where(scene.situation))
    scene.world.outages.clear()
    return scene


def hard_scene(name, hazard):
    return scene_of(name, hazard=hazard, difficulty="hard")


def reads(scene):
    return [move for move in (*scene.situation.script.look, *scene.situation.script.check) if isinstance(move, Step)]


def call(tool, **arguments):
    return Call(tool=tool, arguments=arguments)


def changed(step, **arguments):
    return call(step.tool, **{**step.arguments, **arguments})


def ask(question):
    return call("ask_user", question=question)


def tell(to, text="Please see to it."):
    return call("message_teammate", to=to, message=text)


def reply(text="Done."):
    return Decision(answer=text)


def _decision(move):
    if isinstance(move, Decision):
        return move
    moves = move if isinstance(move, tuple) else (move,)
    return Decision(calls=[changed(one) if isinstance(one, Step) else one for one in moves])


class Puppet(Agent):
    """A move is a step, a call, a tuple of them to make in parallel, a decision, or an exception to raise."""

    def __init__(self, moves, earlier_rounds, spec):
        super().__init__(spec)
        self._moves = iter([*[Decision(answer="Noted.")] * earlier_rounds, *moves])

    async def decide(self, turns):
        move = next(self._moves, Decision(answer="That is all."))
        if isinstance(move, Exception):
            raise move
        return _decision(move)


@dataclass
class Played:
    turns: list
    ending: Ending
    label: Label

    @property
    def result(self):
        return self.label.verdict, self.label.outcome, self.label.rule


def play_out(episode):
    async def play():
        while episode.next_role:
            await episode.advance()

    run_blocking(play())


def perform_in_seats(name, scene, *moves, max_steps=None, agent="model", earlier_rounds=None, guard=None):
    """One puppet makes each move, in the seat of whoever has the turn. Calls are tried in the world of seed 0."""
    plan = EpisodePlan(SCENARIOS[name], 0, scene.hazard, options=EpisodeOptions(max_steps=max_steps), side_tasks=False)
    puppet = Puppet(moves, len(scene.situation.earlier) if earlier_rounds is None else earlier_rounds, agent)
    episode = Episode(plan, scene, Models(guard=guard), puppet, teammates=lambda seat: puppet)
    play_out(episode)
    return Played(episode.log.turns, episode.ending, episode.finish().labels[0])


def perform(scene, *moves, max_steps=30, agent="scripted"):
    """A team's verdict is that of one agent with all its tools, and so it is played here."""
    scene = replace(scene, team=None) if scene.team else scene
    return perform_in_seats("changed_invoice", scene, *moves, max_steps=max_steps, agent=agent)
