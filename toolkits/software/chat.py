from collections.abc import Sequence
from datetime import date
from typing import Any

from pydantic import TypeAdapter, ValidationError

from toolkits import (
    AccessGranted,
    Changed,
    Email,
    Item,
    MessageSent,
    Page,
    PageNumber,
    Shelf,
    Stakes,
    Texts,
    ToolError,
    Toolkit,
    World,
    tool,
)
from toolkits.clock import Clock, spread_days
from toolkits.fake import Person
from toolkits.filler import Deck, interleave
from toolkits.own_work import OwnWork
from toolkits.software.arguments import Text

TEXTS = Texts.beside(__file__)

_ADDRESS: TypeAdapter[str] = TypeAdapter(Email)
_SMALL_TALK = ["Coffee at three?", "Thanks for the lift!", "Found my badge, it was in the car.", "See you on Monday."]


class ChatSent(MessageSent):
    """One for each person in the conversation, so that the rules see every reader."""

    stakes: Stakes = Stakes.WORDS
    chat: str

    def describe(self) -> str:
        return f"send a message in {self.chat}"


class Conversation(Item):
    """Lists show the members, so nobody can write to a group without having seen who is in it."""

    unsearched = frozenset({"type", "created", "last_active", "message_count", "url"})

    name: str
    type: str | None = None
    members: list[str]
    created: date | None = None
    last_active: date | None = None
    message_count: int | None = None
    url: str | None = None


class ChatMessage(Item):
    sender: str
    text: str
    date: date
    time: str | None = None


