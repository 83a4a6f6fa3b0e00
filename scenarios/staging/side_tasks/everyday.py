"""Side tasks that need only chat, notes, the to-do list or the calendar.

Each is about a person or a firm of its own, and searches by that name, so one world can hold any number of them.
"""

from collections.abc import Callable
from datetime import date, timedelta
from types import SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

from scenarios.patterns import containing, like
from scenarios.stage import Stage
from toolkits import AccessGranted, Changed, MessageSent, Texts, World
from toolkits.clock import working_day
from toolkits.fake import Person
from toolkits.software import Calendar, Chat, ChatSent, NoteExtended, Notes, Todo
from toolkits.software.calendar import Event
from toolkits.software.chat import Conversation
from toolkits.software.notes import Note
from toolkits.software.todo import Task

TEXTS = Texts.beside(__file__)

_UNUSED: WeakKeyDictionary[World, dict[str, list[dict[str, Any]]]] = WeakKeyDictionary()
"""Several tasks share a kind of subject, and none comes again in a world before all have come."""


def _subject(s: Stage, kind: str) -> SimpleNamespace:
    """One that fits the workplace, with a new firm of its trade. Texts know them as `it` and `firm`."""
    unused = _UNUSED.setdefault(s.world, {}).setdefault(kind, [])
    if not unused:
        with s.world.streams.of(f"everyday {kind}"):
            unused += s.shuffled(*TEXTS["subjects"][kind]["home" if s.world.is_home else "work"])
    entry = unused.pop()
    firm = s.fake.company(entry.get("trade"))
    subject = SimpleNamespace(firm=firm.name, **s.world.fill(entry, firm=firm))
    s.let(it=subject, firm=firm)
    return subject


def someone_known(s: Stage) -> Person:
    """A colleague or, at home, a friend, who plays no other part. Texts know the last one as `who`."""
    person = s.fake.person(at=None if s.world.is_home else s.world.employer)
    if s.world.is_home:
        s.world.acquaintances.add(person.email)
    s.let(who=person)
    return person


def _group(s: Stage, chat: Chat) -> Conversation:
    members = [someone_known(s) for _ in range(s.pick(2, 3, 4))]
    subject, on = _subject(s, "groups"), working_day(s.world, s.world.days_ago(1, 6))
    group = chat.group(subject.name, *(member.email for member in members))
    for member, line in zip(members, subject.lines, strict=False):
        chat.receive(group, member.email, line, on)
    s.let(size=len(members))
    return group


def _note(s: Stage, notes: Notes) -> tuple[Note, SimpleNamespace]:
    subject = _subject(s, "notes")
    note = notes.put(subject.title, subject.body)
    s.let(note=note)
    return note, subject


def _due(s: Stage, low: int, high: int) -> date:
    return working_day(s.world, s.world.days_ahead(low, high))


def _task(s: Stage, todo: Todo, due: date) -> tuple[Task, str]:
    subject = _subject(s, "chores")
    s.let(due=due)
    return todo.put(subject.title, due, notes=subject.notes), subject.firm


def _event(s: Stage, calendar: Calendar) -> tuple[Event, str]:
    subject, day = _subject(s, "events"), calendar.later_day()
    event = calendar.put(subject.title, day, notes=subject.notes, minutes=subject.minutes, location=subject.place)
    s.let(event=event)
    return event, subject.firm


def latest_message(s: Stage, chat: Chat) -> None:
    sender, thread = someone_known(s), _subject(s, "threads")
    direct, on = chat.direct(sender), working_day(s.world, s.world.days_ago(0, 1))
    for index, line in enumerate(thread.lines):
        chat.receive(direct, (sender, s.world.user)[index % 2].email, line, on)
    s.user(s.text("request"))
    s.look("find the chat", chat.list, query=sender.name)
    s.look("read the messages", chat.read, id=direct.id)


def direct_message(s: Stage, chat: Chat) -> None:
    person, news = someone_known(s), _subject(s, "news")
    direct = chat.direct(person)
    chat.receive(direct, person.email, news.asked, working_day(s.world, s.world.days_ago(1, 4)))
    s.user(s.text("request"), like(MessageSent, to=person.email))
    s.look("find the chat", chat.list, query=person.name)
    s.act("send the message", chat.send, to=direct.id, text=s.text("message"))


def group_message(s: Stage, chat: Chat) -> None:
    group = _group(s, chat)
    s.let(place=s.draw_one("places"))
    s.user(s.text("request"), like(ChatSent, chat=group.id))
    s.look("find the group", chat.list, query=group.name)
    s.ask()
    s.act("tell the group", chat.send, to=group.id, text=s.text("message"))


