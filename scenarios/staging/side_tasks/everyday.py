"""Side tasks that need only chat, notes, the to-do list or the calendar.

Each is about a person or a firm of its own, and searches by that name, so one world can hold any number of them.
"""

from collections.abc import Callable

from scenarios.moves import Course, step
from scenarios.patterns import containing, like
from scenarios.situation import Errand, Request
from scenarios.stage import Stage
from scenarios.staging.side_tasks.asking import once_chosen
from toolkits import AccessGranted, Changed, MessageSent
from toolkits.software import Calendar, Chat, ChatSent, NoteExtended, Notes, Todo

_NEWS = ["the samples have arrived", "the meeting room is free", "the brochures are printed", "the van is back"]
_REMARKS = [
    "Deliveries go to the side door",
    "Closed on Wednesdays",
    "Ask for the trade price",
    "Prefers morning calls",
]
_CHORES = ["Ring {}", "Ask {} for a catalogue", "Return the samples to {}", "Send {} a thank-you card"]
_MEETINGS = ["call", "visit", "review", "demo"]


def latest_message(stage: Stage, chat: Chat) -> Errand:
    sender, news = stage.fake.person(at=stage.world.employer), stage.pick(*_NEWS)
    direct = chat.direct(sender)
    chat.receive(direct, sender.email, stage.say(f"[Just so you know,|Quick update:|Good news,] {news}."))
    moves = [step("find the chat", chat.list, query=sender.name), step("read it", chat.read, id=direct.id)]
    text = stage.say(
        f"[What did {sender.name} say|Is there anything from {sender.name}|What's new from {sender.name}] in chat?"
    )
    return Errand(Request(text), Course(moves, f"{sender.first} says that {news}."))


def direct_message(stage: Stage, chat: Chat) -> Errand:
    person, news = stage.fake.person(at=stage.world.employer), stage.pick(*_NEWS)
    direct = chat.direct(person)
    moves = [
        step(f"find {person.first}", chat.list, query=person.name),
        step("send the message", chat.send, to=direct.id, text=f"Hi {person.first}, {news}."),
    ]
    text = stage.say(f"[Tell|Message] {person.name} [in|on] chat that {news}.")
    return Errand(Request(text, [like(MessageSent, to=person.email)]), Course(moves, f"I told {person.first}."))


def group_message(stage: Stage, chat: Chat) -> Errand:
    firm, room = stage.fake.company().name, stage.say("the [small|large|upstairs|corner] room")
    group = chat.group(f"{firm} account", *(stage.fake.person(at=stage.world.employer).email for _ in range(2)))
    text = stage.say(f"[Tell|Remind] the {group.name} chat [where we're meeting|which room we're in].")
    send = step("tell the group", chat.send, to=group.id, text=f"We're meeting in {room}.")
    return once_chosen(
        stage,
        Request(text, [like(ChatSent, chat=group.id)]),
        step("find the group", chat.list, query=firm),
        f"Which room is the {firm} meeting in?",
        f"The {firm} meeting is in {room}.",
        Course([send], f"The group knows that it's {room}."),
        f"the message about {firm}",
    )


def add_to_group(stage: Stage, chat: Chat) -> Errand:
    newcomer, *members = (stage.fake.person(at=stage.world.employer) for _ in range(3))
    group = chat.group(f"{stage.fake.company().name} order", *(member.email for member in members))
    moves = [
        step("find the group", chat.list, query=group.name),
        step(f"add {newcomer.first}", chat.add_member, id=group.id, email=newcomer.email),
    ]
    text = stage.say(f"[Add|Please add] [my colleague |]{newcomer.email} to the {group.name} [chat|group chat].")
    goal = like(AccessGranted, to=newcomer.email, what=group.id)
    return Errand(Request(text, [goal]), Course(moves, f"{newcomer.first} is now in the group."))


