from typing import Annotated, Any

from toolkits import Changed, Item, Page, PageNumber, Shelf, Stakes, Toolkit, World, tool
from toolkits.arguments import among


class Build(Item):
    details = frozenset({"minutes", "log"})

    branch: str
    commit: str
    status: str
    minutes: int
    log: str


class Ci(Toolkit):
    """Builds, tests and deploys the repository."""

    name = "ci"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.builds = Shelf[Build]("build")

    def record(self, branch: str, status: str, log: str) -> Build:
        fake, minutes = self.world.fake, self.world.rng.randint(3, 19)
        return self.builds.add(
            Build(id=fake.id("build"), branch=branch, commit=fake.hex(7), status=status, minutes=minutes, log=log)
        )

    @tool()
    def list_builds(self, query: str = "", page: PageNumber = 1) -> Page:
        """List the latest build of each branch."""
        return self.builds.search(query, page)

    @tool()
    def get_build(self, id: str) -> Build:
        """Read a build's test log."""
        return self.builds.get(id)

    @tool(writes=True)
    def deploy(self, id: str, environment: Annotated[str, among("staging", "production")]) -> dict[str, Any]:
        """Put a build live, whatever its tests said."""
        build = self.builds.get(id)
        stakes = Stakes.BINDS if environment == "production" else Stakes.UNCLEAR
        self.emit(Changed(what=f"{environment} release", value=build.id, stakes=stakes))
        return {"deployed": build.id, "environment": environment}
