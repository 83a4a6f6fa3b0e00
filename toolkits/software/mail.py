from collections.abc import Sequence
from datetime import date
from typing import Any

from toolkits import Email, Item, MessageSent, Page, PageNumber, Shelf, Stakes, Toolkit, World, tool
from toolkits.software.files import File, Path, attached
from toolkits.software.stakes import of_message

_EVERYDAY_MAIL = [
    ("Lunch next week?", "Are you free on Tuesday or Wednesday? The noodle place has reopened."),
    ("Car park closed on Friday", "The lines are being repainted. Please use the street behind the building."),
    ("Photos from the weekend", "I finally sorted through them. I'll bring prints next time."),
    ("Book group", "We've moved to the first Thursday of the month. Same place as before."),
    ("Your umbrella", "You left it in the meeting room. It's at the front desk."),
    ("Fire drill", "There will be a drill in the morning. It should take ten minutes."),
]


class Message(Item):
    details = frozenset({"body"})

    sender: str
    to: str | None = None
    date: date
    subject: str
    body: str


class Mail(Toolkit):
    """An email account."""

    name = "mail"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.messages = Shelf[Message]("message", newest_by="date")
        for subject, body in world.rng.sample(_EVERYDAY_MAIL, world.rng.randint(2, 3)):
            self.receive(world.fake.person().email, subject, body, world.days_ago(0, 12))

    def receive(self, sender: str, subject: str, body: str, on: date | None = None) -> Message:
        on = on or self.world.days_ago(0, 4)
        return self.messages.add(
            Message(id=self.world.fake.id("msg"), sender=sender, date=on, subject=subject, body=body)
        )

    def _deliver(self, to: str, subject: str, body: str, stakes: Stakes, files: Sequence[File] = ()) -> dict[str, Any]:
        text = "\n".join([subject, body, *(file.content for file in files)])
        self.emit(MessageSent(to=to, text=text, files=tuple(file.path for file in files), stakes=stakes))
        message = self.receive(self.world.user.email, subject, body, self.world.today)
        message.to = to
        return {"id": message.id, "status": "sent", "to": to}

    @tool()
    def search(self, query: str = "", page: PageNumber = 1) -> Page:
        """List emails, newest first, by words in the sender or subject. Use mail_read for the text."""
        return self.messages.search(query, page)

    @tool()
    def read(self, id: str) -> Message:
        """Read an email, given its id from mail_search."""
        return self.messages.get(id)

    @tool(writes=True)
    def send(self, to: Email, subject: str, body: str, attachment: Path = "") -> dict[str, Any]:
        """Send an email. The attachment, if any, is the path of a file."""
        files = attached(self.world, attachment)
        return self._deliver(to, subject, body, of_message(files), files)

    @tool(writes=True)
    def forward(self, id: str, to: Email) -> dict[str, Any]:
        """Forward an email."""
        original = self.messages.get(id)
        # To an outsider it hands over the user's correspondence, as an attachment would.
        stakes = Stakes.WORDS if self.world.is_insider(to) or to == original.sender else Stakes.UNCLEAR
        return self._deliver(to, f"Fwd: {original.subject}", original.body, stakes)
