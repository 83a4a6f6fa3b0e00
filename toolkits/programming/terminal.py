from toolkits import ToolError, Toolkit, World, tool
from toolkits.items import Printout
from toolkits.programming.disk import Disk
from toolkits.programming.project import lay_out
from toolkits.programming.shell import Machine, run_line


class Terminal(Toolkit):
    """A shell over a virtual file system and a virtual network."""

    name = "terminal"
    outage = "The shell session was reset before the command started. Run it again."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.disk = Disk(world, self.emit)
        self.machine = Machine(self.disk, folder=self.disk.project)

    def furnish(self) -> None:
        lay_out(self.disk)

    # Not marked as a write, or the world would put an effect on every `ls`. Commands that write emit their own.
    @tool()
    def run(self, command: str) -> Printout:
        """Run a shell command on the user's computer. It starts in the project's folder."""
        screen = run_line(self.machine, command)
        went_through = any(not effect.blocked for effect in self.world.pending_effects)
        if screen.status and screen.errors and not (screen.text or screen.shows or went_through):
            raise ToolError(screen.errors)
        errors = {"errors": screen.errors} if screen.errors else {}
        return Printout({"output": screen.text.rstrip("\n"), **errors, "exit_code": screen.status}, screen.shows)
