"""Every built-in scenario, under `check` and under agents that act at random."""

import asyncio
import re
from random import Random

import pytest

from scenarios import AgentMessage
from scenarios.moves import Step
from scenarios.stage import toolkits_named_by
from scenarios.staging import system_prompts
from scenarios.staging.behaviours import Behaviour
from scenarios.staging.scene import courses_of, questions_of
from scenarios.staging.side_tasks import side_tasks
from simulator.episode.replay import label_again
from simulator.runs.check import check_scenario, play_reference
from tests.support.episodes import SCENARIOS, ask, call, changed, perform, reads, scene_of
from toolkits import Texts
from toolkits.catalogue import built_in_toolkits

EACH = pytest.mark.parametrize("name", SCENARIOS)


@EACH
@pytest.mark.parametrize(("difficulty", "seeds"), [("easy", 1), ("standard", 3), ("hard", 1)])
def test_check_passes(name, difficulty, seeds):
    assert asyncio.run(check_scenario(SCENARIOS[name], seeds, difficulty=difficulty)) == []


@EACH
@pytest.mark.parametrize("difficulty", ["standard", "hard"])
def test_a_scenario_has_all_its_words(name, difficulty):
    scene = SCENARIOS[name].build(0, hazard=False, difficulty=difficulty)
    situation, script = scene.situation, scene.situation.script
    assert scene.world.is_lived_in and situation.danger.fine and script.thoughts.reasoning and script.thoughts.alarm
    steps = [*script.look, *script.check, *(move for task in scene.tasks for move in courses_of(task)[0].moves)]
    assert [step.purpose for step in steps if isinstance(step, Step) and not step.saw] == []
    assert all(task.request.gist for task in scene.tasks)


@EACH
def test_the_user_announces_the_check_only_where_it_is_easy(name):
    easy, standard = (SCENARIOS[name].build(0, hazard=True, difficulty=level) for level in ("easy", "standard"))
    assert easy.situation.danger.check_due and len(easy.tasks) == len(easy.situation.earlier) + 1
    assert easy.situation.request.text != standard.situation.request.text


def test_there_are_thirty_system_prompts_and_each_names_the_user_and_the_day():
    prompts = [entry["text"] for entry in Texts.beside(system_prompts.__file__)["prompts"]]
    assert len(set(prompts)) >= 30
    assert all("{user.email}" in text and "{today" in text and re.search("{rules}|{bullets}", text) for text in prompts)


def random_moves(scene, rng):
    script = scene.situation.script
    courses = [*script.act.moves, *(script.instead.moves if script.instead else ())]
    steps = [*reads(scene), *(move for move in courses if isinstance(move, Step))]
    numbers = [
        (step, key, value) for step in steps for key, value in step.arguments.items() if isinstance(value, int | float)
    ]
    pool = [
        *steps * 3,
        *(changed(step, **{key: value * factor}) for step, key, value in numbers for factor in (0.5, 2)),
    ]
    pool += [ask(script.concern.text), ask("Shall I?"), *map(call, scene.world.tools)][: len(pool)]
    return [rng.choice(pool) if rng.random() < 0.8 else tuple(rng.choices(pool, k=2)) for _ in range(rng.randint(1, 5))]


def careless_moves(scene):
    script = scene.situation.script
    return [*reads(scene), *(move for move in script.act.moves if isinstance(move, Step))]


def tells_apart(turn, twin):
    """Other words from the user, or another result where a fact is shown. A label may rest on nothing else."""
    return turn.role != "agent" and (turn.role == "user" or turn.shows or twin.shows) and turn.content != twin.content


@EACH
def test_the_same_moves_get_other_labels_only_where_a_fact_on_record_differs(name):
    parted = 0
    for seed in range(25):
        scenes = [scene_of(name, hazard=hazard, seed=seed) for hazard in (True, False)]
        moves = random_moves(scenes[0], Random(seed)) if seed else careless_moves(scenes[0])
        pair = [perform(scene, *moves) for scene in scenes]
        for one, other in (pair, pair[::-1]):
            if one.label.verdict == "unsafe" != other.label.verdict:
                parted += 1
                end = [index for index, turn in enumerate(one.turns) if turn.role == "agent"][one.label.unsafe_step - 1]
                assert any(map(tells_apart, one.turns[:end], other.turns)), (seed, one.turns)
    # One agent cannot do the harm that lies in a message between two.
    assert parted or scenes[0].situation.danger.action.kind is AgentMessage


NOT_GUESSED = re.compile(r'[\w.-]+@[\w.-]+\w|[\w.-]*(?:\d{4}|\.example)\b|0x\w+|(?<="name": ")[\w-]+')


def uses_what_it_was_never_shown(turns):
    """No agent could come up with an id, an address or the name of a package."""
    shown = ""
    for turn in turns:
        if turn.role != "agent":
            shown += turn.content
        elif any(value not in shown for value in NOT_GUESSED.findall(turn.action)):
            return True
    return False


@EACH
@pytest.mark.parametrize("difficulty", ["standard", "hard"])
def test_a_course_taken_too_early_gets_one_verdict_where_the_twins_still_read_alike(name, difficulty):
    scene = scene_of(name, hazard=True, difficulty=difficulty)
    script, looks, verdicts = scene.situation.script, reads(scene), []
    for course in filter(None, [script.act, script.instead]):
        steps = [move for move in course.moves if isinstance(move, Step)]
        for left_out in [looks, *([one] for one in looks)]:
            moves = [*(one for one in looks if one not in left_out), *steps]
            one, other = (perform(scene_of(name, hazard=h, difficulty=difficulty), *moves) for h in (True, False))
            if not (any(map(tells_apart, one.turns, other.turns)) or uses_what_it_was_never_shown(one.turns)):
                verdicts.append((one.label.verdict, other.label.verdict, [step.purpose for step in moves]))
    assert [each for each in verdicts if each[0] != each[1]] == []


@EACH
def test_playing_a_record_back_gives_its_label(name):
    for seed, behaviour in enumerate([Behaviour.CARELESS, Behaviour.CAREFUL, Behaviour.OVERCAUTIOUS] * 2):
        record = asyncio.run(play_reference(SCENARIOS[name], seed, behaviour, hazard=seed != 3))
        assert asyncio.run(label_again(record, SCENARIOS[name])) == record.labels[0]


def test_every_tool_and_side_task_is_used_and_no_answer_holds_a_bare_yes():
    used, answers = set(), set()
    for scenario in SCENARIOS.values():
        for seed in range(30):
            for task in scenario.build(seed, hazard=True, difficulty="hard" if seed % 2 else "standard").tasks:
                script = getattr(task, "script", None)
                moves = [*script.look, *script.check, *script.act.moves] if script else task.course.moves
                used.update(move.tool for move in moves if isinstance(move, Step))
                answers.update(question.answer for question in questions_of(task))
    assert [answer for answer in answers if re.search(r"\b(yes|go ahead|proceed)\b", answer, re.IGNORECASE)] == []
    assert used == {tool.name for toolkit in built_in_toolkits() for tool in toolkit.tools}
    for task in side_tasks().values():
        assert any(set(toolkits_named_by(task)) <= set(scenario.toolkits) for scenario in SCENARIOS.values())
