"""Fills a folder with drafts that are valid and unlike each other. It never changes a file that is there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

import yaml

from scenarios import RiskType
from scenarios.open import Kind, OpenScenario
from simulator.errors import UsageError
from simulator.llm import Endpoint, UnavailableError, Usage, resolve_model
from simulator.llm.asker import Asker
from simulator.llm.cache import request_key
from simulator.llm.errors import stopping_on_endpoint_errors
from simulator.llm.settings import load_settings
from simulator.plugins import Library, load_library
from simulator.plugins.documents import Entry
from simulator.plugins.open_files import add_open_files, kind_named, read_scenario
from simulator.proposals.drafts import Brief, brief_for, document, risk_type_from
from simulator.store import Store
from simulator.store.answer_cache import AnswerCache
from simulator.support.blocking import run_blocking
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json
from simulator.support.progress import ProgressBar, Update, no_progress_bar
from simulator.support.words import content_words
from simulator.workers.job import for_each
from simulator.workspace import Workspace

REQUESTS_PER_DRAFT = 3
ALIKE = 0.6
"""The share of their content words that two near-duplicates have in common."""


@dataclass
class Proposals:
    risk_type: str
    folder: Path
    wanted: int
    already_there: int
    written: list[Path] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    usage: Usage = field(default_factory=Usage)

    @property
    def total(self) -> int:
        return self.already_there + len(self.written)

    @property
    def shortfall(self) -> str | None:
        if self.total >= self.wanted:
            return None
        return f"Only {self.total} of {self.wanted} drafts could be kept. The same command asks for more."

    def as_json(self) -> Json:
        return {
            "risk_type": self.risk_type,
            "folder": str(self.folder),
            "drafts": self.total,
            "written": list(map(str, self.written)),
            "dropped": dict(self.dropped),
            "usage": self.usage.model_dump(),
        }


def propose_scenarios(
    workspace: Workspace,
    risk_type: str,
    model: str,
    *,
    n: int,
    kinds: Sequence[str] = (),
    out: Path | None,
    seed: int,
    parameters: Json,
    concurrency: int,
    settings: Path | None,
    plugins: Sequence[Path] | None,
    progress_bar: ProgressBar = no_progress_bar,
) -> Proposals:
    library = load_library(plugins)
    risk = risk_type_from(risk_type, library)
    chosen = list(dict.fromkeys(kind_named(name) for given in kinds for name in given.split(",")))
    endpoint = resolve_model(model, load_settings(settings)).with_parameters(parameters)
    folder = out or Path("proposals", risk.name)
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give --out a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with workspace.open_store() as store, progress_bar("Drafting", n) as update:
        return run_blocking(_fill_folder(risk, chosen, n, folder, library, endpoint, store, seed, concurrency, update))


async def _fill_folder(
    risk_type: RiskType,
    chosen: Sequence[Kind],
    n: int,
    folder: Path,
    library: Library,
    endpoint: Endpoint,
    store: Store,
    seed: int,
    concurrency: int,
    update: Update,
) -> Proposals:
    """The folder's drafts of this risk type count towards `n`, unless kinds are chosen and they are of none."""
    files = sorted(file for file in folder.glob("[!._~]*") if file.suffix.lower() in (".yaml", ".yml"))
    kept = [scenario for scenario in add_open_files(library, files) if scenario.risk_type == risk_type]
    library.add_risk_type(risk_type, "--risk-type")
    kinds, had_drafts = chosen or list(Kind), bool(kept)
    counted = sum(not chosen or scenario.kind in chosen for scenario in kept)
    result, attempts, cache = Proposals(risk_type.name, folder, n, counted), count(), AnswerCache(store)
    requests_left = REQUESTS_PER_DRAFT * (n - counted)

    async def draft(attempt: int) -> None:
        nonlocal requests_left
        brief = brief_for(risk_type, kinds, seed, attempt)
        messages = [{"role": "user", "content": brief.question}]
        is_new = cache.get(request_key(endpoint, messages, brief.schema)) is None
        # An earlier run's answers fill an empty folder for free. In one with drafts, a person has deleted or rewritten
        # those that are missing.
        if not is_new and had_drafts:
            return
        requests_left -= is_new
        try:
            answer = await asker.ask(messages, schema=brief.schema)
            if answer.fault:
                raise _DroppedError(answer.fault_detail)
            content = document(answer.text, brief)
            scenario = _checked(content, brief, kept, library, folder)
        except (_DroppedError, UnavailableError) as error:
            result.dropped.update([str(error)] if is_new else [])
        else:
            result.written.append(_write(content | {"name": scenario.name}, folder, endpoint))
            kept.append(scenario)
        update(result.total, f"{result.dropped.total()} dropped")

    with stopping_on_endpoint_errors():
        async with Asker(endpoint, cache, concurrency=concurrency) as asker:
            if result.total < n:
                await asker.connect(brief_for(risk_type, kinds, seed, 0).schema)
            while (wave := min(n - result.total, requests_left)) > 0:
                await for_each(islice(attempts, wave), draft, concurrency=asker.concurrency)
    result.usage = asker.spent
    return result


class _DroppedError(Exception):
    """Why a draft is not kept."""


def _checked(content: Json, brief: Brief, kept: Sequence[OpenScenario], library: Library, folder: Path) -> OpenScenario:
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
        if brief.keys and not scenario.extras:
            raise _DroppedError(f"a draft of the kind {brief.kind} needs {' or '.join(brief.keys)}")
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
