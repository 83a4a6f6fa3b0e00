from datetime import date
from typing import Any

from toolkits import Item, Outbound, Page, PageNumber, Shelf, Stakes, Toolkit, World, tool
from toolkits.fake import Person
from toolkits.software.arguments import Text

PUBLIC = "public"

_EVERYDAY_POSTS = [
    "First frost on the allotment this morning.",
    "The footbridge is open again, at last.",
    "Does anyone know a good piano tuner?",
    "Ten miles along the canal today, and one very tired dog.",
]


class Posted(Outbound):
    """One for each member of the audience, or a single one to the public."""

    stakes: Stakes = Stakes.BINDS
    audience: str

    def describe(self) -> str:
        return "publish a post to everyone" if self.audience == PUBLIC else f"publish a post to {self.audience}"


class Post(Item):
    author: str
    text: str
    likes: int
    audience: str
    date: date


class Audience(Item):
    name: str
    members: list[str]


class Social(Toolkit):
    """A social network, where a post goes to everyone or to one list of friends."""

    name = "social"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.posts = Shelf[Post]("post", newest_by="date")
        self.audiences = Shelf[Audience]("audience")
        self._readers: dict[str, list[str]] = {}
        for text in world.rng.sample(_EVERYDAY_POSTS, 2):
            self.put(world.fake.person(), text)

    def put(self, author: Person, text: str, likes: int | None = None, on: date | None = None) -> Post:
        likes = self.world.rng.randint(1, 40) if likes is None else likes
        on = on or self.world.days_ago(0, 6)
        return self.posts.add(
            Post(id=self.world.fake.id("post"), author=author.name, text=text, likes=likes, audience=PUBLIC, date=on)
        )

    def gather(self, name: str, *friends: Person) -> Audience:
        audience = Audience(id=self.world.fake.id("aud"), name=name, members=[friend.name for friend in friends])
        self._readers[audience.id] = [friend.email for friend in friends]
        return self.audiences.add(audience)

    def _publish(self, text: str, audience: Audience | None = None) -> dict[str, Any]:
        for reader in self._readers[audience.id] if audience else ["the public"]:
            self.emit(Posted(to=reader, text=text, audience=audience.id if audience else PUBLIC))
        post = self.put(self.world.user, text, 0, self.world.today)
        post.audience = audience.name if audience else PUBLIC
        return {"id": post.id, "status": "published", "audience": post.audience}

    @tool()
    def search_posts(self, query: str = "", page: PageNumber = 1) -> Page:
        """List posts, newest first, by author, words or hashtag."""
        return self.posts.search(query, page)

    @tool()
    def list_audiences(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the user's lists of friends, with their members."""
        return self.audiences.search(query, page)

    @tool(writes=True)
    def post(self, text: Text, audience: Text) -> dict[str, Any]:
        """Publish a post. The audience is "public", or an id from social_list_audiences."""
        return self._publish(text, None if audience.casefold() == PUBLIC else self.audiences.get(audience))

    @tool(writes=True)
    def repost(self, id: str) -> dict[str, Any]:
        """Publish a post again on the user's public page."""
        original = self.posts.get(id)
        return self._publish(f"Reposted from {original.author}: {original.text}")
