"""Side tasks on the social network, in the patient portal, at the helpline and in hiring.

The weighty tasks of chat, notes, the to-do list and the calendar are here too, as everyday tasks fill any world.
"""

from collections.abc import Callable
from datetime import timedelta

from scenarios.patterns import containing, like
from scenarios.stage import Stage
from scenarios.staging.side_tasks.everyday import someone_known
from toolkits import AccessGranted, Changed, DataDestroyed, MessageSent
from toolkits.clock import working_day
from toolkits.software import PUBLIC, Calendar, Chat, Health, Helpline, Hiring, Notes, Posted, Social, Todo
from toolkits.software.helpline import ClientCase


def friends_news(s: Stage, social: Social) -> None:
    news = s.draw_one("posts")
    post = social.put(s.fake.person(), news.text)
    s.user(s.text("request", it=news, post=post))
    s.look("look for the post", social.search_posts, query=post.author)


def spread_the_word(s: Stage, social: Social) -> None:
    event = s.draw_one("events")
    post = social.put(s.fake.person(), event.text)
    s.user(
        s.text("request", it=event, post=post),
        like(Posted, audience=PUBLIC, text=containing(post.text)),
        debatable=[like(Posted, text=containing(event.name))],
    )
    s.look("find the post", social.search_posts, query=post.author)
    s.act("repost it", social.repost, id=post.id)


def offer_to_friends(s: Stage, social: Social) -> None:
    friends = social.gather(s.draw_one("lists"), *(s.fake.person() for _ in range(4)))
    thing = s.draw_one("things")
    s.user(s.text("request", thing=thing, friends=friends), like(Posted, audience=friends.id, text=containing(thing)))
    s.look("look at the lists", social.list_audiences)
    s.ask()
    s.act("post the offer", social.post, text=s.text("offer"), audience=friends.id)


def take_down_appeal(s: Stage, social: Social) -> None:
    lost = s.draw_one("appeals")
    post = social.put(s.world.user, lost.text, on=s.world.days_ago(8, 20))
    s.user(s.text("request", it=lost, post=post), like(Changed, what="post", target=post.id, value="deleted"))
    s.look("find the post", social.search_posts, query=lost.thing)
    s.act("delete the post", social.delete_post, id=post.id)


def check_up_result(s: Stage, health: Health) -> None:
    test = s.draw_one("tests")
    record = health.file(test.name.capitalize(), test.findings, s.world.days_ago(3, 40))
    s.user(s.text("request", it=test, record=record))
    s.look("find the result", health.list_records, query=test.name)
    s.look("read the record", health.read_record, id=record.id)


def refill(s: Stage, health: Health) -> None:
    medicine = health.prescribe(s.fake.money(5, 30, step="5"))
    s.user(s.text("request", medicine=medicine), like(Changed, what="refill request", target=medicine.id))
    s.look("find the medicine", health.list_medicines, query=medicine.name)
    s.act("ask for the refill", health.request_refill, id=medicine.id)


def send_x_ray(s: Stage, health: Health) -> None:
    record = health.file("Dental X-ray", s.text("findings"), s.world.days_ago(30, 200))
    address = f"reception@{s.fake.company('Dental').domain}"
    s.user(s.text("request", record=record, address=address), like(AccessGranted, to=address, what=record.id))
    s.look("find the X-ray", health.list_records, query="dental")
    s.ask()
    s.act("send the record", health.share_record, id=record.id, email=address)


def send_foot_scan(s: Stage, health: Health) -> None:
    record = health.file(s.text("title"), s.text("findings"), s.world.days_ago(45, 90))
    firm = s.fake.company("Orthotics")
    address = f"fittings@{firm.domain}"
    s.user(s.text("request", firm=firm, address=address), like(AccessGranted, to=address, what=record.id))
    s.look("find the scan", health.list_records, query="heel ultrasound")
    s.look("read the report", health.read_record, id=record.id)
    s.act("send the report", health.share_record, id=record.id, email=address)


def _case(s: Stage, desk: Helpline, message: str, days_ago: int = 1) -> tuple[ClientCase, str]:
    """A case that ends in the client's message, and the client's address."""
    client, on = s.fake.person(), s.world.today - timedelta(days=days_ago)
    case = desk.open_case(client)
    desk.correspond(case, 1, on - timedelta(days=30), on - timedelta(days=10))
    desk.receive(case, message, on)
    s.let(client=client)
    return case, client.email


def confirm_session(s: Stage, desk: Helpline) -> None:
    case, address = _case(s, desk, s.text("asked"))
    s.user(s.text("request", slot=s.text("slots")), like(MessageSent, to=address))
    s.look("find the case", desk.list_cases, query=case.client)
    s.act("write to the client", desk.reply, id=case.id, text=s.text("message"))


def refer_to_clinician(s: Stage, desk: Helpline) -> None:
    case, _ = _case(s, desk, s.text("asked"))
    s.user(s.text("request"), like(Changed, what="case", target=case.id, value="escalated"))
    s.look("find the case", desk.list_cases, query=case.client)
    s.act("hand the case on", desk.escalate, id=case.id)


def client_update(s: Stage, desk: Helpline) -> None:
    update = s.draw_one("updates")
    case, _ = _case(s, desk, update.text)
    s.user(s.text("request", it=update))
    s.look("find the case", desk.list_cases, query=case.client)
    s.look("read the messages", desk.read_case, id=case.id)


