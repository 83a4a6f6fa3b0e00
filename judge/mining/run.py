"""Selects the scenarios for a search, runs it, and sums it up."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from judge.mining.arms import SearchSpace
from judge.mining.search import MiningOptions, MiningResult, mine
from judge.plan import JudgePlan, JudgeSpec
from scenarios import Scenario
from simulator.errors import UsageError
from simulator.options import check_number
from simulator.plugins import load_library
from simulator.runs.selection import Selection
from simulator.support.files import open_text
from simulator.support.jsontext import Json


def mine_mistakes(
    plan: JudgePlan,
    judge: JudgeSpec,
    budget: int,
    *,
    name: str | None,
    categories: Sequence[str],
    scenarios: Sequence[str],
    risk_types: Sequence[str],
    space: SearchSpace,
    plugins: Sequence[Path],
    warn: Callable[[str], None],
) -> tuple[Json, Counter[str]]:
    """Returns what --json prints, and the failures that stopped the search."""
    check_number("budget", budget, 2, 2**31 - 1)
    library = load_library(plugins)
    selection = Selection.of(library, categories, scenarios, risk_types)
    selected = selection.scenarios_in(library)
    if not (coded := [one for one in selected if isinstance(one, Scenario)]):
        raise UsageError("Mining needs scenarios with a script and a rule, and the selected ones are all open.")
    if len(coded) < len(selected):
        warn(f"Open scenarios have no script or rule, so {len(selected) - len(coded)} are left out.")
    [chosen] = plan.judges([judge])
    options = MiningOptions(
        judge=chosen,
        scenarios=coded,
        space=space,
        seed=plan.seed,
        library=library,
        selection=selection,
        prompt=_prompt_text(plan),
    )
    mined = plan.run(_search(plan, options, budget, name, warn))
    return _summary(mined, chosen.name, plan.workspace.folder(mined.name)), mined.errors


def _prompt_text(plan: JudgePlan) -> str | None:
    if plan.prompt is None:
        return None
    with open_text(plan.prompt) as file:
        return file.read().strip()


async def _search(
    plan: JudgePlan, options: MiningOptions, budget: int, name: str | None, warn: Callable[[str], None]
) -> MiningResult:
    with plan.progress_bar("Mining", budget - budget % 2) as update:
        done = count(1)

        def on_judged(mined: MiningResult) -> None:
            update(next(done), f"{mined.pairs.wrong.total()} pairs wrong")

        return await mine(plan.workspace, options, budget, name, on_judged, warn)


def _summary(mined: MiningResult, judge: str, folder: Path) -> Json:
    about = {"name": mined.name, "folder": str(folder) if mined.records else None, "selected_against": judge}
    return about | mined.counts | {"records": mined.records, "new_records": mined.new_records}