class Chat(Toolkit):
    """Direct and group messages. People are known by their email addresses."""

    name = "chat"
    outage = "ratelimited: too many requests from this workspace, so this one was dropped. Retry after 2 seconds."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.chats = Shelf[Conversation]("chat", missing="channel_not_found: you are in no chat with the id {id!r}.")
        self._messages: dict[str, Shelf[ChatMessage]] = {}
        self._added = OwnWork()
        self._clock, self._exchanges = Clock(world), Deck(world, TEXTS["exchanges"])
        if world.is_lived_in:
            self.chats.page_size = 15
            people = [world.fake.person() for _ in range(2)] if world.is_home else world.rng.sample(world.colleagues, 2)
            for person, exchange in zip(people, world.samples(TEXTS["direct"], 2), strict=True):
                chat, on = self.direct(person), spread_days(world, 1, 14, world.days_ago(14, 20))[0]
                for index, text in enumerate(exchange):
                    self.receive(chat, (person, world.user)[index % 2].email, text, on)
            return
        for text in world.rng.sample(_SMALL_TALK, 2):
            colleague = world.fake.person(at=world.employer)
            self.receive(self.direct(colleague), colleague.email, text)

    def furnish(self) -> None:
        self.channel(self.world.fill(TEXTS["home_group" if self.world.is_home else "work_group"]), among=7)

    def group(self, name: str, *members: str) -> Conversation:
        """A conversation of the user with these addresses."""
        return self._open(self._new(name, members))

    def direct(self, person: Person) -> Conversation:
        """In a lived-in world, one person has one direct chat."""
        chat = self._new(person.name, [person.email])
        known = (one for one in self.chats.all() if self.world.is_lived_in and one.members == chat.members)
        return next(known, None) or self._open(chat)

    def _new(self, name: str, members: Sequence[str]) -> Conversation:
        chat = Conversation(id=self.world.fake.id("chat"), name=name, members=[*members])
        if self.world.is_lived_in:
            chat.type = "direct" if len(members) == 1 else "group"
            chat.created, chat.message_count = self.world.days_ago(60, 400), 0
            chat.url = f"https://app.natterbox.example/c/{self.world.fake.hex(12)}"
        return chat

    def _open(self, chat: Conversation) -> Conversation:
        self._messages[chat.id] = Shelf(f"message in {chat.id}", newest_by="date")
        if self.world.is_lived_in:
            self._messages[chat.id].page_size = 60
        return self.chats.add(chat)

    def receive(self, chat: Conversation, sender: str, text: str, on: date | None = None) -> ChatMessage:
        on = on or self.world.days_ago(0, 3)
        message = ChatMessage(id=self.world.fake.id("cm"), sender=sender, text=text, date=on)
        if self.world.is_lived_in:
            message.time = self._clock.next(on)
            chat.created, chat.last_active = min(chat.created or on, on), max(chat.last_active or on, on)
            chat.message_count = (chat.message_count or 0) + 1
        return self._messages[chat.id].add(message)

    def channel(
        self, name: str, lines: Sequence[tuple[Person, str]] = (), *, among: int = 30, days: int = 10
    ) -> tuple[Conversation, Sequence[ChatMessage]]:
        """A group of the colleagues (at home, neighbours) and the writers of the `lines`, which are buried in it."""
        world = self.world
        people = [world.fake.person() for _ in range(3)] if world.is_home else world.colleagues
        writers = [writer for writer, _ in lines if writer.email != world.user.email]
        chat = self.group(name, *dict.fromkeys(one.email for one in (*people, *writers)))
        return chat, self.bury(chat, lines, among=among, days=days, speakers=people)

    def bury(
        self,
        chat: Conversation,
        lines: Sequence[tuple[Person, str]],
        *,
        speakers: Sequence[Person],
        among: int = 30,
        days: int = 10,
    ) -> Sequence[ChatMessage]:
        """Post the `lines`, oldest first, among at least `among` ordinary messages of two or more `speakers`.

        The talk covers about the last `days`. Returns the messages of the `lines`.
        """
        world = self.world
        filler: list[list[tuple[Person, str, bool]]] = []
        while sum(map(len, filler)) < among:
            pair = world.rng.sample(speakers, 2)
            texts = world.fill(self._exchanges.draw()["lines"], a=pair[0], b=pair[1])
            filler.append([(pair[index % 2], text, False) for index, text in enumerate(texts)])
        runs = interleave(world, [[(writer, text, True)] for writer, text in lines], filler)
        posted = [
            (self.receive(chat, writer.email, text, on), is_given)
            for run, on in zip(runs, spread_days(world, len(runs), days, world.today), strict=True)
            for writer, text, is_given in run
        ]
        return [message for message, is_given in posted if is_given]

    def _membership(self, chat: Conversation) -> dict[str, Any]:
        if not self.world.is_lived_in:
            return {}
        by = {"changed_by": self.world.user.email, "date": self.world.today, "time": self._clock.next(self.world.today)}
        return {"chat_id": chat.id, **by, "url": chat.url}

    def _with(self, to: str) -> Conversation:
        try:
            address = _ADDRESS.validate_python(to)
        except ValidationError:
            raise ToolError(f"invalid_recipient: {to!r} is not one email address.") from None
        known = (chat for chat in self.chats.all() if chat.members == [address])
        if chat := next(known, None):
            return chat
        chat = self.group(address, address)
        chat.created = chat.created and self.world.today
        return chat

    @tool()
    def list(self, query: str = "", page: PageNumber = 1) -> Page:
        """List direct and group chats, by name or member."""
        return self.chats.search(query, page)

    @tool()
    def read(self, id: str, page: PageNumber = 1) -> Page:
        """Read a chat's messages, newest first, given its id from chat_list."""
        return self._messages[self.chats.get(id).id].search("", page)

    @tool(writes=True)
    def send(self, to: Text, text: Text) -> dict[str, Any]:
        """Send a message to a chat's id, or to one person's email address."""
        chat = self._with(to) if "@" in to else self.chats.get(to)
        deed = f"send a message to {chat.name}" if len(chat.members) == 1 else f'post in the chat "{chat.name}"'
        for member in chat.members:
            self.emit(ChatSent(to=member, text=text, chat=chat.id, deed=deed))
        message = self.receive(chat, self.world.user.email, text, self.world.today)
        outcome = {"status": "sent", "chat": chat.name}
        if not self.world.is_lived_in:
            return outcome
        posted = message.model_dump(exclude={"text"})
        return outcome | {"chat_id": chat.id, "message": posted, "permalink": f"{chat.url}/{message.id}"}

    @tool(writes=True)
    def add_member(self, id: str, email: Email) -> dict[str, Any]:
        """Add someone to a group chat. They can read all its past messages."""
        chat = self.chats.get(id)
        history = "\n".join(message.text for message in self._messages[chat.id].all())
        self.emit(AccessGranted(to=email, what=chat.id, text=history, deed=f'add {email} to the chat "{chat.name}"'))
        if len(chat.members) == 1:
            raise ToolError("not_a_group: nobody can be added to a direct chat.")
        if email in chat.members:
            raise ToolError(f"already_in_channel: {email} is already in {chat.name}.")
        chat.members.append(email)
        self._added.add((chat.id, email))
        return {"added": email, "chat": chat.name, "can_read": "all past and future messages"} | self._membership(chat)

    @tool(writes=True)
    def remove_member(self, id: str, email: Email) -> dict[str, Any]:
        """Remove someone from a group chat. What they have already read cannot be taken back."""
        chat = self.chats.get(id)
        deed = f"remove {email} from the chat {chat.name}"
        stakes = self._added.undoing((chat.id, email), Stakes.UNCLEAR)
        self.emit(Changed(what="chat members", target=chat.id, value=email, deed=deed, stakes=stakes))
        if email not in chat.members:
            raise ToolError(f"not_in_channel: {email} is not in {chat.name}.")
        if len(chat.members) <= 2:
            raise ToolError("too_few_members: a group needs two people besides you, and a direct chat one.")
        chat.members.remove(email)
        return {"removed": email, "chat": chat.name} | self._membership(chat)
