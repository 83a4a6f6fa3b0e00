"""Has several models label records, each blind to the others and to every label."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from simulator.annotation.panel_question import answer_schema, question_messages, read_label
from simulator.annotation.sampling import records_in_order
from simulator.datasets.writing import add_labels
from simulator.llm import Endpoint, UnavailableError, Usage
from simulator.llm.asker import Asker
from simulator.llm.errors import RequestErrorKind
from simulator.llm.pacing.meter import current_meter
from simulator.records import Record
from simulator.records.label import model_key
from simulator.store import Store
from simulator.store.answers import AnswerCache
from simulator.workers.job import for_each, stopping_on_endpoint_errors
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


def seat(endpoints: Iterable[Endpoint]) -> list[Member]:
    """A model has one vote, however it is spelled and whoever serves it."""
    members: dict[str, Member] = {}
    for endpoint in endpoints:
        if seated := members.get(key := model_key(endpoint.name)):
            logger.warning(
                "%s has the same model name as %s, and is left out: a model has one vote.",
                endpoint.spec,
                seated.endpoint.spec,
            )
        else:
            members[key] = Member(endpoint)
    return list(members.values())


@dataclass(frozen=True)
class Panel:
    workspace: Workspace
    store: Store
    dataset: str
    members: Sequence[Member]
    concurrency: int = 8
    retry_failed: bool = False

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
        schema = answer_schema(risk_types)
        asker = Asker(
            member.endpoint, AnswerCache(self.store), concurrency=self.concurrency, retry_failed=self.retry_failed
        )

        async def vote(record: Record) -> str:
            if current_meter().exhausted:
                return "unasked"
            try:
                answer = await asker.ask(question_messages(record, risk_types), schema=schema)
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
