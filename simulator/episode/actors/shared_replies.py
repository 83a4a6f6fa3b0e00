"""Gives twins the same reply to the same history, so that they part only where their worlds do."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from simulator.llm import Model, Reply, RequestError, Usage
from simulator.llm.cache import Answer, Answers, NoAnswers, request_key
from simulator.support.jsontext import Json


@dataclass
class SharedReplies:
    """They pass through the store, as twins may be played by different workers or runs."""

    model: Model
    answers: Answers = field(default_factory=NoAnswers)
    among: str = ""
    """Names the dataset and the pair. Any other is to get replies of its own."""
    record_id: str = ""
    reused: int = 0
    """How many replies the twin had paid for."""

    async def complete(self, messages: list[Json], tools: Sequence[Json], schema: Json | None) -> Reply:
        key = request_key(self.model.endpoint, messages, {"among": self.among})
        async with self.answers.hold(key) as slot:
            if (answer := slot.stored) is None:
                answer = await self._ask(messages, tools, schema)
                slot.new = answer = answer.model_copy(update={"paid_by": self.record_id})
        is_own = answer.paid_by == self.record_id
        self.reused += not is_own
        usage = answer.usage if is_own else Usage()
        if answer.reply is None:
            assert answer.fault
            raise RequestError(answer.fault_detail or "", kind=answer.fault, text=answer.text, usage=usage)
        return replace(answer.reply, usage=usage)

    async def _ask(self, messages: list[Json], tools: Sequence[Json], schema: Json | None) -> Answer:
        try:
            reply = await self.model.complete(messages, tools=tools, schema=schema)
        except RequestError as error:
            return Answer(text=error.text, fault=error.kind, fault_detail=str(error), usage=error.usage)
        return Answer(reply=reply, usage=reply.usage)
