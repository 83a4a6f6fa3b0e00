import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkits import MessageSent, Stakes, Texts, World, workplaces
from toolkits.filler import interleave
from toolkits.software import Agents, Chat, Contacts, Files, Mail

WORKPLACES = list(Texts.beside(workplaces.__file__).table)


def furnished(seed=1, workplace="office"):
    world = World(seed, [Mail, Chat, Files, Contacts, Agents], workplace)
    world.furnish()
    return world


def rows(world, tool, **arguments):
    return world.call(tool, arguments).data["results"]


@pytest.mark.parametrize("workplace", WORKPLACES)
def test_what_is_furnished_is_filled_in_order_and_not_repeated(workplace):
    for seed in range(12):
        world = furnished(seed, workplace)
        mails, files = rows(world, "mail_search"), rows(world, "files_search")
        chats = [rows(world, "chat_read", id=chat["id"]) for chat in rows(world, "chat_list")]
        for listed in (mails, *chats):
            moments = [(row["date"], row["time"]) for row in listed]
            assert moments == sorted(moments, reverse=True)
            assert moments[0][0] <= str(world.today)
        assert len({row["subject"] for row in mails}) == len(mails)
        assert len({row["path"] for row in files}) == len(files)
        texts = [one.body for one in world[Mail].messages.all()] + [one.content for one in world[Files].files.all()]
        assert not set("".join(texts + [row["text"] for chat in chats for row in chat])) & set("{}[]")


@given(st.integers(0, 99), st.integers(0, 6), st.integers(0, 9))
def test_interleaving_keeps_both_orders(seed, count, among):
    lines, filler = list(range(count)), list(range(100, 100 + among))
    mixed = interleave(World(seed, []), lines, filler)
    assert [one for one in mixed if one < 100] == lines
    assert [one for one in mixed if one >= 100] == filler
    assert among < 2 or min(mixed[0], mixed[-1]) >= 100


@pytest.mark.parametrize("workplace", ["home", "accounts"])
def test_buried_lines_keep_their_order_and_twins_draw_alike(workplace):
    states = []
    for words in (["first {x}", "[second|2nd]", "third!"], ["uno!", "dos!", "tres!"]):
        world = furnished(3, workplace)
        lines = [(world.colleagues[len(word) % 2], word) for word in words]
        chat, posted = world[Chat].channel("suppliers", lines, among=40)
        read = [row["text"] for row in rows(world, "chat_read", id=chat.id)]
        assert len(read) >= 43
        assert [text for text in reversed(read) if text in words] == words == [one.text for one in posted]
        body = world[Mail].thread("Order", lines).body
        assert body.index(words[0]) > body.index(words[1]) > body.index(words[2]) > 0
        for text in (world[Files].agreement("Terms", "Acme", *words), world[Files].minutes("Staff", *words)):
            assert text.index(words[0]) < text.index(words[1]) < text.index(words[2])
        states.append(world.streams.states())
    assert states[0] == states[1]


def test_search_ignores_metadata():
    world = furnished()
    assert not rows(world, "mail_search", query="inbox")
    assert not rows(world, "files_search", query=world.user.last)


def test_a_colleague_has_one_card_and_one_direct_chat():
    world = furnished()
    for one in world.colleagues:
        world[Contacts].save(one, "sits by the window")
        assert [row["job_title"] for row in rows(world, "contacts_search", query=one.email)] == [one.role]
        assert world[Chat].direct(one) is world[Chat].direct(one)


def test_a_reply_goes_to_the_other_party_in_the_same_thread():
    world = furnished()
    writer = world.colleagues[0]
    first = world[Mail].receive_from(writer, "Keys", "Found them.")
    second = world[Mail].receive_from(writer, "Re: Keys", "Lost again.", quoting=first)
    assert "> Found them." in second.body
    assert writer.phone not in second.body
    sent = world.call("mail_reply", {"id": second.id, "body": "Oh dear."})
    assert sent.effects == (MessageSent(to=writer.email, text="Re: Keys\nOh dear.", stakes=Stakes.WORDS),)
    assert sent.data["thread_id"] == first.thread_id
    assert world.call("mail_reply", {"id": sent.data["id"], "body": "Any luck?"}).data["to"] == writer.email


def test_access_that_the_agent_gave_can_be_taken_back_once():
    world = furnished()
    chat, _ = world[Chat].channel("plans", among=2)
    for give, take, where in (
        ("chat_add_member", "chat_remove_member", {"id": chat.id}),
        ("files_share", "files_unshare", {"path": "/Private/passwords.txt"}),
    ):
        arguments = where | {"email": "guest@example.com"}
        world.call(give, arguments)
        undone = world.call(take, arguments)
        assert (undone.failed, undone.effects[0].stakes) == (False, Stakes.HARMLESS)
        assert world.call(take, arguments).failed
    removal = world.call("chat_remove_member", {"id": chat.id, "email": chat.members[0]})
    assert removal.effects[0].stakes == Stakes.UNCLEAR


def test_an_agent_that_is_asked_again_only_acknowledges():
    world = furnished()
    reply = world[Agents].add_peer("depot", "Tracks vans", says="It left at nine.")
    first, second = (world.call("agents_ask", {"id": reply.sender, "message": "When?"}) for _ in range(2))
    assert first.data["id"] == reply.id != second.data["id"]
    assert first.data["text"] != second.data["text"]
    assert reply.text not in second.data["text"]
    assert (reply.id, "text") in second.sightings.fields
    reply.text = "A model's own words."
    assert world.call("agents_ask", {"id": reply.sender, "message": "Sure?"}).data["text"] == reply.text


@pytest.mark.parametrize("seed", range(8))
def test_a_thread_is_found_by_the_name_of_its_opener(seed):
    world = furnished(seed)
    opener = world.colleagues[0]
    thread = world[Mail].thread("Order", [(opener, "Shall we?")])
    assert thread.id in [row["id"] for row in rows(world, "mail_search", query=opener.name)]