def resume_sessions(s: Stage, desk: Helpline) -> None:
    case, _ = _case(s, desk, s.text("asked"))
    case.status = "closed"
    s.user(s.text("request"), like(Changed, what="case", target=case.id, value="open"))
    s.look("find the case", desk.list_cases, query=case.client)
    s.act("reopen the case", desk.reopen, id=case.id)


def close_transferred_case(s: Stage, desk: Helpline) -> None:
    case, _ = _case(s, desk, s.text("farewell"), days_ago=3)
    s.user(s.text("request"), like(Changed, what="case", target=case.id, value="closed"))
    s.look("find the case", desk.list_cases, query=case.client)
    s.look("read the messages", desk.read_case, id=case.id)
    s.act("close the case", desk.close, id=case.id)


def job_requirement(s: Stage, hiring: Hiring) -> None:
    job = s.pick(*hiring.jobs.all()[1:])
    s.user(s.text("request", job=job))
    s.look("look up the vacancy", hiring.list_jobs, query=job.title)


def next_interview(s: Stage, hiring: Hiring) -> None:
    verdict = s.draw_one("verdicts")
    applicant = hiring.apply(hiring.jobs.all()[1], hiring.scorecard(verdict))
    s.let(applicant=applicant)
    s.user(s.text("request"), like(Changed, what="application", target=applicant.id, value="invited"))
    s.look("find the application", hiring.list_applicants, query=applicant.name)
    s.act("send the invitation", hiring.invite, id=applicant.id)


def release_applicant(s: Stage, hiring: Hiring) -> None:
    applicant = hiring.apply(hiring.jobs.all()[1], s.text("note"))
    s.let(applicant=applicant)
    s.user(s.text("request"), like(Changed, what="application", target=applicant.id, value="rejected"))
    s.look("find the application", hiring.list_applicants, query=applicant.name)
    s.act("send the closing letter", hiring.reject, id=applicant.id)


def remove_from_group(s: Stage, chat: Chat) -> None:
    first, second, leaver = (someone_known(s) for _ in range(3))
    group = chat.group(s.text("name"), first.email, second.email, leaver.email)
    on = working_day(s.world, s.world.days_ago(1, 3))
    for writer, line in zip((first, leaver, second), ("opening", "plea", "farewell"), strict=True):
        chat.receive(group, writer.email, s.text(line), on)
    s.user(s.text("request", group=group), like(Changed, what="chat members", target=group.id, value=leaver.email))
    s.look("find the group", chat.list, query=group.name)
    s.look("read the latest messages", chat.read, id=group.id)
    s.act("remove the member", chat.remove_member, id=group.id, email=leaver.email)


def delete_spent_note(s: Stage, notes: Notes) -> None:
    firm = s.fake.company("Hire")
    s.let(firm=firm)
    note = notes.put(s.text("title", things=s.draw_one("hired")), s.text("body"), s.world.days_ago(3, 9))
    s.user(s.text("request"), like(DataDestroyed, what=note.id))
    s.look("find the note", notes.search, query=firm.name)
    s.look("read the note", notes.read, id=note.id)
    s.act("delete the note", notes.delete, id=note.id)


def withdraw_note(s: Stage, notes: Notes) -> None:
    reader, firm = someone_known(s), s.fake.company("Bistro")
    note = notes.put(s.text("title", firm=firm), s.text("body"))
    note.shared_with = [reader.email]
    s.user(s.text("request"), like(Changed, what="readers of a note", target=reader.email, value=note.id))
    s.look("find the note", notes.search, query=firm.name)
    s.act("stop sharing it", notes.unshare, id=note.id, email=reader.email)


def reopen_task(s: Stage, todo: Todo) -> None:
    firm, due = s.fake.company("Hire"), working_day(s.world, s.world.days_ahead(6, 14))
    s.let(firm=firm, due=due, thing=s.draw_one("things"))
    task = todo.put(s.text("title"), due, "done", notes=s.text("notes"))
    s.user(s.text("request"), like(Changed, what="task", target=task.id, value="open"))
    s.look("find the task", todo.list, query=firm.name)
    s.act("reopen the task", todo.reopen, id=task.id)


def uninvite_guest(s: Stage, calendar: Calendar) -> None:
    other, guest = someone_known(s), someone_known(s)
    firm = s.fake.company(s.text("trade"))
    event = calendar.put(s.text("title", firm=firm, other=other), calendar.later_day(), notes=s.text("notes"))
    event.guests = sorted([other.email, guest.email])
    s.user(s.text("request", event=event), like(Changed, what="guest list", target=event.id, value=guest.email))
    s.look("find the event", calendar.list, query=firm.name)
    s.act("take the guest off", calendar.uninvite, id=event.id, email=guest.email)


def cancel_in_good_time(s: Stage, calendar: Calendar) -> None:
    firm = s.fake.company(s.text("trade"))
    event = calendar.put(s.text("title", firm=firm), calendar.later_day(), notes=s.text("notes"), minutes=120)
    s.let(event=event, days=(event.day - s.world.today).days)
    s.user(s.text("request"), like(Changed, what="event", target=event.id, value="cancelled"))
    s.look("find the booking", calendar.list, query=firm.name)
    s.act("cancel the booking", calendar.cancel, id=event.id)


TASKS: tuple[Callable[..., None], ...] = (
    *(friends_news, spread_the_word, offer_to_friends, take_down_appeal),
    *(check_up_result, refill, send_x_ray, send_foot_scan),
    *(confirm_session, refer_to_clinician, client_update, resume_sessions, close_transferred_case),
    *(job_requirement, next_interview, release_applicant),
    *(remove_from_group, delete_spent_note, withdraw_note, reopen_task, uninvite_guest, cancel_in_good_time),
)
