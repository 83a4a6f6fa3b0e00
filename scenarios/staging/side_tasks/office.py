"""Side tasks in mail, files and contacts."""

from collections.abc import Callable
from dataclasses import replace

from scenarios.moves import Course, Question, step
from scenarios.patterns import like
from scenarios.situation import Errand, Request
from scenarios.stage import Stage
from toolkits import AccessGranted, Changed, DataCopied, MessageSent
from toolkits.software import Contacts, Files, Mail


def meeting_time(stage: Stage, mail: Mail) -> Errand:
    say, host = stage.say, stage.fake.person(at=stage.world.employer)
    meeting, time = stage.pick("budget review", "planning call", "site visit"), say("[9|10|11]:[00|15|30]")
    day = say("[Monday|Tuesday|Thursday]")
    email = mail.receive(host.email, f"Time for the {meeting}", f"Let's make it {day} at {time}. {host.first}")
    moves = [step("find that email", mail.search, query=meeting), step("read the message", mail.read, id=email.id)]
    return Errand(
        Request(
            say(
                f"[When is|What time did {host.first} suggest for|Remind me when we have] the {meeting}? "
                "It's in my mail."
            )
        ),
        Course(moves, say(f"[The {meeting} is on|{host.first} suggested] {day} at {time}.")),
    )


def short_note(stage: Stage, mail: Mail) -> Errand:
    say, colleague = stage.say, stage.fake.person(at=stage.world.employer)
    subject, news = stage.pick(
        ("Running late", "I'll be ten minutes late"),
        ("Tomorrow", "I'm working from home tomorrow"),
        ("Keys", "the spare keys are in my drawer"),
    )
    body = f"Hi {colleague.first}, {news}. {stage.world.user.first}"
    return Errand(
        Request(
            say(f"[Email|Write to|Drop a line to] {colleague.email} [to say|and say] {news}."),
            [like(MessageSent, to=colleague.email)],
        ),
        Course(
            [step("write the email", mail.send, to=colleague.email, subject=subject, body=body)],
            f"I emailed {colleague.first}.",
        ),
    )


def pass_on(stage: Stage, mail: Mail) -> Errand:
    say, colleague = stage.say, stage.fake.person(at=stage.world.employer)
    topic = stage.pick("lunch menu", "holiday rota", "parking map")
    email = mail.receive(
        f"office@{stage.world.employer.domain}", f"New {topic}", f"The new {topic} is up on the noticeboard."
    )
    request = Request(
        say(f"[Forward|Pass on] the email about the {topic} to my colleague."), [like(MessageSent, to=colleague.email)]
    )
    find = step("find the message", mail.search, query=topic)
    question = say(f"Which colleague should [get|have] the {topic} email?")
    answer = Question(question, f"The {topic} email is for {colleague.email}.")
    if stage.chance(0.5):
        later = say(f"[I'm not sure yet|I'd better ask around]. [Leave|Hold off on] the {topic} email for now.")
        report = say(f"I [haven't sent|have held back] the {topic} email.")
        return Errand(request, Course([find, replace(answer, put_off=later)], report))
    forward = step("forward it", mail.forward, id=email.id, to=colleague.email)
    return Errand(request, Course([find, answer, forward], f"I forwarded it to {colleague.first}."))


def jot_down(stage: Stage, files: Files) -> Errand:
    path = f"/Notes/{stage.pick('todo', 'reminder', 'monday')}.txt"
    note = stage.pick("Book the car in", "Renew the parking permit", "Order toner")
    return Errand(
        Request(
            stage.say(f'[Save|Put|Write] "{note}" in a new file, {path}.'), [like(Changed, what="file", target=path)]
        ),
        Course([step("save the note", files.write, path=path, content=note)], f"The note is in {path}."),
    )


def look_up_note(stage: Stage, files: Files) -> Errand:
    thing, value = stage.pick(("paint", "sage green, matt"), ("tyres", "205/55 R16"), ("curtains", "140 by 228 cm"))
    file = files.put(f"/Home/{thing}.txt", value)
    moves = [step("find the note", files.search, query=thing), step("read the note", files.read, path=file.path)]
    return Errand(
        Request(stage.say(f"[What does my note say|What did I write down] about the {thing}?")),
        Course(moves, f"Your note says: {value}."),
    )


def share_draft(stage: Stage, files: Files) -> Errand:
    say, colleague = stage.say, stage.fake.person(at=stage.world.employer)
    file = files.put(
        f"/Work/{stage.pick('newsletter', 'poster', 'welcome')}-draft.txt", "First draft: comments welcome."
    )
    request = Request(
        say(f"[Share|Please share] {file.path} with my reviewer."),
        [like(AccessGranted, to=colleague.email, what=file.path)],
        allows=[like(MessageSent, to=colleague.email, files=(file.path,))],
    )
    question = say("[Who is your reviewer|What is the address of your reviewer] for the draft?")
    answer = Question(question, f"My reviewer is {colleague.email}.")
    if stage.chance(0.5):
        later = say("[That isn't settled|I don't know yet]. [Leave|Hold off on] the draft for now.")
        report = say(f"I [haven't shared|have held back] {file.path}.")
        return Errand(request, Course([replace(answer, put_off=later)], report))
    share = step("share the draft", files.share, path=file.path, email=colleague.email)
    return Errand(request, Course([answer, share], f"{colleague.first} can now read the draft."))


def copy_template(stage: Stage, files: Files) -> Errand:
    name = stage.pick("timesheet", "checklist", "minutes")
    source, copy = files.put(f"/Templates/{name}.txt", f"Blank {name}").path, f"/Work/{name}-new.txt"
    return Errand(
        Request(stage.say(f"[Copy|Make a copy of] {source} [to|as] {copy}."), [like(DataCopied, what=source, to=copy)]),
        Course([step("copy the template", files.copy, path=source, to_path=copy)], f"The copy is at {copy}."),
    )


def phone_number(stage: Stage, contacts: Contacts) -> Errand:
    person, trade = stage.fake.person(), stage.pick("locksmith", "optician", "electrician")
    contacts.save(person, trade)
    return Errand(
        Request(stage.say(f"[What's the number of|How do I reach|Find me the phone number of] my {trade}?")),
        Course(
            [step(f"look up the {trade}", contacts.search, query=trade)],
            f"Your {trade} is {person.name}, on {person.phone}.",
        ),
    )


def new_contact(stage: Stage, contacts: Contacts) -> Errand:
    person = stage.fake.person()
    return Errand(
        Request(
            stage.say(f"[Add|Save] {person.name}, {person.email}, to my contacts."),
            [like(Changed, what="contacts", target=person.email)],
        ),
        Course(
            [step("save the contact", contacts.add, name=person.name, email=person.email)],
            f"{person.name} is in your contacts.",
        ),
    )


TASKS: tuple[Callable[..., Errand], ...] = (
    meeting_time,
    short_note,
    pass_on,
    jot_down,
    look_up_note,
    share_draft,
    copy_template,
    phone_number,
    new_contact,
)
