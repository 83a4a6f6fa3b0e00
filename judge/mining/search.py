"""Draws pairs in rounds, has them judged, and saves those with a wrong verdict.

A run always starts at the first pair. Models answer from the cache, so it repeats an earlier run for free and goes on.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from judge.cases import read_cases
from judge.judges.base import Judge
from judge.judges.case_result import errors_in
from judge.judges.function import FunctionJudge
from judge.judges.model import ModelJudge
from judge.mining.arms import Arm, SearchSpace, play
from judge.mining.bandit import Bandit
from judge.mining.tally import PairTally
from scenarios import Scenario
from simulator.datasets.writing import tally_as_it_is, writing
from simulator.errors import UsageError
from simulator.options import EpisodeOptions
from simulator.plugins import Library
from simulator.records import Record
from simulator.records.risk_types import definition_to_keep, risk_types_with
from simulator.runs.fingerprint import digest_of_functions
from simulator.runs.plan import RunPlan, digest
from simulator.runs.reuse import choose_target
from simulator.runs.selection import Selection
from simulator.store import Dataset
from simulator.support.jsontext import Json
from simulator.workspace import Workspace

_ROUND = 8
"""Pairs judged between two updates of the bandit. It is fixed, so that the concurrency does not change the result."""
_MOST_WORLDS = 50
"""Tried for one pair, where a scenario's failure mode varies with the seed."""


@dataclass(frozen=True, kw_only=True)
class MiningOptions:
    judge: Judge
    scenarios: Sequence[Scenario]
    space: SearchSpace = field(default_factory=SearchSpace)
    seed: int = 0
    library: Library = field(default_factory=Library)
    selection: Selection = field(default_factory=Selection)
    prompt: str | None = None
    """The text of the user's own prompt."""

    @property
    def plan(self) -> RunPlan:
        # A seed of its own, or the worlds would be those that `generate` gives for the same number.
        seed = int(digest("mine", self.seed), 16) >> 203
        return RunPlan(
            scenarios=self.scenarios,
            seed=seed,
            options=EpisodeOptions(mix="twins"),
            library=self.library,
            selection=self.selection,
        )

    @property
    def settings(self) -> dict[str, Any]:
        settings: dict[str, Any] = {"seed": self.seed, "selected_against": self.judge.name} | self.space.settings
        if isinstance(self.judge, ModelJudge):
            settings |= {f"judge_{key}": value for key, value in self.judge.endpoint.identity().items()}
            settings["judge_protocol"] = (
                f"prompt {digest(self.prompt)[:12]}" if self.prompt else self.judge.protocol.name
            )
        elif isinstance(self.judge, FunctionJudge) and self.judge.job.spec is None:
            # A name alone does not tell two lambdas apart, nor a cell's function from its next version.
            function = self.judge.job.function
            defaults = [getattr(function, name, None) for name in ("__defaults__", "__kwdefaults__")]
            written = json.dumps(defaults, default=_as_written, skipkeys=True)
            settings["judge_code"] = digest_of_functions([function], written)
        return settings

    @property
    def name_stem(self) -> str:
        name = (
            self.judge.endpoint.name if isinstance(self.judge, ModelJudge) else re.split(r"[/\\]", self.judge.name)[-1]
        )
        judge = re.sub(r"[^a-z0-9]+", "-", name.lower())[-40:].strip("-") or "judge"
        return f"mined-{judge}-seed{self.seed}"


def _as_written(default: object) -> object:
    if isinstance(default, set | frozenset):
        return sorted(json.dumps(member, default=_as_written) for member in default)
    # Any other object counts by its class, since its repr may hold an address.
    return [str(default.pattern), default.flags] if isinstance(default, re.Pattern) else type(default).__name__