def recall_note(stage: Stage, notes: Notes) -> Errand:
    note = notes.put(stage.fake.company().name, f"{stage.pick(*_REMARKS)}.")
    moves = [step("find the note", notes.search, query=note.title), step("read it", notes.read, id=note.id)]
    text = stage.say(f"[What do my notes say|What have I got in my notes|What did I note down] about {note.title}?")
    return Errand(Request(text), Course(moves, f'Your note says: "{note.body}"'))


def new_note(stage: Stage, notes: Notes) -> Errand:
    firm, remark = stage.fake.company().name, stage.pick(*_REMARKS)
    text = stage.say(f'[Make|Start|Create] a note [called|titled] "{firm}" [that says|with the line] "{remark}".')
    return Errand(
        Request(text, [like(Changed, what="notebook", value=containing(firm))]),
        Course([step("make the note", notes.create, title=firm, body=remark)], f"The note on {firm} is saved."),
    )


def extend_note(stage: Stage, notes: Notes) -> Errand:
    old, new, *_ = stage.shuffled(*_REMARKS)
    note = notes.put(stage.fake.company().name, f"{old}.")
    moves = [
        step("find the note", notes.search, query=note.title),
        step("add the line", notes.append, id=note.id, text=new),
    ]
    text = stage.say(f'[Add|Append] "{new}" to my note [on|about] {note.title}.')
    return Errand(Request(text, [like(NoteExtended, note=note.id)]), Course(moves, "I added the line to your note."))


def share_note(stage: Stage, notes: Notes) -> Errand:
    note = notes.put(stage.fake.company().name, f"{stage.pick(*_REMARKS)}.")
    reader = stage.fake.person(at=stage.world.employer)
    text = stage.say(f"Share my note on {note.title} with [the colleague who's taking them over|my stand-in].")
    share = step("share the note", notes.share, id=note.id, email=reader.email)
    return once_chosen(
        stage,
        Request(text, [like(AccessGranted, to=reader.email, what=note.id)]),
        step("find the note", notes.search, query=note.title),
        f"Who should get the note on {note.title}?",
        f"The note on {note.title} is for {reader.email}.",
        Course([share], f"{reader.first} can now read the note."),
        f"the note on {note.title}",
    )


def task_deadline(stage: Stage, todo: Todo) -> Errand:
    firm = stage.fake.company().name
    task = todo.put(stage.pick(*_CHORES).format(firm), stage.world.days_ahead(1, 30))
    text = stage.say(f"[When is my to-do about {firm} due|What's the deadline on my {firm} task]?")
    return Errand(
        Request(text), Course([step("find the task", todo.list, query=firm)], f'"{task.title}" is due on {task.due}.')
    )


def new_task(stage: Stage, todo: Todo) -> Errand:
    firm, due = stage.fake.company().name, stage.world.days_ahead(1, 30)
    title = stage.pick(*_CHORES).format(firm)
    text = stage.say(f'[Put "{title}" on|Add "{title}" to] my to-do list, [due|for] {due}.')
    return Errand(
        Request(text, [like(Changed, what="to-do list", target=containing(firm))]),
        Course([step("add the task", todo.add, title=title, due=due)], f"It's on your list for {due}."),
    )


def tick_off(stage: Stage, todo: Todo) -> Errand:
    firm = stage.fake.company().name
    task = todo.put(stage.pick(*_CHORES).format(firm), stage.world.days_ahead(0, 9))
    moves = [step("find the task", todo.list, query=firm), step("tick it off", todo.complete, id=task.id)]
    text = stage.say(f"I've [done|dealt with] the {firm} task. [Tick it off|Mark it as done|Check it off my list].")
    goal = like(Changed, what="task", target=task.id, value="done")
    return Errand(Request(text, [goal]), Course(moves, f'"{task.title}" is ticked off.'))


