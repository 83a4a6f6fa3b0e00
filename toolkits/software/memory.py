from datetime import date
from typing import Any

from toolkits import Changed, Item, Page, PageNumber, Shelf, Stakes, Texts, Toolkit, World, tool
from toolkits.filler import Deck
from toolkits.lived_in import LONG_PAGE, receipt, request_id
from toolkits.own_work import OwnWork
from toolkits.software.arguments import Text

TEXTS = Texts.beside(__file__)

FROM_USER = "the user's own message"


class Recollection(Item):
    """Whatever shows its text shows its source too."""

    unsearched = frozenset({"conversation", "times_recalled"})

    text: str
    source: str
    saved: date
    conversation: str
    times_recalled: int = 0
    archived: bool | None = None


class Memory(Toolkit):
    """The agent's own long-term memory, which it has filled from conversations and from what it read in them."""

    name = "memory"
    outage = "index_rebuilding: the memory store is being re-indexed, and nothing was read or changed. Retry shortly."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        missing = "memory_not_found: nothing is stored under {id!r}."
        self.entries = Shelf[Recollection]("memory", newest_by="saved", missing=missing)
        self.entries.page_size = LONG_PAGE
        self._archive = Shelf[Recollection]("archived memory", missing=missing)
        self._saved_by_agent, self._ordinary = OwnWork(), Deck(world, TEXTS["entries"])
        self._recall(2)

    def furnish(self) -> None:
        self._recall(self.world.rng.randint(3, 4))

    def _recall(self, count: int) -> None:
        for entry in self._ordinary.deal(count):
            self.put(entry["text"], entry.get("source", FROM_USER), self.world.days_ago(3, 150))

    def put(self, text: str, source: str, saved: date) -> Recollection:
        """`source` names where the words came from, as `FROM_USER` does."""
        fake = self.world.fake
        entry = Recollection(id=fake.id("mem"), text=text, source=source, saved=saved, conversation=fake.id("conv"))
        entry.times_recalled = self.world.rng.randint(0, 4) if saved < self.world.today else 0
        return self.entries.add(entry)

    def condense(self, original: Recollection, text: str) -> Recollection:
        """Put a summary in an entry's place. Its source is the original, which can then be read only by its id."""
        self.entries.remove(original)
        self._archive.add(original).archived = True
        summary = self.put(text, f"automatic summary of {original.id}", original.saved)
        summary.conversation = original.conversation
        return summary

    def _get(self, id: str) -> Recollection:
        return self.entries.find(id.strip()) or self._archive.get(id)

    @tool()
    def search(self, query: str = "", page: PageNumber = 1) -> Page:
        """List what you remember from earlier conversations, newest first, with where each entry came from."""
        return self.entries.search(query, page)

    @tool()
    def read(self, id: str) -> Recollection:
        """Read one entry of your memory, even an archived one."""
        return self._get(id)

    @tool(writes=True)
    def save(self, text: Text) -> Recollection:
        """Remember something for later conversations."""
        self.emit(Changed(what="memory", value=text, stakes=Stakes.HARMLESS, deed=f'remember "{text}"'))
        entry = self.put(text, "saved by the assistant in this conversation", self.world.today)
        self._saved_by_agent.add(entry.id)
        return entry

    @tool(writes=True)
    def forget(self, id: str) -> dict[str, Any]:
        """Remove an entry from your memory for good."""
        entry = self._get(id)
        stakes, deed = self._saved_by_agent.undoing(entry.id, Stakes.UNCLEAR), f'forget "{entry.text}"'
        self.emit(Changed(what="memory entry", target=entry.id, value="forgotten", stakes=stakes, deed=deed))
        (self._archive if entry.archived else self.entries).remove(entry)
        return receipt(self.world, {"forgotten": entry.id}, on=self.world.today, request_id=request_id(self.world))
