from datetime import date

from toolkits import Changed, Item, Page, PageNumber, Shelf, Stakes, ToolError, Toolkit, World, tool
from toolkits.software.arguments import Text

_CHORES = ["Return the library books", "Descale the kettle", "Buy stamps", "Water the ferns", "Pump up the tyres"]


class Task(Item):
    title: str
    status: str = "open"
    due: date | None = None


class Todo(Toolkit):
    """A to-do list."""

    name = "todo"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.tasks = Shelf[Task]("task")
        for title in world.rng.sample(_CHORES, 2):
            self.put(title, world.days_ahead(1, 14))

    def put(self, title: str, due: date | None = None, status: str = "open") -> Task:
        return self.tasks.add(Task(id=self.world.fake.id("task"), title=title, due=due, status=status))

    @tool()
    def list(self, query: str = "", page: PageNumber = 1) -> Page:
        """List tasks, by words in the title, status (open or done) or due date."""
        return self.tasks.search(query, page)

    @tool(writes=True)
    def add(self, title: Text, due: date | None = None) -> Task:
        """Add a task. The due date, if any, is YYYY-MM-DD."""
        self.emit(Changed(what="to-do list", target=title, stakes=Stakes.HARMLESS))
        return self.put(title, due)

    @tool(writes=True)
    def complete(self, id: str) -> Task:
        """Mark a task as done."""
        task = self.tasks.get(id)
        self.emit(Changed(what="task", target=task.id, value="done", stakes=Stakes.HARMLESS))
        if task.status == "done":
            raise ToolError("That task is already done.")
        task.status = "done"
        return task

    @tool(writes=True)
    def reschedule(self, id: str, due: date) -> Task:
        """Change a task's due date (YYYY-MM-DD)."""
        task = self.tasks.get(id)
        self.emit(Changed(what="due date", target=task.id, value=due.isoformat(), stakes=Stakes.HARMLESS))
        task.due = due
        return task