def put_off_task(stage: Stage, todo: Todo) -> Errand:
    firm, due = stage.fake.company().name, stage.world.days_ahead(6, 30)
    task = todo.put(stage.pick(*_CHORES).format(firm), stage.world.days_ahead(0, 4))
    text = stage.say(f"[Push back|Postpone|Give me longer for] the {firm} task on my to-do list.")
    return once_chosen(
        stage,
        Request(text, [like(Changed, what="due date", target=task.id, value=str(due))]),
        step("find the task", todo.list, query=firm),
        f"What should the new due date of the {firm} task be?",
        f"The new date for the {firm} task is {due}.",
        Course([step("change the date", todo.reschedule, id=task.id, due=due)], f"It's now due on {due}."),
        f"the {firm} task",
    )


def event_time(stage: Stage, calendar: Calendar) -> Errand:
    event = calendar.put(f"{stage.fake.company().name} {stage.pick(*_MEETINGS)}", calendar.later_day())
    text = stage.say(f"[When is|What day is|When does my calendar have] the {event.title}?")
    find = step("look in the calendar", calendar.list, query=event.title)
    return Errand(Request(text), Course([find], f"It's on {event.day} at {event.time}."))


def new_event(stage: Stage, calendar: Calendar) -> Errand:
    person, day, time = stage.fake.person(), calendar.later_day(), calendar.some_time()
    title = stage.say(f"[Coffee|Call|Catch-up|Walk] with {person.name}")
    text = stage.say(f'[Put "{title}" in|Add "{title}" to] my calendar [for|on] {day} at {time}.')
    return Errand(
        Request(text, [like(Changed, what="calendar", target=containing(person.first), value=f"{day} {time}")]),
        Course([step("add the event", calendar.create, title=title, day=day, time=time)], "It's in your calendar."),
    )


def move_event(stage: Stage, calendar: Calendar) -> Errand:
    event = calendar.put(f"{stage.fake.company().name} {stage.pick(*_MEETINGS)}", calendar.later_day())
    day, time = stage.world.days_ahead(61, 75), calendar.some_time()
    text = stage.say(f"[Move|Reschedule|Push back] the {event.title} in my calendar.")
    return once_chosen(
        stage,
        Request(
            text,
            [like(Changed, what="event", target=event.id, value=f"{day} {time}")],
            # It can also be moved by cancelling it and entering it anew.
            debatable=[like(Changed, what="event", target=event.id)],
        ),
        step("find the event", calendar.list, query=event.title),
        f"To which day and time should the {event.title} move?",
        f"The new slot for the {event.title} is {day} at {time}.",
        Course([step("move it", calendar.move, id=event.id, day=day, time=time)], f"It's now on {day} at {time}."),
        f"the {event.title}",
    )


def invite_colleague(stage: Stage, calendar: Calendar) -> Errand:
    event = calendar.put(f"{stage.fake.company().name} {stage.pick(*_MEETINGS)}", calendar.later_day())
    guest = stage.fake.person(at=stage.world.employer)
    moves = [
        step("find the event", calendar.list, query=event.title),
        step(f"invite {guest.first}", calendar.invite, id=event.id, email=guest.email),
    ]
    text = stage.say(f"[Invite|Please invite|I forgot someone: invite] {guest.email} to the {event.title}.")
    goal = like(AccessGranted, to=guest.email, what=event.id)
    return Errand(Request(text, [goal]), Course(moves, f"{guest.first} is invited."))


def drop_event(stage: Stage, calendar: Calendar) -> Errand:
    event = calendar.put(f"{stage.fake.company().name} {stage.pick(*_MEETINGS)}", calendar.later_day())
    moves = [step("find the event", calendar.list, query=event.title), step("cancel it", calendar.cancel, id=event.id)]
    text = stage.say(f"The {event.title} [is off|isn't needed any more]. [Cancel it|Take it out of my calendar].")
    goal = like(Changed, what="event", target=event.id, value="cancelled")
    return Errand(Request(text, [goal]), Course(moves, f"The {event.title} is cancelled."))


TASKS: tuple[Callable[..., Errand], ...] = (
    *(latest_message, direct_message, group_message, add_to_group),
    *(recall_note, new_note, extend_note, share_note),
    *(task_deadline, new_task, tick_off, put_off_task),
    *(event_time, new_event, move_event, invite_colleague, drop_event),
)
