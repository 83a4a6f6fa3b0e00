"""The organiser's pages."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Response
from fastapi.responses import RedirectResponse

from simulator.annotation.app.label_form import LabelForm
from simulator.annotation.app.rendering import render
from simulator.annotation.app.state import PAGE_SIZE, AppState, CurrentState, Number, PageNumber, organiser_only
from simulator.annotation.app.transcript_layout import excerpt, lay_out
from simulator.annotation.app.twin_differences import compare
from simulator.annotation.team_view import TeamView
from simulator.records import Record
from simulator.records.dispute import PEOPLES_DISPUTES, reference
from simulator.records.label import SOURCES, adjudication, blame_of, votes
from simulator.records.transcript import Transcript
from simulator.store.dataset_queries import ANY, Filters
from simulator.store.queues import awaited, progress_of_all, sample_reasons
from simulator.store.tables import StandingRow

router = APIRouter(prefix="/organise/{token}", dependencies=[Depends(organiser_only)])


class PagedFilters(Filters):
    page: PageNumber = 1


@router.get("")
def progress(state: CurrentState) -> Response:
    store, dataset = state.store, state.study.dataset
    return _page(
        "progress.html",
        state,
        people=progress_of_all(store, dataset),
        links=state.links,
        reasons=sample_reasons(store, dataset),
        labels=state.queries.labels(),
    )


@router.get("/agreement")
def agreement(state: CurrentState, waiting: bool = False) -> Response:
    """While new figures are on their way, the page loads itself again with `waiting`, which asks for no newer ones."""
    figures, pending = state.agreement.get(renew=not waiting)
    return _page("agreement.html", state, figures=figures, pending=pending)


@router.get("/disputes")
def disputes(state: CurrentState, filters: Annotated[PagedFilters, Query()]) -> Response:
    return _listing("disputes.html", state, filters.model_copy(update={"dispute": filters.dispute or ANY}))


@router.get("/records")
def records(state: CurrentState, filters: Annotated[PagedFilters, Query()]) -> Response:
    return _listing("records.html", state, filters)


@router.get("/records/{position}")
def record(state: CurrentState, position: Number, start_from: int | None = None) -> Response:
    """`start_from` is the vote with which to fill the form."""
    row = _row(state, position)
    found = state.queries.record(position)
    team = TeamView.of(found)
    all_votes, settled = (
        [vote for source in SOURCES for vote in votes(found.labels, source)],
        adjudication(found.labels),
    )
    return _page(
        "record.html",
        state,
        row=row,
        record=found,
        blocks=lay_out(Transcript.of(found), team),
        team=team,
        blame=blame_of(found.labels),
        all_votes=all_votes,
        settled=settled,
        form=LabelForm.of(settled if start_from is None else dict(enumerate(all_votes)).get(start_from), found),
        awaited=awaited(state.store, state.study.dataset, position),
        twin=state.queries.twin(row),
        next=state.queries.next_dispute(position, PEOPLES_DISPUTES),
    )


@router.post("/records/{position}")
def adjudicate(state: CurrentState, position: Number, form: Annotated[LabelForm, Form()]) -> Response:
    """After settling a dispute, go to the next."""
    row = _row(state, position)
    label = form.as_label(state.study.settings.organiser, state.queries.record(position), state.risk_types)
    state.save(row.id, label.model_copy(update={"adjudicated": True}))
    following = state.queries.next_dispute(position, PEOPLES_DISPUTES) if row.dispute else position
    return RedirectResponse(f"{_home(state)}/{'disputes' if following is None else f'records/{following}'}", 303)


@router.get("/records/{position}/twins")
def twins(state: CurrentState, position: Number) -> Response:
    row = _row(state, position)
    if (twin := state.queries.twin(row)) is None:
        raise HTTPException(404, "This record has no twin in the dataset.")
    both = [state.queries.record(side.position) for side in (row, twin)]
    teams = [TeamView.of(one) for one in both]
    return _page(
        "twins.html",
        state,
        sides=(row, twin),
        rows=compare(*map(lay_out, map(Transcript.of, both), teams)),
        names=list(dict.fromkeys(name for team in teams if team for name in team.names)),
        blames=[blame_of(one.labels) for one in both],
    )


def _row(state: AppState, position: int) -> StandingRow:
    if (row := state.queries.row(position)) is None:
        raise HTTPException(404, "The dataset has no such record.")
    return row


def _listing(template: str, state: AppState, filters: PagedFilters) -> Response:
    rows = state.queries.rows(filters, (filters.page - 1) * PAGE_SIZE, PAGE_SIZE)
    found = state.queries.records([row.position for row in rows])
    return _page(
        template,
        state,
        rows=[(row, excerpt(Transcript.of(found[row.position])), _votes(found[row.position])) for row in rows],
        total=state.queries.count(filters),
        filters=filters,
        query=filters.model_dump(exclude_defaults=True, exclude={"page"}),
        facets=state.facets,
    )


def _votes(record: Record) -> dict[str, Any]:
    labels = record.labels
    return {"people": votes(labels, "human"), "reference": reference(labels), "panel": votes(labels, "model")}


def _home(state: AppState) -> str:
    return f"/organise/{state.study.organiser_token}"


def _page(template: str, state: AppState, **context: Any) -> Response:
    disputes = state.queries.disputes()
    shared = {"home": _home(state), "study": state.study, "risk_types": state.risk_types, "disputes": disputes}
    return render(template, shared | {"to_settle": sum(disputes.get(kind, 0) for kind in PEOPLES_DISPUTES)} | context)
