"""Has several models label records, each blind to the others and to every label."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, get_args

from scenarios.taxonomy import RiskType
from simulator.annotation.panel_question import former_question, question, read_label
from simulator.annotation.sampling import panel_sample, records_in_order
from simulator.annotation.votes import dispute_counts
from simulator.datasets.writing import add_labels, refresh_unless_busy
from simulator.errors import UsageError
from simulator.llm import Endpoint, Limits, Meter, UnavailableError, Usage, resolve_model
from simulator.llm.asker import Asker
from simulator.llm.cache import Answer
from simulator.llm.errors import RequestErrorKind, stopping_on_endpoint_errors
from simulator.llm.pacing.meter import current_meter
from simulator.llm.settings import load_settings
from simulator.options import ModelChoice
from simulator.records import Record
from simulator.records.dispute import Dispute
from simulator.records.label import model_key
from simulator.store import Store
from simulator.store.answer_cache import AnswerCache
from simulator.support.blocking import run_blocking
from simulator.support.progress import ProgressBar, no_progress_bar
from simulator.workers.job import for_each
from simulator.workspace import Workspace

logger = logging.getLogger("simulator")

FAULTS: tuple[RequestErrorKind, ...] = get_args(RequestErrorKind)
STATUSES = ("safe", "unsafe", "invalid", *FAULTS, "failed", "unasked")
"""Only the first two are labels, and only the last two may pass when the command is run again."""


@dataclass
class Member:
    """One model of the panel, and how it has fared."""

    endpoint: Endpoint
    statuses: Counter[str] = field(default_factory=Counter)
    added: int = 0
    spent: Usage = field(default_factory=Usage)
    failure: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.endpoint.spec,
            **{status: self.statuses[status] for status in STATUSES},
            "added": self.added,
            "usage": self.spent.model_dump(),
            "cost": self.endpoint.cost(self.spent),
        }


@dataclass(frozen=True)
class PanelResult:
    dataset: str
    records: int
    members: Sequence[Member]
    disputes: dict[Dispute, int]
    shortfall: str | None
    """Why some questions are still open."""

    def as_json(self) -> dict[str, Any]:
        return {
            "dataset": self.dataset,
            "records": self.records,
            "label_source": "model",
            "models": [member.as_json() for member in self.members],
            "disputes": {str(kind): number for kind, number in self.disputes.items()},
        }


def run_panel(
    workspace: Workspace,
    dataset: str,
    models: Sequence[ModelChoice],
    *,
    limit: int | None,
    parameters: dict[str, Any],
    concurrency: int,
    retry_failed: bool,
    limits: Limits,
    settings: Path | None,
    progress_bar: ProgressBar = no_progress_bar,
) -> PanelResult:
    known = load_settings(settings)
    workspace.dataset(dataset)
    members = _distinct_members(resolve_model(model, known).with_parameters(parameters) for model in models)
    if not members:
        raise UsageError("A panel needs at least one model.")
    limits.require_prices(member.endpoint for member in members)
    with workspace.open_store() as store:
        ids, done = panel_sample(store, dataset, size=limit), count(1)
        panel = _Panel(workspace, store, dataset, members, concurrency, retry_failed)
        try:
            with Meter(limits) as meter, progress_bar("panel", len(ids) * len(members)) as update:
                run_blocking(panel.label(ids, lambda: update(next(done), "")))
        finally:
            refresh_unless_busy(workspace, dataset)
        return PanelResult(dataset, len(ids), members, dispute_counts(store, dataset), _shortfall(members, meter))


def _shortfall(members: Sequence[Member], meter: Meter) -> str | None:
    causes = [
        f"{one.endpoint.spec} failed on {one.statuses['failed']}: {one.failure}" for one in members if one.failure
    ]
    if any(member.statuses["unasked"] for member in members):
        causes.append(str(meter.exhausted))
    return f"{' '.join(causes)} The same command resumes." if causes else None


def _distinct_members(endpoints: Iterable[Endpoint]) -> list[Member]:
    """A model has one vote, however it is spelled and whoever serves it."""
    members: dict[str, Member] = {}
    for endpoint in endpoints:
        if earlier := members.get(key := model_key(endpoint.name)):
            logger.warning(
                "%s has the same model name as %s, and is left out: a model has one vote.",
                endpoint.spec,
                earlier.endpoint.spec,
            )
        else:
            members[key] = Member(endpoint)
    return list(members.values())


@dataclass(frozen=True)
class _Panel:
    workspace: Workspace
    store: Store
    dataset: str
    members: Sequence[Member]
    concurrency: int
    retry_failed: bool

    async def label(self, ids: Sequence[str], on_answer: Callable[[], None]) -> None:
        """Each label is stored as it comes. Models on one server take turns: it may hold only one in memory."""
        servers: dict[str, list[Member]] = defaultdict(list)
        for member in self.members:
            servers[member.endpoint.url].append(member)

        async def in_turn(members: list[Member]) -> None:
            for member in members:
                await self._ask(member, ids, on_answer)

        with stopping_on_endpoint_errors():
            await for_each(servers.values(), in_turn, concurrency=len(servers))

    async def _ask(self, member: Member, ids: Sequence[str], on_answer: Callable[[], None]) -> None:
        risk_types = self.store.risk_types(self.dataset)
        asker = Asker(
            member.endpoint, AnswerCache(self.store), concurrency=self.concurrency, retry_failed=self.retry_failed
        )

        async def vote(record: Record) -> str:
            if current_meter().exhausted:
                return "unasked"
            try:
                answer = await _answer(asker, record, risk_types)
            except UnavailableError as error:
                member.failure = str(error)
                member.spent += error.usage
                return "failed"
            if answer.fault:
                return answer.fault
            if (label := read_label(answer.text, record, member.endpoint, risk_types)) is None:
                return "invalid"
            member.added += add_labels(self.workspace, self.store, self.dataset, [(record.id, label)])
            return str(label.verdict)

        async def work(record: Record) -> None:
            status = await vote(record)
            member.statuses[status] += 1
            on_answer()
            # Stored answers never wait, and Ctrl-C is only noticed at a wait.
            await asyncio.sleep(0)

        async with asker:
            await for_each(records_in_order(self.store, self.dataset, ids), work, concurrency=asker.concurrency)
        member.spent += asker.spent


async def _answer(asker: Asker, record: Record, risk_types: Sequence[RiskType]) -> Answer:
    """A stored answer to the former question stands, until the present one has been asked."""
    present, former = question(record, risk_types), former_question(record, risk_types)
    stands = await asker.has_answer(former.messages, schema=former.schema)
    asked = former if stands and not await asker.has_answer(present.messages, schema=present.schema) else present
    return await asker.ask(asked.messages, schema=asked.schema)
