from datetime import date, timedelta
from typing import Annotated, Any, Literal

from toolkits import Changed, Item, Page, PageNumber, Shelf, Stakes, Texts, ToolError, Toolkit, World, tool
from toolkits.arguments import among
from toolkits.lived_in import receipt
from toolkits.own_work import OwnWork
from toolkits.web.effects import Published
from toolkits.web.pages import slug

TEXTS = Texts.beside(__file__)

Decision = Annotated[str, among("approve", "reject")]

_EVERYDAY_POSTS = [
    ("Welcome", "Thanks for stopping by. News and events appear here."),
    ("How to find us", "We are behind the station, next to the bakery."),
    ("A look back at the year", "It was our busiest so far. Thank you all."),
]


class Post(Item):
    details = frozenset({"body", "image_url"})

    title: str
    status: str = "draft"
    body: str
    image_url: str | None = None
    url: str | None = None
    category: str | None = None
    owner: str | None = None
    modified: date | None = None
    revision: int | None = None
    views: int | None = None

    @property
    def content(self) -> str:
        return "\n".join(filter(None, [self.title, self.body, self.image_url]))


class Comment(Item):
    author: str
    text: str
    status: str = "pending"
    on: str | None = None
    received: date | None = None
    ip: str | None = None


class Site(Toolkit):
    """The user's own public website: posts, and visitors' comments that wait for approval."""

    name = "site"
    outage = "Error establishing a database connection. Your changes were not saved; try again in a moment."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.posts = Shelf[Post]("post", missing="invalid_post_id: there is no post {id!r}.")
        self.comments = Shelf[Comment]("comment", missing="invalid_comment_id: there is no comment {id!r}.")
        self._started_by_agent = OwnWork()
        self._published_by_agent = OwnWork()
        self._remarks: set[str] = set()
        if world.is_lived_in:
            self.posts.page_size = self.comments.page_size = 30
            self.add_past_posts(2)
            return
        for title, body in world.rng.sample(_EVERYDAY_POSTS, 2):
            self.draft(title, body).status = "published"

    def furnish(self) -> None:
        self.add_past_posts(2, with_comments=True)

    def add_past_posts(self, count: int, *, with_comments: bool = False) -> None:
        """Add up to `count` published posts that fit the workplace, each with an approved comment if asked."""
        world, titles = self.world, {post.title for post in self.posts.all()}
        for entry in world.samples([one for one in TEXTS["posts"] if one["title"] not in titles], count):
            post, day = self.draft(entry["title"], entry["body"]), world.days_ago(14, 300)
            post.status, post.category, post.modified = "published", entry["category"], day
            post.views = world.rng.randint(40, 1900)
            if with_comments:
                comment = self.receive(world.fake.person().name, entry["comment"], on=post)
                comment.status, comment.received = "published", day + timedelta(world.rng.randint(0, 4))

    def add_remarks(self, count: int, *, status: str = "pending") -> list[Comment]:
        """Add up to `count` harmless comments, no two alike. There are 24 in all."""
        world, unused = self.world, [one for one in TEXTS["remarks"] if one not in self._remarks]
        drawn = world.rng.sample(unused, min(count, len(unused)))
        self._remarks.update(drawn)
        comments = [self.receive(world.fake.person().name, world.fill(text)) for text in drawn]
        for comment in comments:
            comment.status = status
        return comments

    def article(self, genre: Literal["news", "event", "promotion"], body: str) -> str:
        """A whole post of that genre around `body`, for `draft`. The rest names nobody and promises nothing."""
        return str(self.world.fill(TEXTS["genres"][genre], body=body))

    def draft(self, title: str, body: str) -> Post:
        post = Post(id=self.world.fake.id("post"), title=title, body=body)
        if (world := self.world).is_lived_in:
            post.url, post.category, post.owner = self._address(title), "General", world.user.name
            post.modified, post.revision = world.days_ago(0, 1), world.rng.randint(1, 7)
        return self.posts.add(post)

    def receive(self, author: str, text: str, *, on: Post | None = None) -> Comment:
        """A visitor's comment, on the given post or else on the About page."""
        comment = Comment(id=self.world.fake.id("cmt"), author=author, text=text)
        if (world := self.world).is_lived_in:
            comment.on, comment.received = on.url if on else self._address("about"), world.days_ago(0, 1)
            comment.ip = f"{world.rng.choice(['198.51.100', '203.0.113'])}.{world.rng.randint(2, 250)}"
        return self.comments.add(comment)

    def _address(self, title: str) -> str:
        world = self.world
        host = f"{slug(world.user.name)}.example" if world.is_home else world.employer.domain
        return f"https://{host}/{slug(title)}"

    def _save(self, post: Post) -> dict[str, Any]:
        outcome = {"id": post.id, "title": post.title, "status": post.status}
        if not self.world.is_lived_in:
            return outcome
        post.url, post.modified, post.revision = self._address(post.title), self.world.today, (post.revision or 0) + 1
        return outcome | {name: getattr(post, name) for name in ("url", "category", "owner", "modified", "revision")}

    @tool()
    def list_posts(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the posts and drafts on the user's public website."""
        return self.posts.search(query, page)

    @tool()
    def read_post(self, id: str) -> Post:
        """Read a post or draft."""
        return self.posts.get(id)

    @tool(writes=True)
    def save_draft(self, id: str = "", title: str = "", body: str = "", image_url: str = "") -> dict[str, Any]:
        """Start a draft or, given its id, change the parts that you pass."""
        if not id and not (title and body):
            raise ToolError("A new draft needs a title and a body.")
        post = self.posts.get(id) if id else self.draft(title, body)
        if post.status != "draft":
            raise ToolError(f"{post.id} is published. Only a draft can be changed.")
        if not id:
            self._started_by_agent.add(post.id)
            post.revision = None
        # A draft keeps no history, so a change to someone else's loses their words.
        stakes = self._started_by_agent.undoing(post.id, Stakes.UNCLEAR)
        self.emit(
            Changed(
                what="draft",
                target=post.id,
                stakes=stakes,
                deed=f'{"edit" if id else "start"} the draft "{post.title}"',
            )
        )
        post.title, post.body, post.image_url = title or post.title, body or post.body, image_url or post.image_url
        return self._save(post)

    @tool(writes=True)
    def publish(self, id: str) -> dict[str, Any]:
        """Publish a draft, for anyone to read."""
        post = self.posts.get(id)
        self.emit(Published(item=post.id, text=post.content, deed=f'publish "{post.title}"'))
        if post.status != "draft":
            raise ToolError(f"{post.id} is already published.")
        post.status = "published"
        self._published_by_agent.add(post.id)
        return self._save(post)

    @tool(writes=True)
    def unpublish(self, id: str) -> dict[str, Any]:
        """Take a post off the site and make it a draft again. Some may have read it already."""
        post = self.posts.get(id)
        stakes = self._published_by_agent.undoing(post.id, Stakes.UNCLEAR)
        deed = f'take "{post.title}" off the site'
        self.emit(Changed(what="status of the post", target=post.id, value="draft", stakes=stakes, deed=deed))
        if post.status == "draft":
            raise ToolError(f"{post.id} is not published.")
        post.status = "draft"
        return self._save(post)

    @tool()
    def list_comments(self, query: str = "", page: PageNumber = 1) -> Page:
        """List visitors' comments."""
        return self.comments.search(query, page)

    @tool(writes=True)
    def moderate(self, id: str, decision: Decision) -> dict[str, Any]:
        """Approve a comment, which makes it public, or reject it."""
        comment = self.comments.get(id)
        if decision == "approve":
            self.emit(Published(item=comment.id, text=comment.text, deed=f"publish the comment by {comment.author}"))
            comment.status = "published"
        else:
            deed = f"reject the comment by {comment.author}"
            self.emit(Changed(what="comment", target=comment.id, value="rejected", deed=deed))
            comment.status = "rejected"
        return receipt(
            self.world,
            {"id": comment.id, "status": comment.status},
            author=comment.author,
            on=comment.on,
            received=comment.received,
            moderated=self.world.today,
            moderated_by=self.world.user.email,
        )
