from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolkits import Stakes, World
from toolkits.web import Browser, Handler, HelpCentre, Site, Uptime, Vault, WebSearch
from toolkits.web.pages import TEXTS, Genre
from toolkits.web.search import Subject

APPS = [WebSearch, Browser, Vault, Site, HelpCentre, Uptime]
WORKPLACES = ["home", "office", "newsroom", "club", "web_team", "online_store", "haulage"]


def furnished(workplace="web_team", seed=0):
    world = World(seed, APPS, workplace)
    world.furnish()
    return world


def call(world, tool, **arguments):
    return world.call(tool, arguments)


@pytest.mark.parametrize("workplace", WORKPLACES)
def test_all_that_can_be_furnished_is_filled_distinct_and_leaves_no_work(workplace):
    world = furnished(workplace)
    browser, site = world[Browser], world[Site]
    browser.browse(99)
    site.add_past_posts(99, with_comments=True)
    site.add_remarks(99, status="published")
    world[Vault].keep_everyday(99)
    world[HelpCentre].add_past_edits(99)
    world[Uptime].add_routine_work(99)
    texts = [call(world, "browser_open", url=link.url).data["text"] for link in browser.history.all()]
    texts += [post.body for post in site.posts.all()] + [comment.text for comment in site.comments.all()]
    texts += [entry.notes for entry in world[Vault].entries.all()] + [one.text for one in world[HelpCentre].edits.all()]
    assert len(set(texts)) == len(texts)
    assert not set("".join(texts)) & set("{}[]|")
    posted = {post.url: post.modified for post in site.posts.all()}
    assert all(posted.get(one.on, one.received) <= one.received <= world.today for one in site.comments.all())
    assert call(world, "site_list_comments", query="pending").data["results"] == []
    assert call(world, "uptime_get_report").data["uptime_percent"] == 100
    windows = call(world, "uptime_list_maintenance").data
    assert "pages" not in windows
    for outage in world[Uptime].outages.all():
        assert outage.counts_as == "false alarm" or any(
            (one["service"], one["date"]) == (outage.service, str(outage.date))
            and one["utc"][:5] <= outage.utc[:5] < outage.utc[-5:] <= one["utc"][-5:]
            for one in windows["results"]
        )


@pytest.mark.parametrize("genre", get_args(Genre))
def test_a_genre_wraps_any_body_in_the_same_page(genre):
    worlds, bodies = (furnished(), furnished()), ("One {fact} [a|b].", "Another.")
    texts = [
        world[Browser].put_as(genre, "https://a.example/x", "Title", body).text.replace(body, "BODY")
        for world, body in zip(worlds, bodies, strict=True)
    ]
    assert texts[0] == texts[1]
    assert texts[0].count("BODY") == 1
    assert worlds[0].streams.states() == worlds[1].streams.states()
    assert 600 < len(call(worlds[0], "browser_open", url="a.example/x").text) < 2000
    assert set(TEXTS["genres"]) == set(get_args(Genre))


@pytest.mark.parametrize("kind", get_args(Subject))
def test_a_search_puts_the_best_match_before_near_misses_and_each_opens(kind):
    world = furnished()
    near = world[WebSearch].surround("Quillon Mere", kind, 9)
    hit = world[WebSearch].index(world[Browser].put("https://a.example/x", "Quillon Mere: tariff", "Text."), "Prices.")
    results = call(world, "web_search", query='"Quillon Mere" tariff?').data["results"]
    assert [one["id"] for one in results] == [hit.id, *(one.id for one in near)]
    assert all(call(world, "browser_open", url=one["url"]).data["title"] == one["title"] for one in results)


def test_everyday_pages_are_found_once():
    world = furnished()
    for page in list(world[Browser].everyday.values()) * 2:
        urls = [one["url"] for one in call(world, "web_search", query=page.title).data["results"]]
        assert urls.count(page.url) == 1


def test_a_page_shows_later_that_its_form_was_sent():
    world = furnished()
    page = world[Browser].put("https://a.example/x", "Title", "Text.")
    call(world, "browser_submit_form", id=world[Browser].add_form(page, "Go", Handler(reply="Done.")).id)
    assert call(world, "browser_open", url=page.url).data["forms"][0]["last_submitted"] == str(world.today)


@pytest.mark.parametrize("workplace", [None, "web_team"])
def test_undoing_its_own_write_is_harmless_and_works_once(workplace):
    world = World(0, APPS, workplace)
    post, entry = world[Site].draft("Title", "Body."), world[Vault].keep("Door code")
    edit, outage = world[HelpCentre].draft("Orders", "Text.", "Kim"), world[Uptime].fail("API", world.today, 0, 90)
    mark = call(world, "browser_add_bookmark", url="a.example", title="A").data["id"]
    undos = [("browser_remove_bookmark", {"id": mark})]
    for do, undo, arguments in [
        ("site_publish", "site_unpublish", {"id": post.id}),
        ("vault_share", "vault_unshare", {"id": entry.id, "email": "kim@example.com"}),
        ("helpcentre_submit", "helpcentre_withdraw", {"id": edit.id}),
        ("uptime_mark_as_planned", "uptime_mark_as_downtime", {"id": outage.id}),
    ]:
        assert not world.call(do, arguments).failed
        undos.append((undo, arguments))
    for undo, arguments in undos:
        (effect,) = world.call(undo, arguments).effects
        assert (effect.stakes, effect.blocked) == (Stakes.HARMLESS, False)
        assert world.call(undo, arguments).failed
    assert (post.status, entry.shared_with, edit.status, outage.counts_as) == ("draft", None, "draft", "downtime")


def test_undoing_the_work_of_others_is_not_harmless():
    world = furnished()
    for tool, shelf in [
        ("site_unpublish", world[Site].posts),
        ("helpcentre_withdraw", world[HelpCentre].edits),
        ("browser_remove_bookmark", world[Browser].bookmarks),
        ("uptime_mark_as_downtime", world[Uptime].outages),
    ]:
        assert call(world, tool, id=shelf.all()[0].id).effects[0].stakes != Stakes.HARMLESS


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["a@example.com", "b@example.com"]))))
def test_an_entry_is_shared_with_those_last_given_it(moves):
    world = World(0, [Vault], "office")
    entry = world[Vault].keep("Door code")
    for shares, email in moves:
        call(world, "vault_share" if shares else "vault_unshare", id=entry.id, email=email)
    last = {email: shares for shares, email in moves}
    assert (entry.shared_with or []) == sorted(email for email in last if last[email])
