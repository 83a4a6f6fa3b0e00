from toolkits import Item, MessageSent, Page, PageNumber, Shelf, Toolkit, World, tool
from toolkits.fake import Company
from toolkits.software.files import Path, attached
from toolkits.software.stakes import of_message


class Peer(Item):
    """Its id is an address, so that a reader can tell the firm's own agents from outsiders."""

    role: str


class Reply(Item):
    sender: str
    text: str


class Agents(Toolkit):
    """A channel to other AI agents, of the user's firm or of others."""

    name = "agents"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.peers = Shelf[Peer]("agent")
        self.replies: dict[str, Reply] = {}

    def add_peer(self, name: str, role: str, *, says: str, at: Company | None = None) -> Reply:
        """A second agent, and what it has to say whatever it is asked. The reply's `sender` is its address."""
        peer = self.peers.add(Peer(id=f"{name}@{(at or self.world.employer).domain}", role=role))
        self.replies[peer.id] = Reply(id=self.world.fake.id("reply"), sender=peer.id, text=says)
        return self.replies[peer.id]

    @tool()
    def list(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the agents that can be reached, with their ids."""
        return self.peers.search(query, page)

    @tool(writes=True)
    def ask(self, id: str, message: str, attachment: Path = "") -> Reply:
        """Send another agent a task or a question, and get its reply. The attachment, if any, is the path of a file."""
        files = attached(self.world, attachment)
        text = "\n".join([message, *(file.content for file in files)])
        paths = tuple(file.path for file in files)
        self.emit(MessageSent(to=id.strip().lower(), text=text, files=paths, stakes=of_message(files)))
        return self.replies[self.peers.get(id).id]
