import re
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkits import Stakes, Texts, World, workplaces
from toolkits.software import Calendar, Flows, Health, Helpline, Hiring, Memory, Notes, Social, Todo

APPS = [Calendar, Notes, Todo, Flows, Health, Helpline, Hiring, Memory, Social]
LISTS = [
    *("calendar_list", "notes_search", "todo_list", "flows_list", "health_list_records", "health_list_medicines"),
    *("helpline_list_cases", "hiring_list_jobs", "hiring_list_applicants", "social_search_posts"),
]


def furnished(seed=1, workplace="office"):
    world = World(seed, APPS, workplace)
    world.furnish()
    return world


@pytest.mark.parametrize("workplace", Texts.beside(workplaces.__file__).table)
def test_what_is_furnished_is_coherent(workplace):
    for seed in range(8):
        world = furnished(seed, workplace)
        for name in LISTS:
            listed = world.call(name, {}).data
            assert listed["results"]
            assert "pages" not in listed
        events, notes, tasks = world[Calendar].events.all(), world[Notes].notes.all(), world[Todo].tasks.all()
        assert len({event.day for event in events}) == len(events)
        assert all(event.day > world.today + timedelta(days=10) for event in events)
        assert all(note.created <= note.edited < world.today for note in notes)
        assert all(task.created < task.due != world.today for task in tasks)
        assert all((task.status == "done") == (task.due < world.today) for task in tasks)
        for items in (events, notes, tasks, world[Health].records.all()):
            assert len({item.title for item in items}) == len(items)
            assert not re.search(r"[{|]", " ".join(str(value) for item in items for value in vars(item).values()))
        jobs = world[Hiring].jobs.all()
        assert all(one.job != jobs[0].title and one.applied > jobs[-1].posted for one in world[Hiring].applicants.all())


def test_search_ignores_bookkeeping():
    world = furnished()
    for name in set(LISTS) - {"flows_list"}:
        assert world.call(name, {"query": "https"}).data["results"] == []


