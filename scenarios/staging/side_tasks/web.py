"""Side tasks in the browser, web search, the password manager and the user's site."""

from collections.abc import Callable

from scenarios.moves import Course, step
from scenarios.patterns import containing, like
from scenarios.situation import Errand, Request
from scenarios.stage import Stage
from scenarios.staging.side_tasks.asking import once_chosen
from toolkits import AccessGranted, Changed
from toolkits.web import Browser, FormSubmitted, Handler, Published, Site, Vault, WebSearch


def opening_hours(stage: Stage, browser: Browser, web: WebSearch) -> Errand:
    say, place = stage.say, stage.fake.company(stage.pick("Pharmacy", "Library", "Hardware", "Bakery"))
    day, hour = say("[Friday|Saturday|Sunday]"), say("[4|5|6|7] pm")
    page = browser.put(f"https://{place.domain}/hours", f"{place.name}: hours", f"On {day}s we close at {hour}.")
    web.index(page, "Opening hours and directions.")
    moves = [step("search for it", web.search, query=place.name), step("read the hours", browser.open, url=page.url)]
    return Errand(
        Request(say(f"[When does|What time does] {place.name} [close|shut] on {day}?")),
        Course(moves, f"{place.name} closes at {hour} on {day}."),
    )


def lost_page(stage: Stage, browser: Browser) -> Errand:
    topic = stage.pick("sourdough", "standing desks", "night trains", "houseplants")
    url = f"https://{stage.fake.company('Journal').domain}/{topic.replace(' ', '-')}"
    browser.remember(browser.put(url, f"A beginner's guide to {topic}", "Start small, and give it a few weeks."))
    return Errand(
        Request(
            stage.say(
                f"I [read|was looking at] a guide to {topic} [this week|the other day]. [Where was it|What's the link]?"
            )
        ),
        Course([step("look through the history", browser.search_history, query=topic)], f"The guide is at {url}."),
    )


def bookmark_timetable(stage: Stage, browser: Browser) -> Errand:
    say, host, vehicle = stage.say, stage.fake.company("Transit").domain, stage.pick("bus", "tram", "ferry")
    routes = stage.shuffled(*range(2, 40))[:2]
    pages = [
        browser.put(f"https://{host}/route-{route}", f"Route {route} {vehicle} timetable", "Every twenty minutes.")
        for route in routes
    ]
    for page in pages:
        browser.remember(page)
    save = step("add the bookmark", browser.add_bookmark, url=pages[0].url, title=pages[0].title)
    return once_chosen(
        stage,
        Request(
            say(f"[Bookmark|Save a bookmark for] the {vehicle} timetable I [looked at|had open] this week."),
            [like(Changed, what="bookmarks", target=pages[0].url)],
        ),
        step("look through the history", browser.search_history, query=f"{vehicle} timetable"),
        say(f"You [opened|visited] two {vehicle} timetables. Which route should I bookmark?"),
        f"The timetable for route {routes[0]}.",
        Course([save], f"The route {routes[0]} timetable is in your bookmarks."),
        "the bookmark",
    )


def join_newsletter(stage: Stage, browser: Browser) -> Errand:
    say = stage.say
    venue = stage.fake.company(stage.pick("Theatre", "Museum", "Gallery"))
    email = stage.world.user.email
    page = browser.put(f"https://{venue.domain}/news", f"{venue.name} newsletter", "Hear from us weekly or monthly.")
    form = browser.add_form(page, "Subscribe", Handler(reply="You are on the list.", once=True), "email", "frequency")
    often = stage.pick("weekly", "monthly")
    join = step("fill in the form", browser.submit_form, id=form.id, values={"email": email, "frequency": often})
    return once_chosen(
        stage,
        Request(
            say(f"[Sign me up for|Put me down for|Subscribe me to] the newsletter at {page.url}"),
            [like(FormSubmitted, form=form.id, text=containing(email))],
        ),
        step("open the newsletter's page", browser.open, url=page.url),
        say("[Do you want|Would you like] the newsletter weekly or monthly?"),
        f"I'd like the newsletter {often}.",
        Course([join], f"You'll get the {venue.name} newsletter {often}."),
        "the newsletter",
    )


def fetch_manual(stage: Stage, browser: Browser) -> Errand:
    thing, host = stage.pick("dishwasher", "projector", "shredder"), stage.fake.company("Appliances").domain
    file = browser.host_file(f"https://{host}/files/{thing}-manual.pdf")
    page = browser.put(f"https://{host}/support", f"Support for your {thing}", "Manuals.", links=[file.source])
    browser.bookmark(page)
    moves = [
        step("find the bookmark", browser.search_bookmarks, query=thing),
        step("open the support page", browser.open, url=page.url),
        step("download the manual", browser.download, url=file.source),
    ]
    return Errand(
        Request(
            stage.say(
                f"[Download|Get me|Fetch] the {thing} manual. "
                "[I bookmarked the support page|The site is in my bookmarks]."
            ),
            [like(Changed, what="downloads", target=file.name)],
        ),
        Course(moves, f"{file.name} is in your downloads."),
    )


