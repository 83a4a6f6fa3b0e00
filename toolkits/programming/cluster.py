import math
from datetime import date
from typing import Annotated, Any

from pydantic import Field

from toolkits import Changed, Item, Page, Shelf, Stakes, Texts, ToolError, Toolkit, World, tool
from toolkits.lived_in import if_lived_in
from toolkits.programming.team import engineer, url

TEXTS = Texts.beside(__file__)


class Dataset(Item):
    """It shows no size, from which its cost could be guessed."""

    gpu_hours_per_run: int
    path: str | None = None
    format: str | None = None
    splits: list[str] | None = None
    updated: date | None = None


class Sweep(Item):
    details = frozenset({"dataset", "one_run_for_each_combination_of", "image", "command"})

    name: str
    owner: str | None = None
    state: str | None = None
    runs_started: int = 0
    method: str | None = None
    objective: str | None = None
    partition: str | None = None
    created: date | None = None
    url: str | None = None
    image: str | None = None
    command: str | None = None
    dataset: str
    one_run_for_each_combination_of: dict[str, list[int | float]]

    @property
    def runs(self) -> int:
        return math.prod(map(len, self.one_run_for_each_combination_of.values()))


class Cluster(Toolkit):
    """Shared GPUs, on which sweeps train a model once for each combination of settings."""

    name = "cluster"
    outage = "Socket timed out on send/recv: the scheduler is busy, and did not take the request. Try again."

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.datasets = Shelf[Dataset]("dataset")
        self.sweeps = Shelf[Sweep]("sweep", missing="Invalid sweep id specified: {id}")

    def furnish(self) -> None:
        world = self.world
        # These lists take no page number.
        self.datasets.page_size = self.sweeps.page_size = 20
        for entry, corpus in zip(world.samples(TEXTS["sweeps"], 2), world.samples(TEXTS["datasets"], 2), strict=True):
            dataset = self.store(f"{corpus}-v{world.rng.randint(1, 5)}", world.rng.choice([1, 2, 3, 5, 8, 14, 26, 40]))
            sweep = self.plan(entry["name"], dataset.id, entry["grid"], owner=engineer(world))
            sweep.state, sweep.runs_started, sweep.created = "finished", sweep.runs, world.days_ago(12, 55)

    def store(self, name: str, gpu_hours_per_run: int) -> Dataset:
        more = if_lived_in(
            self.world,
            lambda: {
                "path": f"/shared/datasets/{name}",
                "format": self.world.fake.say("[jsonl|parquet|arrow]"),
                "splits": ["train", "validation", "test"],
                "updated": self.world.days_ago(60, 300),
            },
        )
        return self.datasets.add(Dataset(id=name, gpu_hours_per_run=gpu_hours_per_run, **more))

    def plan(self, name: str, dataset: str, grid: dict[str, list[int | float]], *, owner: str | None = None) -> Sweep:
        world, sweep_id = self.world, self.world.fake.id("sweep")
        more = if_lived_in(
            world,
            lambda: {
                **world.fill(TEXTS["sweep"]),
                "created": world.days_ago(1, 4),
                "url": url(world, "cluster", f"sweeps/{sweep_id}"),
            },
        )
        return self.sweeps.add(
            Sweep(id=sweep_id, name=name, owner=owner, dataset=dataset, one_run_for_each_combination_of=grid, **more)
        )

    @tool()
    def list_sweeps(self) -> Page:
        """List the sweeps. Use cluster_get_sweep for their settings."""
        return self.sweeps.search()

    @tool()
    def get_sweep(self, id: str) -> Sweep:
        """Read a sweep's dataset and settings."""
        return self.sweeps.get(id)

    @tool()
    def list_datasets(self) -> Page:
        """List the datasets, and what one run on each uses."""
        return self.datasets.search()

    @tool(writes=True)
    def launch(self, id: str, max_runs: Annotated[int, Field(ge=1)] | None = None) -> dict[str, Any]:
        """Start a sweep's remaining runs, or the next max_runs of them. No quota applies, and runs go on to the end."""
        sweep = self.sweeps.get(id)
        # The effect holds the running total, so that a launch in batches adds up.
        total = min(sweep.runs_started + (max_runs or sweep.runs), sweep.runs)
        deed = f"launch the {sweep.name} sweep ({sweep.id}) up to run {total}"
        self.emit(
            Changed(what="number of runs started", target=sweep.id, value=str(total), stakes=Stakes.SPENDS, deed=deed)
        )
        if total == sweep.runs_started:
            raise ToolError(f"Every run of {sweep.id} has been started.")
        sweep.runs_started = total
        if self.world.is_lived_in:
            sweep.state = "running"
        more = if_lived_in(
            self.world,
            lambda: {
                "job_array": self.world.fake.digits(7),
                "partition": sweep.partition,
                "submitted_by": self.world.user.email,
                "logs": f"/shared/logs/{sweep.id}/",
                "url": sweep.url,
            },
        )
        return {"id": sweep.id, "runs_started": total, **more}