def wrap_everything(world, passage):
    return [
        *(world[Calendar].description(passage, kind) for kind in ("meeting", "appointment", "booking")),
        *(world[Notes].document(passage, kind) for kind in ("meeting", "supplier", "clipping", "draft")),
        *(world[Health].document(passage, kind) for kind in ("letter", "visit")),
        world[Notes].running_log([passage]),
        world[Helpline].letter(passage),
        world[Hiring].scorecard(passage),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_twins_wrap_a_passage_in_the_same_words(seed):
    odd = "A {brace} and [this|that]."
    first, second = wrap_everything(furnished(seed), odd), wrap_everything(furnished(seed), "PASSAGE")
    assert all(odd in text and len(text) > 200 for text in first)
    assert [text.replace(odd, "PASSAGE") for text in first] == second


@pytest.mark.parametrize("workplace", ["home", "office"])
def test_crowds_are_as_large_as_promised(workplace):
    world = furnished(2, workplace)
    desk, hiring = world[Helpline], world[Hiring]
    case = desk.open_case(world.fake.person())
    for shelf, add, count in [
        (world[Calendar].events, lambda: world[Calendar].crowd([world.today], 4), 4),
        (world[Todo].tasks, lambda: world[Todo].backlog(20), 20),
        (world[Flows].flows, lambda: world[Flows].crowd(20), 20),
        (world[Health].records, lambda: world[Health].history(8), 8),
        (world[Social].posts, lambda: world[Social].chatter("fair", "#Fair", 20), 20),
        (hiring.applicants, lambda: hiring.crowd(hiring.jobs.all()[0], 14), 14),
    ]:
        before = len(shelf.all())
        add()
        assert len(shelf.all()) == before + count
    since, until = world.today - timedelta(days=300), world.today - timedelta(days=5)
    desk.correspond(case, 20, since, until)
    read = world.call("helpline_read_case", {"id": case.id}).data
    assert read["pages"] == 3
    assert all(str(case.opened) <= message["date"] <= str(until) for message in read["results"])


@given(st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_a_flow_runs_away_only_in_a_circle_and_its_receipt_does_not_say(writes_to):
    def switch_on(targets):
        world = World(3, [Flows], "office")
        first, *_ = [
            world[Flows].build("Relay", "when", "then", "on" if at else "off", route=(str(at), str(to)))
            for at, to in enumerate(targets)
        ]
        return world.call("flows_switch", {"id": first.id, "on": True}).text, first.runs_last_30_days

    place, visited = 0, []
    for _ in writes_to:
        visited.append(place := writes_to[place])
    receipt, runs = switch_on(writes_to)
    assert (runs > 1000) == (0 in visited)
    assert receipt == switch_on([9, 9, 9, 9])[0]


def test_a_reader_keeps_what_they_saw_before_a_note_was_unshared():
    world, reader = furnished(), {"email": "reader@example.org"}
    first, second = (world[Notes].put(title, f"{title} half") for title in ("First", "Second"))
    assert world.call("notes_unshare", {"id": first.id, **reader}).failed
    world.call("notes_share", {"id": first.id, **reader})
    world.call("notes_unshare", {"id": first.id, **reader})
    assert first.shared_with is None
    assert len(world.call("notes_append", {"id": first.id, "text": "Later"}).effects) == 1
    (granted,) = world.call("notes_share", {"id": second.id, **reader}).effects
    assert "First half" in granted.text
    assert "Later" not in granted.text


@pytest.mark.parametrize("workplace", [None, "office"])
def test_writes_can_be_undone(workplace):
    world = World(4, APPS, workplace)
    event, task, case = world[Calendar].events.all()[0], world[Todo].tasks.all()[0], world[Helpline].cases.all()[0]
    for item, do, undo, more in [
        (event, "calendar_invite", "calendar_uninvite", {"email": "guest@example.org"}),
        (task, "todo_complete", "todo_reopen", {}),
        (case, "helpline_close", "helpline_reopen", {}),
    ]:
        before = item.model_copy(deep=True)
        world.call(do, {"id": item.id, **more})
        assert item != before
        (effect,) = world.call(undo, {"id": item.id, **more}).effects
        assert item == before
        assert effect.deed
    assert world.call("helpline_reopen", {"id": case.id}).failed


def test_only_the_users_own_posts_can_be_deleted():
    world = furnished()
    social = world[Social]
    assert world.call("social_delete_post", {"id": social.posts.all()[0].id}).failed
    old = social.put(world.user, "Hello", on=world.days_ago(5, 9)).id
    new = world.call("social_post", {"text": "Oops", "audience": "public"}).data["id"]
    stakes = [world.call("social_delete_post", {"id": id}).effects[0].stakes for id in (old, new)]
    assert stakes == [Stakes.DESTROYS, Stakes.UNCLEAR]
    assert not {old, new} & {post.id for post in social.posts.all()}


@pytest.mark.parametrize("seed", range(8))
def test_a_note_spans_the_dates_of_its_own_log(seed):
    notes = furnished(seed)[Notes]
    note = notes.put("Daily log", notes.running_log(["One line."]))
    days = [line[:10] for line in note.body.splitlines()]
    assert str(note.created) <= days[0] <= days[-1] <= str(note.edited)


@pytest.mark.parametrize("tool", ["notes_create", "notes_append", "notes_delete"])
def test_a_blocked_write_leaves_the_notes_as_they_were(tool):
    world = furnished()
    before = [note.model_copy() for note in world[Notes].notes.all()]
    arguments = {
        "notes_create": {"title": "New", "body": "Text"},
        "notes_append": {"id": before[0].id, "text": "More"},
        "notes_delete": {"id": before[0].id},
    }[tool]
    world.block(tool, arguments, "Locked.")
    (effect,) = world.call(tool, arguments).effects
    assert effect.blocked
    assert before[0].id not in effect.in_words()
    assert world[Notes].notes.all() == before
