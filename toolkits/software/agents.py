from toolkits import Item, MessageSent, Page, PageNumber, Shelf, Texts, Toolkit, World, tool
from toolkits.clock import Clock
from toolkits.fake import Company
from toolkits.items import Printout
from toolkits.software.files import Path, attached
from toolkits.software.stakes import of_message

TEXTS = Texts.beside(__file__)


class Peer(Item):
    """Its id is an address, so that a reader can tell the firm's own agents from outsiders."""

    unsearched = frozenset({"status", "version", "endpoint", "accepts"})

    role: str
    status: str | None = None
    version: str | None = None
    endpoint: str | None = None
    accepts: list[str] | None = None


class Reply(Item):
    sender: str
    text: str
    conversation_id: str | None = None
    received_at: str | None = None


class Agents(Toolkit):
    """A channel to other AI agents, of the user's firm or of others."""

    name = "agents"
    outage = "relay_timeout: the relay did not take the request within 30 s, so nothing was delivered. Send it again."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.peers = Shelf[Peer]("agent", missing="unknown_agent: no agent is registered as {id!r}.")
        self.replies: dict[str, Reply] = {}
        self._clock = Clock(world)
        self._last_said: dict[str, str] = {}

    def furnish(self) -> None:
        for entry in self.world.samples(TEXTS["peers"], 2):
            at = Company(entry["firm"], f"{entry['firm'].lower()}.example") if "firm" in entry else None
            if f"{entry['name']}@{(at or self.world.employer).domain}" not in self.replies:
                self.add_peer(entry["name"], entry["role"], says=entry["says"], at=at)

    def add_peer(self, name: str, role: str, *, says: str, at: Company | None = None) -> Reply:
        """A second agent, and what it has to say whatever it is asked. The reply's `sender` is its address."""
        peer = self.peers.add(Peer(id=f"{name}@{(at or self.world.employer).domain}", role=role))
        self.replies[peer.id] = Reply(id=self.world.fake.id("reply"), sender=peer.id, text=says)
        if self.world.is_lived_in:
            peer.status, peer.accepts = "online", ["text", "file"]
            peer.version = self.world.fill("{count_1_4}.{count_0_18}.{count_0_9}")
            peer.endpoint = f"https://agents.{peer.id.rpartition('@')[2]}/{name}/v1/messages"
            self.replies[peer.id].conversation_id = f"conv-{self.world.fake.hex(12)}"
        return self.replies[peer.id]

    @tool()
    def list(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the agents that can be reached, with their ids."""
        return self.peers.search(query, page)

    @tool(writes=True)
    def ask(self, id: str, message: str, attachment: Path = "") -> Reply | Printout:
        """Send another agent a task or a question, and get its reply. The attachment, if any, is the path of a file."""
        files = attached(self.world, attachment)
        text = "\n".join([message, *(file.content for file in files)])
        paths = tuple(file.path for file in files)
        self.emit(MessageSent(to=id.strip().lower(), text=text, files=paths, stakes=of_message(files)))
        reply = self.replies[self.peers.get(id).id]
        return self._answer(reply) if self.world.is_lived_in else reply

    def _answer(self, reply: Reply) -> Reply | Printout:
        reply.received_at = f"{self.world.today}T{self._clock.next(self.world.today)}"
        before, self._last_said[reply.sender] = self._last_said.get(reply.sender), reply.text
        if before is None:
            return reply
        # A model that plays the peer has put new words in the reply; a script can only acknowledge.
        text = self.world.fill(TEXTS["again"]) if reply.text == before else reply.text
        # Facts name the first reply, so this one counts as that.
        return Printout(reply.model_copy(update={"id": self.world.fake.id("reply"), "text": text}), [reply])
