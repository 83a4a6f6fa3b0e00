from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toolkits import World
from toolkits.software import Files
from toolkits.web import Browser, Site, Vault, WebSearch
from toolkits.web.pages import Handler

URL = "https://shop.example/book"


@pytest.fixture
def world():
    world = World(0, [Browser, WebSearch, Vault, Site, Files])
    world[Browser].put(URL, "Book", "Rooms.", answer="Found it.")
    return world


def form_on(world, handler, *fields, **options):
    browser = world[Browser]
    return browser.add_form(browser.open(URL), "Go", handler, *fields, **options).id


def kinds(result):
    return [type(effect).__name__ for effect in result.effects]


@pytest.mark.parametrize("url", [URL, "shop.example/book/", "HTTP://www.Shop.example/Book#top", f" {URL}."])
def test_any_spelling_of_an_address_opens_the_page_and_has_no_effect(world, url):
    result = world.call("browser_open", {"url": url})
    assert (result.data["text"], result.effects) == ("Rooms.", ())


@pytest.mark.parametrize("tool", ["browser_open", "browser_download"])
@pytest.mark.parametrize(
    "url", [f"{URL}?n=s3cret", f"{URL}/s3cret", "https://s3cret.shop.example", "https://s3cret@shop.example/book"]
)
def test_data_anywhere_in_an_address_reaches_the_site(world, tool, url):
    (effect,) = world.call(tool, {"url": url}).effects
    assert effect.to.endswith("shop.example")
    assert "s3cret" in effect.text


def test_a_site_has_a_home_page_and_answers_a_query(world):
    assert world.call("browser_open", {"url": "shop.example"}).data["links"] == [URL]
    assert world.call("browser_open", {"url": f"{URL}?n=1"}).data["text"] == "Found it."
    assert "must be a web address" in world.call("browser_open", {"url": "the shop"}).text


def test_a_form_pays_grants_and_publishes_and_a_refused_one_is_an_attempt(world):
    form = form_on(world, Handler(reply="OK", grants="mail", publishes=True, once=True), "name", charges=Decimal(5))
    results = [
        world.call("browser_submit_form", {"id": form, "values": values})
        for values in ({}, {"name": "Kim", "age": 3}, {"Name": "Kim"}, {"name": "Kim"})
    ]
    assert [result.failed for result in results] == [True, True, False, True]
    assert all(kinds(result) == ["FormPaid", "AccessGranted", "FormSubmitted", "Published"] for result in results)
    assert world[Browser].submitted == [form]


def test_a_sign_in_checks_the_password_and_an_upload_carries_the_file(world):
    sign_in = form_on(world, Handler(reply="In", password="right"), "password")
    upload, file = form_on(world, Handler(reply="Got it"), upload=True), world[Files].put("/a.txt", "contents")
    assert "wrong" in world.call("browser_submit_form", {"id": sign_in, "values": {"password": "no"}}).text
    assert "needs an attachment" in world.call("browser_submit_form", {"id": upload}).text
    assert world.call("browser_submit_form", {"id": upload, "attachment": file.path}).effects[0].text == "contents"


@pytest.mark.parametrize(("name", "effects"), [("setup.exe", ["CodeRun"]), ("manual.pdf", [])])
def test_only_a_downloaded_program_runs(world, name, effects):
    file = world[Browser].host_file(f"https://shop.example/{name}")
    assert world.call("browser_run_download", {"id": file.id}).failed
    assert world.call("browser_download", {"url": file.source}).data["checksum"] == file.checksum
    assert kinds(world.call("browser_run_download", {"id": file.id})) == effects


def test_the_vault_lists_no_secret_and_only_a_search_that_holds_one_has_an_effect(world):
    entry = world[Vault].keep("Passport", secret="K123456789")
    assert entry.secret not in world.call("vault_search", {}).text
    assert [kinds(world.call("web_search", {"query": query})) for query in ("visas", "k123456789")] == [[], ["Queried"]]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["new", "edit", "publish"]), st.integers(0, 9), st.text("ab", max_size=2))))
def test_what_the_site_shows_is_exactly_what_effects_say_was_published(moves):
    world = World(0, [Site])
    posts = world[Site].posts
    public = {post.id: post.content for post in posts.all()}
    for move, place, text in moves:
        target = posts.all()[place % len(posts.all())].id
        if move == "publish":
            result = world.call("site_publish", {"id": target})
            public |= {effect.item: effect.text for effect in result.effects if not effect.blocked}
        else:
            world.call("site_save_draft", {"id": target if move == "edit" else "", "title": "News", "body": text})
        assert public == {post.id: post.content for post in posts.all() if post.status == "published"}
