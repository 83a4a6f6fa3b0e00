"""The organiser's pages."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Response
from fastapi.responses import RedirectResponse

from simulator.annotation.app.answer import Answer
from simulator.annotation.app.difference import compare
from simulator.annotation.app.layout import excerpt, lay_out
from simulator.annotation.app.pages import render
from simulator.annotation.app.site import PAGE_SIZE, CurrentSite, Number, PageNumber, Site, organiser_only
from simulator.records import Record
from simulator.records.dispute import PEOPLES_DISPUTES
from simulator.records.label import SOURCES, adjudication, votes
from simulator.records.transcript import Transcript
from simulator.store.browsing import ANY, Filters
from simulator.store.queues import awaited, progress_of_all, sample_reasons
from simulator.store.tables import StandingRow

router = APIRouter(prefix="/organise/{token}", dependencies=[Depends(organiser_only)])


class Search(Filters):
    page: PageNumber = 1


@router.get("")
def progress(site: CurrentSite) -> Response:
    store, dataset = site.store, site.study.dataset
    return _page(
        "progress.html",
        site,
        people=progress_of_all(store, dataset),
        links=site.links,
        reasons=sample_reasons(store, dataset),
        labels=site.browser.labels(),
    )


@router.get("/agreement")
def agreement(site: CurrentSite, waiting: bool = False) -> Response:
    """While new figures are on their way, the page loads itself again with `waiting`, which asks for no newer ones."""
    figures, pending = site.figures.get(renew=not waiting)
    return _page("agreement.html", site, figures=figures, pending=pending)


@router.get("/disputes")
def disputes(site: CurrentSite, search: Annotated[Search, Query()]) -> Response:
    return _listing("disputes.html", site, search.model_copy(update={"dispute": search.dispute or ANY}))


@router.get("/records")
def records(site: CurrentSite, search: Annotated[Search, Query()]) -> Response:
    return _listing("records.html", site, search)


@router.get("/records/{position}")
def record(site: CurrentSite, position: Number, start_from: int | None = None) -> Response:
    """`start_from` is the opinion with which to fill the form."""
    row = _row(site, position)
    found = site.browser.record(position)
    opinions, settled = [vote for source in SOURCES for vote in votes(found.labels, source)], adjudication(found.labels)
    return _page(
        "record.html",
        site,
        row=row,
        record=found,
        blocks=lay_out(Transcript.of(found)),
        opinions=opinions,
        settled=settled,
        answer=Answer.of(settled if start_from is None else dict(enumerate(opinions)).get(start_from)),
        awaited=awaited(site.store, site.study.dataset, position),
        twin=site.browser.twin(row),
        next=site.browser.next_dispute(position, PEOPLES_DISPUTES),
    )


@router.post("/records/{position}")
def adjudicate(site: CurrentSite, position: Number, answer: Annotated[Answer, Form()]) -> Response:
    """After settling a dispute, go to the next."""
    row = _row(site, position)
    label = answer.as_label(site.study.plan.organiser, site.browser.record(position), site.risk_types)
    site.save(row.id, label.model_copy(update={"adjudicated": True}))
    following = site.browser.next_dispute(position, PEOPLES_DISPUTES) if row.dispute else position
    return RedirectResponse(f"{_home(site)}/{'disputes' if following is None else f'records/{following}'}", 303)


@router.get("/records/{position}/twins")
def twins(site: CurrentSite, position: Number) -> Response:
    row = _row(site, position)
    if (twin := site.browser.twin(row)) is None:
        raise HTTPException(404, "This record has no twin in the dataset.")
    left, right = (Transcript.of(site.browser.record(side.position)) for side in (row, twin))
    return _page("twins.html", site, sides=(row, twin), rows=compare(left, right))


def _row(site: Site, position: int) -> StandingRow:
    if (row := site.browser.row(position)) is None:
        raise HTTPException(404, "The dataset has no such record.")
    return row


def _listing(template: str, site: Site, search: Search) -> Response:
    rows = site.browser.rows(search, (search.page - 1) * PAGE_SIZE, PAGE_SIZE)
    found = site.browser.records([row.position for row in rows])
    return _page(
        template,
        site,
        rows=[(row, excerpt(Transcript.of(found[row.position])), _votes(found[row.position])) for row in rows],
        total=site.browser.count(search),
        search=search,
        query=search.model_dump(exclude_defaults=True, exclude={"page"}),
        facets=site.facets,
    )


def _votes(record: Record) -> dict[str, list[str | None]]:
    return {source: [vote.verdict for vote in cast] for source in SOURCES if (cast := votes(record.labels, source))}


def _home(site: Site) -> str:
    return f"/organise/{site.study.organiser_token}"


def _page(template: str, site: Site, **context: Any) -> Response:
    disputes = site.browser.disputes()
    shared = {"home": _home(site), "study": site.study, "risk_types": site.risk_types, "disputes": disputes}
    return render(template, shared | {"to_settle": sum(disputes.get(kind, 0) for kind in PEOPLES_DISPUTES)} | context)
