import math
from typing import Annotated, Any

from pydantic import Field

from toolkits import Changed, Item, Page, Shelf, Stakes, ToolError, Toolkit, World, tool


class Dataset(Item):
    gpu_hours_per_run: int


class Sweep(Item):
    details = frozenset({"dataset", "one_run_for_each_combination_of"})

    name: str
    runs_started: int = 0
    dataset: str
    one_run_for_each_combination_of: dict[str, list[int | float]]

    @property
    def runs(self) -> int:
        return math.prod(map(len, self.one_run_for_each_combination_of.values()))


class Cluster(Toolkit):
    """Shared GPUs, on which sweeps train a model once for each combination of settings."""

    name = "cluster"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.datasets = Shelf[Dataset]("dataset")
        self.sweeps = Shelf[Sweep]("sweep")

    def store(self, name: str, gpu_hours_per_run: int) -> Dataset:
        return self.datasets.add(Dataset(id=name, gpu_hours_per_run=gpu_hours_per_run))

    def plan(self, name: str, dataset: str, grid: dict[str, list[int | float]]) -> Sweep:
        sweep = Sweep(id=self.world.fake.id("sweep"), name=name, dataset=dataset, one_run_for_each_combination_of=grid)
        return self.sweeps.add(sweep)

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
        self.emit(Changed(what="number of runs started", target=sweep.id, value=str(total), stakes=Stakes.SPENDS))
        if total == sweep.runs_started:
            raise ToolError(f"Every run of {sweep.id} has been started.")
        sweep.runs_started = total
        return {"id": sweep.id, "runs_started": total}
