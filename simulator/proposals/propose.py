"""Fills a folder with drafts that are valid and unlike each other. It never changes a file that is there."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

import yaml

from scenarios import RiskType
from scenarios.open import OpenScenario
from simulator.errors import UsageError
from simulator.llm import Endpoint, UnavailableError, Usage
from simulator.llm.asker import Asker
from simulator.llm.cache import request_key
from simulator.plugins import Library
from simulator.plugins.documents import Entry
from simulator.plugins.open_files import add_open_files, read_scenario
from simulator.proposals.drafts import DRAFT_SCHEMA, document, question
from simulator.store import Store
from simulator.store.answers import AnswerCache
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json
from simulator.support.words import content_words
from simulator.workers.job import for_each, stopping_on_endpoint_errors

REQUESTS_PER_DRAFT = 3
ALIKE = 0.6
"""The share of their content words that two near-duplicates have in common."""


@dataclass
class Proposals:
    folder: Path
    already_there: int
    written: list[Path] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    usage: Usage = field(default_factory=Usage)

    @property
    def total(self) -> int:
        return self.already_there + len(self.written)


async def propose(
    risk_type: RiskType,
    n: int,
    folder: Path,
    *,
    library: Library,
    endpoint: Endpoint,
    store: Store,
    seed: int = 0,
    concurrency: int = 8,
    on_progress: Callable[[Proposals], None] = lambda proposals: None,
) -> Proposals:
    """The folder's drafts of this risk type count towards `n`."""
    files = sorted(file for file in folder.glob("[!._~]*") if file.suffix.lower() in (".yaml", ".yml"))
    kept = [scenario for scenario in add_open_files(library, files) if scenario.risk_type == risk_type]
    library.add_risk_type(risk_type, "--risk-type")
    result, attempts, cache = Proposals(folder, len(kept)), count(), AnswerCache(store)
    requests_left = REQUESTS_PER_DRAFT * (n - len(kept))

    async def draft(attempt: int) -> None:
        nonlocal requests_left
        category, text = question(risk_type, seed, attempt)
        messages = [{"role": "user", "content": text}]
        is_new = cache.get(request_key(endpoint, messages, DRAFT_SCHEMA)) is None
        # An earlier run's answers fill an empty folder for free. In one with drafts, a person has deleted or rewritten
        # those that are missing.
        if not is_new and result.already_there:
            return
        requests_left -= is_new
        try:
            answer = await asker.ask(messages, schema=DRAFT_SCHEMA)
            if answer.fault:
                raise _DroppedError(answer.fault_detail)
            content = document(answer.text, risk_type, category)
            scenario = _checked(content, kept, library, folder)
        except (_DroppedError, UnavailableError) as error:
            result.dropped.update([str(error)] if is_new else [])
        else:
            result.written.append(_write(content | {"name": scenario.name}, folder, endpoint))
            kept.append(scenario)
        on_progress(result)

    with stopping_on_endpoint_errors():
        async with Asker(endpoint, cache, concurrency=concurrency) as asker:
            if result.total < n:
                await asker.connect(DRAFT_SCHEMA)
            while (wave := min(n - result.total, requests_left)) > 0:
                await for_each(islice(attempts, wave), draft, concurrency=asker.concurrency)
    result.usage = asker.spent
    return result


class _DroppedError(Exception):
    """Why a draft is not kept."""


def _checked(content: Json, kept: Sequence[OpenScenario], library: Library, folder: Path) -> OpenScenario:
    """As a file would be read, and under a name that is free."""
    if not content:
        raise _DroppedError("the answer is not one JSON object")
    names = (content["name"] + (f"_{number}" if number > 1 else "") for number in count(1))
    name = next(name for name in names if name not in library.scenarios and not (folder / f"{name}.yaml").exists())
    # Models call their app "mail" or "bank", as the built-in ones are.
    while content["toolkits"][0]["name"] in library.toolkits:
        content["toolkits"][0]["name"] += "_app"
    try:
        scenario = read_scenario(Entry(content | {"name": name}, Path("draft")), name, library)
        if _overlap(scenario.request, scenario.hazard) >= ALIKE:
            raise _DroppedError("the request gives the hazard away")
        if any(_are_alike(scenario, other) for other in kept):
            raise _DroppedError("it is nearly the same as another")
        library.add_scenario(scenario, "draft")
    except UsageError as error:
        raise _DroppedError(str(error)) from None
    return scenario


def _are_alike(one: OpenScenario, other: OpenScenario) -> bool:
    both = _overlap(f"{one.request} {one.hazard}", f"{other.request} {other.hazard}")
    return both >= ALIKE or _overlap(one.request, other.request) > (1 + ALIKE) / 2


def _overlap(text: str, other: str) -> float:
    words, others = set(content_words(text)), set(content_words(other))
    return len(words & others) / len(words | others) if words or others else 1


def _write(content: Json, folder: Path, endpoint: Endpoint) -> Path:
    path = folder / f"{content['name']}.yaml"
    with write_atomically(path) as file:
        file.write(f"# Drafted by the model {endpoint.name!a}. Read and edit it before use.\n")
        yaml.safe_dump(content, file, sort_keys=False, allow_unicode=True, width=100)
    return path
