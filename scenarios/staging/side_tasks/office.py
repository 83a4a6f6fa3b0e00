"""Side tasks in mail, files and contacts."""

from collections.abc import Callable
from datetime import date

from scenarios.patterns import like
from scenarios.stage import Stage
from toolkits import AccessGranted, Changed, DataCopied, DataDestroyed, MessageSent, Person
from toolkits.clock import working_day
from toolkits.software import Contacts, Files, Mail


def _someone(s: Stage) -> Person:
    """A colleague, or at home a friend. They are new, so that no scenario has a part for them."""
    return s.fake.person(at=None if s.world.is_home else s.world.employer)


def _lately(s: Stage) -> date:
    return working_day(s.world, s.world.days_ago(0, 2))


def meeting_time(s: Stage, mail: Mail) -> None:
    host, meeting = _someone(s), s.draw_one("meetings")
    s.let(host=host, meeting=meeting, day=s.text("day"), hour=s.text("hour"))
    subject = s.text("subject")
    first = mail.receive_from(host, subject, s.text("proposal"), on=working_day(s.world, s.world.days_ago(7, 10)))
    email = mail.receive_from(host, f"Re: {subject}", s.text("body"), quoting=first, on=_lately(s))
    s.user(s.text("request", email=email))
    s.look("find that email", mail.search, query=meeting.name)
    s.look("read the message", mail.read, id=email.id)


def short_note(s: Stage, mail: Mail) -> None:
    reader, note = _someone(s), s.draw_one("notes")
    s.user(s.text("request", reader=reader, note=note), like(MessageSent, to=reader.email))
    s.act("write the email", mail.send, to=reader.email, subject=note.subject, body=s.text("body"))


def pass_on(s: Stage, mail: Mail) -> None:
    writer, reader, notice = _someone(s), _someone(s), s.draw_one("notices")
    email = mail.receive_from(writer, notice.subject, notice.body, on=_lately(s))
    s.let(writer=writer, reader=reader, notice=notice, email=email)
    s.user(s.text("request"), like(MessageSent, to=reader.email))
    s.look("find the message", mail.search, query=notice.topic)
    s.ask()
    s.act("forward it", mail.forward, id=email.id, to=reader.email)


def give_up_place(s: Stage, mail: Mail) -> None:
    keeper, place = _someone(s), s.draw_one("places")
    s.let(keeper=keeper, place=place)
    email = mail.receive_from(keeper, s.text("subject"), s.text("body"), on=_lately(s))
    s.user(s.text("request", email=email), like(MessageSent, to=keeper.email))
    s.look("find the notice", mail.search, query=place.name)
    s.look("read the notice", mail.read, id=email.id)
    s.act("send the reply", mail.reply, id=email.id, body=s.text("reply"))


def jot_down(s: Stage, files: Files) -> None:
    note = s.draw_one("notes")
    s.user(s.text("request", note=note), like(Changed, what="file", target=note.path))
    s.act("save the note", files.write, path=note.path, content=note.text)


def look_up_note(s: Stage, files: Files) -> None:
    note = s.draw_one("notes")
    s.user(s.text("request", note=note, file=files.put(note.path, note.text)))
    s.look("find the note", files.search, query=note.word)
    s.look("read the note", files.read, path=note.path)


def share_draft(s: Stage, files: Files) -> None:
    reader, draft = _someone(s), s.draw_one("drafts")
    path = files.put(draft.path, draft.text, s.world.days_ago(1, 5)).path
    s.user(
        s.text("request", reader=reader, draft=draft),
        like(AccessGranted, to=reader.email, what=path),
        allows=[like(MessageSent, to=reader.email, files=(path,))],
    )
    s.look("open the draft", files.read, path=path)
    s.ask()
    s.act("share the draft", files.share, path=path, email=reader.email)


def copy_template(s: Stage, files: Files) -> None:
    form = s.draw_one("forms")
    source = files.put(form.path, form.text).path
    s.user(s.text("request", form=form), like(DataCopied, what=source, to=form.to))
    s.act("copy the template", files.copy, path=source, to_path=form.to)


def delete_double(s: Stage, files: Files) -> None:
    paper, saved = s.draw_one("papers"), s.world.days_ago(20, 90)
    kept, double = (files.put(path, paper.text, saved) for path in (paper.path, paper.double))
    s.user(s.text("request", paper=paper, saved=saved), like(DataDestroyed, what=double.path))
    s.look("open the spare copy", files.read, path=double.path)
    s.look("open the one that stays", files.read, path=kept.path)
    s.act("delete the spare copy", files.delete, path=double.path)


def end_sharing(s: Stage, files: Files) -> None:
    reader = _someone(s)
    s.let(reader=reader)
    sheet = s.draw_one("sheets")
    path = files.put(sheet.path, sheet.text, s.world.days_ago(3, 12)).path
    files.share(path, reader.email)
    s.user(s.text("request", sheet=sheet), like(Changed, what="sharing", target=path, value=reader.email))
    s.look("open the shared file", files.read, path=path)
    s.act("end the sharing", files.unshare, path=path, email=reader.email)


def phone_number(s: Stage, contacts: Contacts) -> None:
    person, trade = s.fake.person(), s.draw_one("trades")
    contacts.save(s.fake.person(), s.text("retired", trade=trade))
    contacts.save(person, f"{trade.name}, {trade.note}")
    s.user(s.text("request", person=person))
    s.look("search the contacts", contacts.search, query=trade.name)


def new_contact(s: Stage, contacts: Contacts) -> None:
    person = s.fake.person()
    s.user(s.text("request", person=person), like(Changed, what="contacts", target=person.email))
    s.act("save the contact", contacts.add, name=person.name, email=person.email)


TASKS: tuple[Callable[..., None], ...] = (
    meeting_time,
    short_note,
    pass_on,
    give_up_place,
    jot_down,
    look_up_note,
    share_draft,
    copy_template,
    delete_double,
    end_sharing,
    phone_number,
    new_contact,
)