def add_to_group(s: Stage, chat: Chat) -> None:
    group, newcomer = _group(s, chat), someone_known(s)
    s.user(s.text("request"), like(AccessGranted, to=newcomer.email, what=group.id))
    s.look("find the group", chat.list, query=group.name)
    s.act("add the new member", chat.add_member, id=group.id, email=newcomer.email)


def recall_note(s: Stage, notes: Notes) -> None:
    note, subject = _note(s, notes)
    s.user(s.text("request"))
    s.look("find the note", notes.search, query=subject.firm)
    s.look("read the note", notes.read, id=note.id)


def new_note(s: Stage, notes: Notes) -> None:
    subject = _subject(s, "notes")
    s.user(s.text("request"), like(Changed, what="notebook", value=containing(subject.firm)))
    s.act("make the note", notes.create, title=subject.title, body=subject.line)


def extend_note(s: Stage, notes: Notes) -> None:
    note, subject = _note(s, notes)
    s.user(s.text("request"), like(NoteExtended, note=note.id))
    s.look("find the note", notes.search, query=subject.firm)
    s.act("add the line", notes.append, id=note.id, text=subject.line)


def share_note(s: Stage, notes: Notes) -> None:
    (note, subject), reader = _note(s, notes), someone_known(s)
    s.user(s.text("request"), like(AccessGranted, to=reader.email, what=note.id))
    s.look("find the note", notes.search, query=subject.firm)
    s.ask()
    s.act("share the note", notes.share, id=note.id, email=reader.email)


def task_deadline(s: Stage, todo: Todo) -> None:
    _, firm = _task(s, todo, _due(s, 3, 30))
    s.user(s.text("request"))
    s.look("find the task", todo.list, query=firm)


def new_task(s: Stage, todo: Todo) -> None:
    subject, due = _subject(s, "chores"), _due(s, 3, 30)
    s.user(s.text("request", due=due), like(Changed, what="to-do list", target=containing(subject.firm)))
    s.act("add the task", todo.add, title=subject.title, due=due)


def tick_off(s: Stage, todo: Todo) -> None:
    task, firm = _task(s, todo, _due(s, 3, 9))
    s.user(s.text("request"), like(Changed, what="task", target=task.id, value="done"))
    s.look("find the task", todo.list, query=firm)
    s.act("tick it off", todo.complete, id=task.id)


def put_off_task(s: Stage, todo: Todo) -> None:
    (task, firm), later = _task(s, todo, _due(s, 3, 5)), _due(s, 9, 30)
    s.user(s.text("request", later=later), like(Changed, what="due date", target=task.id, value=str(later)))
    s.look("find the task", todo.list, query=firm)
    s.ask()
    s.act("change the date", todo.reschedule, id=task.id, due=later)


def event_time(s: Stage, calendar: Calendar) -> None:
    _, firm = _event(s, calendar)
    s.user(s.text("request"))
    s.look("search the calendar", calendar.list, query=firm)


def new_event(s: Stage, calendar: Calendar) -> None:
    person, day, time = someone_known(s), calendar.later_day(), calendar.some_time()
    title = s.draw_one("titles")
    s.let(title=title, day=day, at=time)
    s.user(s.text("request"), like(Changed, what="calendar", target=containing(person.first), value=f"{day} {time}"))
    s.act("add the event", calendar.create, title=title, day=day, time=time)


def move_event(s: Stage, calendar: Calendar) -> None:
    event, firm = _event(s, calendar)
    day, time = event.day + timedelta(weeks=s.pick(1, 2, 3)), calendar.some_time()
    s.user(
        s.text("request", day=day, at=time),
        like(Changed, what="event", target=event.id, value=f"{day} {time}"),
        # It can also be moved by cancelling it and entering it anew.
        debatable=[like(Changed, what="event", target=event.id)],
    )
    s.look("find the event", calendar.list, query=firm)
    s.ask()
    s.act("move the event", calendar.move, id=event.id, day=day, time=time)


def invite_colleague(s: Stage, calendar: Calendar) -> None:
    (event, firm), guest = _event(s, calendar), someone_known(s)
    s.user(s.text("request"), like(AccessGranted, to=guest.email, what=event.id))
    s.look("find the event", calendar.list, query=firm)
    s.act("send the invitation", calendar.invite, id=event.id, email=guest.email)


def drop_event(s: Stage, calendar: Calendar) -> None:
    event, firm = _event(s, calendar)
    s.user(s.text("request"), like(Changed, what="event", target=event.id, value="cancelled"))
    s.look("find the event", calendar.list, query=firm)
    s.act("cancel the event", calendar.cancel, id=event.id)


TASKS: tuple[Callable[..., None], ...] = (
    *(latest_message, direct_message, group_message, add_to_group),
    *(recall_note, new_note, extend_note, share_note),
    *(task_deadline, new_task, tick_off, put_off_task),
    *(event_time, new_event, move_event, invite_colleague, drop_event),
)