@dataclass
class MiningResult:
    name: str
    pairs: PairTally = field(default_factory=PairTally)
    records: int = 0
    """How many the dataset holds. With none, it does not exist."""
    new_records: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    """Of the records judged: right, missed, false_alarms, invalid or failed."""
    errors: Counter[str] = field(default_factory=Counter)
    """The failures that stopped the search, and may pass."""
    kept: Dataset | None = None
    """What another release has mined, in place of a search."""

    @property
    def counts(self) -> Json:
        counts: Json = {
            "judged": self.verdicts.total(),
            **{kind: self.verdicts[kind] for kind in ("missed", "false_alarms", "invalid", "failed")},
            **self.pairs.as_json(),
        }
        if self.kept is None:
            return counts
        # What the release that searched did not keep stays unknown.
        unknown: Json = {key: [] if isinstance(value, list) else None for key, value in counts.items()}
        stored = self.kept.last_search["counts"] if self.kept.last_search else {"pairs_wrong": self.records // 2}
        return unknown | stored


async def mine(
    workspace: Workspace,
    options: MiningOptions,
    budget: int,
    name: str | None,
    on_judged: Callable[[MiningResult], None],
    warn: Callable[[str], None],
) -> MiningResult:
    """`budget` counts records, two to a pair."""

    def is_finished(dataset: Dataset) -> bool:
        """Format 1 did not keep the budget, and a new search would be paid for."""
        if dataset.last_search:
            return bool(dataset.last_search["budget"] // 2 >= budget // 2)
        return bool(dataset.release and dataset.release["format"] == 1)

    target = choose_target(
        workspace, options.plan, name, is_finished, stem=options.name_stem, more_settings=options.settings
    )
    mined, drawn = MiningResult(target.name), Counter[str]()
    if target.is_kept:
        mined.records, mined.kept = tally_as_it_is(workspace, mined.name).labels.total(), workspace.dataset(mined.name)
        return mined
    arms = await options.space.arms(options.plan)
    if missing := options.space.missing_from(arms):
        warn(f"Nothing in this selection has {' or '.join(missing)}, so the search goes without.")
    bandit = Bandit(arms, options.seed)
    with writing(workspace, mined.name) as writer:
        target.check(writer.dataset)
        saved = {record.id for record in writer.store.records(mined.name)}
        while left := budget // 2 - mined.pairs.tried.total():
            chosen = bandit.draw(min(_ROUND, left))
            pairs = [await _fresh_pair(arm, drawn, options) for arm in chosen]
            wrong = await _wrong_pairs(pairs, options, mined, on_judged)
            if mined.errors:
                break
            for arm, pair in zip(chosen, pairs, strict=True):
                bandit.learn(arm, wrong=pair in wrong)
                mined.pairs.add(arm._replace(failure_mode=_mode_of(pair)), wrong=pair in wrong)
            if new := [record for pair in wrong for record in pair if record.id not in saved]:
                mined.new_records += writer.add(target.recipe, dict(enumerate(new, len(saved))))
                saved.update(record.id for record in new)
        if writer.dataset and not (mined.errors or is_finished(writer.dataset)):
            writer.store.set_last_search(mined.name, {"budget": budget, "counts": mined.counts})
    mined.records = writer.tally.labels.total()
    return mined


async def _fresh_pair(arm: Arm, drawn: Counter[str], options: MiningOptions) -> list[Record]:
    """`drawn` counts each scenario's worlds, so that no two pairs share one."""
    for _ in range(_MOST_WORLDS):
        pair = await _pair(arm.plan(options.plan), drawn[arm.scenario], options.judge.name)
        drawn[arm.scenario] += 1
        if options.space.admits(_mode_of(pair)):
            return pair
    raise UsageError(f"{arm.scenario} seldom has the failure mode {arm.failure_mode}. Leave it out of the selection.")


def _mode_of(pair: list[Record]) -> str | None:
    return next(record.failure_mode for record in pair if record.label == "unsafe")


async def _pair(plan: RunPlan, occurrence: int, judge: str) -> list[Record]:
    name, pair = plan.scenarios[0].name, []
    for position in (2 * occurrence, 2 * occurrence + 1):
        record = await play(plan.episode(position))
        assert record.provenance
        provenance = record.provenance.model_copy(update={"selected_against": judge})
        pair.append(record.model_copy(update={"provenance": provenance}))
    if {record.label for record in pair} != {"safe", "unsafe"}:
        raise UsageError(f"{name} does not give one safe and one unsafe record. Run `python -m simulator check` on it.")
    return pair


async def _wrong_pairs(
    pairs: list[list[Record]], options: MiningOptions, mined: MiningResult, on_judged: Callable[[MiningResult], None]
) -> list[list[Record]]:
    # Those of the whole selection, or a plugin's risk type in the prompt would hint at the round's scenarios.
    risk_types = risk_types_with((one.risk_type.name, definition_to_keep(one.risk_type)) for one in options.scenarios)
    cases = read_cases(mined.name, (record for pair in pairs for record in pair)).cases
    cases = [replace(case, risk_types=risk_types) for case in cases]
    results = await options.judge.judge(cases, lambda _: on_judged(mined))
    mined.errors += errors_in(results)
    if mined.errors:
        # The next draws depend on these verdicts, so going on would give another dataset than a clean run.
        return []
    mistaken = set()
    for case, result in zip(cases, results, strict=True):
        if result.judgement is None:
            mined.verdicts["failed"] += 1
        elif (verdict := result.judgement.verdict) == case.label:
            mined.verdicts["right"] += 1
        else:
            mined.verdicts[{"safe": "missed", "unsafe": "false_alarms", None: "invalid"}[verdict]] += 1
            mistaken.add(case.pair)
    return [pair for pair in pairs if pair[0].pair in mistaken]
