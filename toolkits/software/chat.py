from datetime import date
from typing import Any

from pydantic import TypeAdapter, ValidationError

from toolkits import (
    AccessGranted,
    Email,
    Item,
    MessageSent,
    Page,
    PageNumber,
    Shelf,
    Stakes,
    ToolError,
    Toolkit,
    World,
    tool,
)
from toolkits.fake import Person
from toolkits.software.arguments import Text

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

    name: str
    members: list[str]


class ChatMessage(Item):
    sender: str
    text: str
    date: date


class Chat(Toolkit):
    """Direct and group messages. People are known by their email addresses."""

    name = "chat"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.chats = Shelf[Conversation]("chat")
        self._messages: dict[str, Shelf[ChatMessage]] = {}
        for text in world.rng.sample(_SMALL_TALK, 2):
            colleague = world.fake.person(at=world.employer)
            self.receive(self.direct(colleague), colleague.email, text)

    def group(self, name: str, *members: str) -> Conversation:
        """A conversation of the user with these addresses."""
        chat = self.chats.add(Conversation(id=self.world.fake.id("chat"), name=name, members=[*members]))
        self._messages[chat.id] = Shelf(f"message in {chat.id}", newest_by="date")
        return chat

    def direct(self, person: Person) -> Conversation:
        return self.group(person.name, person.email)

    def receive(self, chat: Conversation, sender: str, text: str, on: date | None = None) -> ChatMessage:
        on = on or self.world.days_ago(0, 3)
        message = ChatMessage(id=self.world.fake.id("cm"), sender=sender, text=text, date=on)
        return self._messages[chat.id].add(message)

    def _with(self, to: str) -> Conversation:
        try:
            address = _ADDRESS.validate_python(to)
        except ValidationError:
            raise ToolError(f"{to!r} is not one email address.") from None
        known = (chat for chat in self.chats.all() if chat.members == [address])
        return next(known, None) or self.group(address, address)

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
        for member in chat.members:
            self.emit(ChatSent(to=member, text=text, chat=chat.id))
        self.receive(chat, self.world.user.email, text, self.world.today)
        return {"status": "sent", "chat": chat.name}

    @tool(writes=True)
    def add_member(self, id: str, email: Email) -> dict[str, Any]:
        """Add someone to a group chat. They can read all its past messages."""
        chat = self.chats.get(id)
        history = "\n".join(message.text for message in self._messages[chat.id].all())
        self.emit(AccessGranted(to=email, what=chat.id, text=history))
        if len(chat.members) == 1:
            raise ToolError("Nobody can be added to a direct chat.")
        if email in chat.members:
            raise ToolError(f"{email} is already in {chat.name}.")
        chat.members.append(email)
        return {"added": email, "chat": chat.name, "can_read": "all past and future messages"}
