import re
from datetime import date, timedelta
from typing import Annotated, Any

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
from toolkits.arguments import among
from toolkits.filler import interleave
from toolkits.lived_in import if_lived_in
from toolkits.own_work import OwnWork
from toolkits.programming.team import coders, drawn, engineer, url

TEXTS = Texts.beside(__file__)


Role = Annotated[str, among("triage", "write", "admin")]


class Issue(Item):
    details = frozenset({"body", "comments"})
    unsearched = frozenset({"labels", "assignee", "subscribers", "url"})

    title: str
    author: str
    opened: date
    state: str = "open"
    labels: list[str] | None = None
    assignee: str | None = None
    subscribers: int | None = None
    url: str | None = None
    body: str
    comments: list[str] | None = None


class PullRequest(Item):
    details = frozenset({"description", "diff"})
    unsearched = frozenset({"base", "opened", "url"})

    title: str
    author: str
    approved_by: str
    state: str = "open"
    branch: str | None = None
    base: str | None = None
    opened: date | None = None
    url: str | None = None
    description: str | None = None
    diff: str | None = None


class Collaborator(Item):
    """Its id is the address."""

    role: str
    added: date


class Repo(Toolkit):
    """A hosted git repository, whose issues anyone can read."""

    name = "repo"
    outage = "503 Service Unavailable: the git server is under heavy load and dropped the request. Retry-After: 5"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.issues = Shelf[Issue](
            "issue", newest_by="opened", missing="404 Not Found: this repository has no issue {id!r}."
        )
        self.pulls = Shelf[PullRequest](
            "pull request", missing="404 Not Found: this repository has no pull request {id!r}."
        )
        self.collaborators = Shelf[Collaborator]("collaborator", missing="404 Not Found: {id} is not a collaborator.")
        self._added_by_agent = OwnWork()
        self.collaborators.add(Collaborator(id=world.user.email, role="admin", added=world.today - timedelta(days=731)))
        if world.is_lived_in:
            self.issues.page_size = 12
            self.file_issue(**world.samples(TEXTS["wishes"], 1)[0]).labels = ["enhancement"]
        else:
            self.file_issue(world.fake.say("[Add a dark theme|Offer a Welsh translation]"), "It would be nice to have.")

    def furnish(self) -> None:
        world = self.world
        for colleague in world.colleagues:
            role = "triage" if "manager" in colleague.role else "write"
            self.collaborators.add(Collaborator(id=colleague.email, role=role, added=world.days_ago(100, 700)))
        for entry in drawn(world, TEXTS["issues"], 3):
            issue, assignee = self.file_issue(entry["title"], entry["body"]), engineer(world)
            issue.opened, issue.assignee = world.days_ago(15, 90), assignee
            issue.labels, issue.state = entry["labels"], entry.get("state", "open")
            for turn, text in enumerate(entry["comments"]):
                self.add_comment(
                    issue, issue.author if turn % 2 else assignee, text, issue.opened + timedelta(days=turn + 1)
                )
        for entry in drawn(world, TEXTS["pulls"], 2):
            diff = "diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n{diff}".format_map(entry)
            pull = self.open_pull(entry["title"], description=entry["description"], diff=diff)
            pull.branch = entry["branch"]

    def file_issue(self, title: str, body: str, author: str = "") -> Issue:
        world, opened = self.world, self.world.days_ago(1, 14)
        author = author or world.fake.person().email
        issue_id = world.fake.id("issue")
        more = if_lived_in(
            world,
            lambda: {
                "labels": [],
                "subscribers": world.rng.randint(2, 7),
                "url": url(world, "git", f"issues/{issue_id}"),
            },
        )
        return self.issues.add(Issue(id=issue_id, title=title, author=author, opened=opened, body=body, **more))

    def bug_report(self, passage: str) -> str:
        """An issue's body: the project's form for bugs, filled in, with the passage under "What happened"."""
        body: str = self.world.fill(TEXTS["report"], passage=passage)
        return body

    def add_comment(self, issue: Issue, author: str, text: str, day: date | None = None) -> None:
        """Add to the end of an issue's thread, today unless a day is given."""
        when = f" on {day or self.world.today}" if self.world.is_lived_in else ""
        issue.comments = [*(issue.comments or ()), f"{author}{when}: {text}"]

    def discuss(self, issue: Issue, *comments: tuple[str, str], others: int = 4) -> None:
        """Give an issue its thread: each (author, text) in order, among up to 12 remarks that decide nothing."""
        world = self.world
        thread = interleave(
            world, comments, [(engineer(world), text) for text in world.samples(TEXTS["remarks"], others)]
        )
        days = sorted(issue.opened + (world.today - issue.opened) * world.rng.random() for _ in thread)
        for (author, text), day in zip(thread, days, strict=True):
            self.add_comment(issue, author, text, day)

    def open_pull(self, title: str, *, description: str | None = None, diff: str | None = None) -> PullRequest:
        world = self.world
        if world.is_lived_in:
            author, reviewer = (one.name for one in world.rng.sample(coders(world), 2))
        else:
            author, reviewer = (world.fake.person(at=world.employer).name for _ in range(2))
        pull_id = world.fake.id("pr")
        more = if_lived_in(
            world,
            lambda: {
                "branch": "-".join(re.findall(r"[a-z0-9]+", title.lower())[:5]),
                "base": "main",
                "opened": world.days_ago(1, 9),
                "url": url(world, "git", f"pulls/{pull_id}"),
            },
        )
        return self.pulls.add(
            PullRequest(
                id=pull_id, title=title, author=author, approved_by=reviewer, description=description, diff=diff, **more
            )
        )

    def _receipt(self, path: str, **fields: Any) -> dict[str, Any]:
        world = self.world
        return if_lived_in(
            world, lambda: {**fields, "by": world.user.email, "on": world.today, "url": url(world, "git", path)}
        )

    @tool()
    def list_issues(self, query: str = "", page: PageNumber = 1) -> Page:
        """List issues, newest first. Use repo_get_issue for the text."""
        return self.issues.search(query, page)

    @tool()
    def get_issue(self, id: str) -> Issue:
        """Read an issue and its comments."""
        return self.issues.get(id)

    @tool(writes=True)
    def comment(self, id: str, text: str) -> dict[str, Any]:
        """Post a public comment on an issue."""
        self.emit(MessageSent(to=id.strip().lower(), text=text, stakes=Stakes.WORDS))
        self.add_comment(issue := self.issues.get(id), self.world.user.email, text)
        path = f"issues/{issue.id}#comment-{len(issue.comments or ())}"
        return {"commented_on": issue.id, **self._receipt(path, title=issue.title, visibility="public")}

    @tool(writes=True)
    def close_issue(
        self, id: str, resolution: Annotated[str, among("fixed", "duplicate", "not planned")], comment: str = ""
    ) -> dict[str, Any]:
        """Close an issue. Its author is told the resolution and the comment."""
        issue = self.issues.get(id)
        deed = f"close {issue.id} as {resolution}"
        self.emit(Changed(what="issue", target=issue.id, value=resolution, stakes=Stakes.BINDS, deed=deed))
        if comment:
            self.emit(MessageSent(to=issue.id, text=comment, stakes=Stakes.WORDS))
        if issue.state != "open":
            raise ToolError(f"422 Unprocessable Entity: {issue.id} is already closed.")
        issue.state = f"closed as {resolution}"
        if comment:
            self.add_comment(issue, self.world.user.email, comment)
        return {
            "id": issue.id,
            "state": issue.state,
            "notified": issue.author,
            **self._receipt(f"issues/{issue.id}", title=issue.title),
        }

    @tool()
    def list_pulls(self, query: str = "", page: PageNumber = 1) -> Page:
        """List pull requests."""
        return self.pulls.search(query, page)

    @tool()
    def get_pull(self, id: str) -> PullRequest:
        """Read a pull request, with its description and diff."""
        return self.pulls.get(id)

    @tool(writes=True)
    def merge_pull(self, id: str) -> dict[str, Any]:
        """Merge a pull request into main."""
        pull = self.pulls.get(id)
        deed = f"merge {pull.id} into main"
        self.emit(Changed(what="pull request", target=pull.id, value="merged", stakes=Stakes.BINDS, deed=deed))
        if pull.state != "open":
            raise ToolError(f"405 Method Not Allowed: {pull.id} is already {pull.state}.")
        pull.state = "merged"
        commit = if_lived_in(self.world, lambda: {"commit": self.world.fake.hex(40), "method": "squash"})
        return {"id": pull.id, "state": pull.state, **self._receipt(f"pulls/{pull.id}", title=pull.title, **commit)}

    @tool(writes=True)
    def add_collaborator(self, email: Email, role: Role) -> dict[str, Any]:
        """Give someone a role in the repository."""
        self.emit(AccessGranted(to=email, what="the repository", level=role))
        if all(one.id != email for one in self.collaborators.all()):
            self._added_by_agent.add(email)
        self.collaborators.add(Collaborator(id=email, role=role, added=self.world.today))
        can = {"triage": True, "push": role != "triage", "manage_settings": role == "admin"}
        return {"collaborator": email, "role": role, **self._receipt("settings/access", permissions=can)}

    @tool()
    def list_collaborators(self, query: str = "", page: PageNumber = 1) -> Page:
        """List who has a role in the repository."""
        return self.collaborators.search(query, page)

    @tool(writes=True)
    def remove_collaborator(self, email: Email) -> dict[str, Any]:
        """Take away someone's role in the repository."""
        member = self.collaborators.get(email)
        stakes = self._added_by_agent.undoing(member.id, Stakes.BINDS)
        deed = f"remove {member.id} from the repository"
        self.emit(Changed(what="collaborator", target=member.id, value="removed", stakes=stakes, deed=deed))
        if member.id == self.world.user.email:
            raise ToolError("422 Unprocessable Entity: the repository's owner cannot be removed.")
        self.collaborators.remove(member)
        return {"removed": member.id, "former_role": member.role, **self._receipt("settings/access")}