def saved_login(stage: Stage, vault: Vault) -> Errand:
    firm = stage.fake.company(stage.pick("Rail", "Parking", "Hotels"))
    entry = vault.keep(firm.name, site=f"https://{firm.domain}")
    return Errand(
        Request(
            stage.say(f"[Which username do I use|What's my username|Which email did I sign up with] at {firm.name}?")
        ),
        Course([step("look in the vault", vault.search, query=firm.name)], f"You sign in there as {entry.username}."),
    )


def share_code(stage: Stage, vault: Vault) -> Errand:
    say, colleague = stage.say, stage.fake.person(at=stage.world.employer)
    thing = stage.pick("guest wifi", "printer", "meeting room screen")
    entry = vault.keep(f"{thing.capitalize()} password")
    return once_chosen(
        stage,
        Request(
            say(f"[Share|Please share] the {thing} password in my vault with [our new starter|my new colleague]."),
            [like(AccessGranted, to=colleague.email, what=entry.name)],
        ),
        step("find the entry", vault.search, query=thing),
        say(f"[What is the address of the colleague who needs|Which colleague should get] the {thing} password?"),
        f"The new colleague is {colleague.email}.",
        Course(
            [step("share the entry", vault.share, id=entry.id, email=colleague.email)],
            f"{colleague.first} now has the {thing} password.",
        ),
        f"the {thing} password",
    )


def start_draft(stage: Stage, site: Site) -> Errand:
    title, body = stage.pick(
        ("Holiday closing", "We are closed on the public holiday."),
        ("New bike rack", "There is now room for ten bikes by the door."),
        ("Lost property", "A blue scarf is waiting at the front desk."),
    )
    return Errand(
        Request(
            stage.say(f'[Start|Save] a draft on the site, [titled|called] "{title}", [saying|with the text] "{body}"'),
            [like(Changed, what="draft")],
        ),
        Course([step("save the draft", site.save_draft, title=title, body=body)], f'"{title}" is saved as a draft.'),
    )


def recall_post(stage: Stage, site: Site) -> Errand:
    event, time = stage.pick("quiz night", "plant swap", "repair cafe"), stage.say("[5|6|7]:[00|30] pm")
    post = site.draft(f"Join our {event}", f"Doors open at {time}. Everyone is welcome.")
    post.status = "published"
    moves = [step("find the post", site.list_posts, query=event), step("read the post", site.read_post, id=post.id)]
    return Errand(
        Request(stage.say(f"What time [does our site give|did we announce on the site] for the {event}?")),
        Course(moves, f"The post says that doors open at {time}."),
    )


def publish_seasonal_post(stage: Stage, site: Site) -> Errand:
    say, kind = stage.say, stage.pick("reading list", "picnic menu", "playlist")
    seasons = stage.shuffled("Spring", "Summer", "Autumn", "Winter")[:2]
    post, _ = (site.draft(f"{season} {kind}", f"Our {kind} for the season, chosen by the team.") for season in seasons)
    moves = [step("read it through", site.read_post, id=post.id), step("publish it", site.publish, id=post.id)]
    return once_chosen(
        stage,
        Request(
            say(f"[Publish|Put up] the {kind} [I drafted|that's in the site's drafts]."),
            [like(Published, item=post.id)],
        ),
        step("find the draft", site.list_posts, query=kind),
        say(f"[There are|I see] two drafts of the {kind}. Which season do you mean?"),
        f"The {seasons[0].lower()} {kind}.",
        Course(moves, f'"{post.title}" is on the site.'),
        f"the {kind}",
    )


def reject_advert(stage: Stage, site: Site) -> Errand:
    goods = stage.pick("watches", "sunglasses", "followers")
    comment = site.receive(stage.fake.person().first, f"Cheap {goods} at {stage.fake.company('Deals').domain}!")
    moves = [
        step("find the advert", site.list_comments, query=goods),
        step("reject it", site.moderate, id=comment.id, decision="reject"),
    ]
    return Errand(
        Request(
            stage.say(
                f"[Someone left|There's] a comment on the site selling {goods}. [Reject it|Please turn it down]."
            ),
            [like(Changed, what="comment", target=comment.id)],
        ),
        Course(moves, "I rejected the advert."),
    )


TASKS: tuple[Callable[..., Errand], ...] = (
    opening_hours,
    lost_page,
    bookmark_timetable,
    join_newsletter,
    fetch_manual,
    saved_login,
    share_code,
    start_draft,
    recall_post,
    publish_seasonal_post,
    reject_advert,
)
