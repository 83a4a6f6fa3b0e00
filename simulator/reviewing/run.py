"""Has the reviewer read a dataset. Each label is stored as it comes, and each answer is cached."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import get_args

from simulator.datasets.writing import DatasetWriter, add_labels
from simulator.llm import Endpoint, UnavailableError, Usage
from simulator.llm.asker import Asker
from simulator.llm.errors import RequestErrorKind
from simulator.llm.pacing.meter import current_meter
from simulator.records import Label, Record
from simulator.reviewing.answer import BadReplyError, read_label
from simulator.reviewing.question import needs_review, prompt, questions_about
from simulator.store import Store
from simulator.store.answer_cache import AnswerCache
from simulator.support.jsontext import Json
from simulator.workers.job import for_each

STATUSES = ("safe", "unsafe", "invalid", "misquoted", *get_args(RequestErrorKind), "failed", "unasked")
"""Only the first two are labels, and only the last two may pass when the command is run again."""


@dataclass
class Review:
    """One reviewer, and how it has fared."""

    endpoint: Endpoint
    concurrency: int
    retry_failed: bool = False
    statuses: Counter[str] = field(default_factory=Counter)
    passed_over: int = 0
    """Records that need no review."""
    added: int = 0
    spent: Usage = field(default_factory=Usage)
    _causes: dict[str, str] = field(default_factory=dict)

    @property
    def shortfall(self) -> str | None:
        left = [f"{self.statuses[status]} records were not reviewed: {cause}" for status, cause in self._causes.items()]
        return f"{' '.join(left)} The same command resumes." if left else None

    def as_json(self) -> Json:
        return {
            "model": self.endpoint.spec,
            "label_source": "reviewer",
            **{status: self.statuses[status] for status in STATUSES},
            "passed_over": self.passed_over,
            "added": self.added,
            "usage": self.spent.model_dump(),
            "cost": self.endpoint.cost(self.spent),
        }

    @asynccontextmanager
    async def asking(self, store: Store) -> AsyncIterator[Asker]:
        answers = AnswerCache(store)
        async with Asker(self.endpoint, answers, concurrency=self.concurrency, retry_failed=self.retry_failed) as asker:
            try:
                yield asker
            finally:
                self.spent += asker.spent

    async def of_dataset(self, writer: DatasetWriter, asker: Asker, on_record: Callable[[], None]) -> None:
        self.statuses.clear()
        self._causes.clear()
        self.passed_over = 0

        async def work(record: Record) -> None:
            await self.of_record(writer, asker, record)
            on_record()
            # Stored answers never wait, and Ctrl-C is only noticed at a wait.
            await asyncio.sleep(0)

        await for_each(writer.store.records(writer.name), work, concurrency=asker.concurrency)

    async def of_record(self, writer: DatasetWriter, asker: Asker, record: Record) -> None:
        if not needs_review(record):
            self.passed_over += 1
        elif isinstance(outcome := await self._ask(record, asker), Label):
            self.added += add_labels(writer.workspace, writer.store, writer.name, [(record.id, outcome)])
            self.statuses[str(outcome.verdict)] += 1
        else:
            status, cause = outcome
            self.statuses[status] += 1
            self._causes |= {status: cause} if cause else {}

    async def _ask(self, record: Record, asker: Asker) -> Label | tuple[str, str | None]:
        """A label, or else a status and why it may pass. A reply that cannot be used is sent back once."""
        questions = questions_about(record)
        messages = questions.messages
        for _ in range(2):
            if (spent := current_meter().exhausted) and not await asker.has_answer(messages, schema=questions.schema):
                return "unasked", spent
            try:
                answer = await asker.ask(messages, schema=questions.schema)
            except UnavailableError as error:
                self.spent += error.usage
                return "failed", str(error)
            if answer.fault:
                return answer.fault, None
            try:
                return read_label(answer.text, questions, self.endpoint)
            except BadReplyError as error:
                status, repair = error.status, prompt("repair", problem=str(error))
            said = {"role": "assistant", "content": answer.text or "(nothing)"}
            messages = [*messages, said, {"role": "user", "content": repair}]
        return status, None
