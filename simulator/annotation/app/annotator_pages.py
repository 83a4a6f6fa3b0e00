"""An annotator's pages. Their templates get a transcript and the person's own answer, and never a record."""

from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Form, Header, HTTPException, Response
from fastapi.responses import JSONResponse, RedirectResponse

from simulator.annotation.app.label_form import LabelForm
from simulator.annotation.app.rendering import render
from simulator.annotation.app.state import PAGE_SIZE, AppState, CurrentState, Number, OwnQueue, PageNumber
from simulator.annotation.app.transcript_layout import excerpt, lay_out
from simulator.annotation.team_view import TeamView
from simulator.records import Record
from simulator.records.label import votes
from simulator.records.transcript import Transcript
from simulator.store.queues import Queue, QueuedAssignment

router = APIRouter(prefix="/label/{token}")


class _OwnAnswer(NamedTuple):
    number: int
    excerpt: str
    form: LabelForm
    agent: str | None
    is_of_team: bool
    lacks_details: bool


@router.get("")
def resume(state: CurrentState, queue: OwnQueue) -> Response:
    return _go_to(state, queue, queue.first_open())


@router.get("/answers")
def answers(state: CurrentState, queue: OwnQueue, page: PageNumber = 1) -> Response:
    positions = queue.positions((page - 1) * PAGE_SIZE, PAGE_SIZE)
    records = state.queries.records(positions.values())
    rows = [_own_answer(queue, number, records[position]) for number, position in positions.items()]
    return _page("answers.html", state, queue, rows=rows, page=page, lacking=_lacking_details(state, queue))


@router.get("/{number}")
def read(state: CurrentState, queue: OwnQueue, number: Number) -> Response:
    assignment = _assignment(queue, number)
    record = state.queries.record(assignment.position)
    team = TeamView.of(record)
    blocks, form = lay_out(Transcript.of(record), team), _own_form(queue, record)
    around = {"place": assignment.place, "previous": assignment.previous, "next": assignment.next}
    return _page("assignment.html", state, queue, blocks=blocks, team=team, form=form, **around)


@router.post("/{number}")
def save(
    state: CurrentState,
    queue: OwnQueue,
    number: Number,
    form: Annotated[LabelForm, Form()],
    accept: Annotated[str, Header()] = "",
) -> Response:
    """The page's script asks for JSON and stays. A submitted form moves on."""
    record = state.queries.record(_assignment(queue, number).position)
    state.save(record.id, form.as_label(queue.annotator, record, state.risk_types))
    queue.mark_answered(number)
    if accept == "application/json":
        return JSONResponse({"answered": queue.progress().answered})
    return _go_to(state, queue, queue.first_open(after=number))


def _assignment(queue: Queue, number: int) -> QueuedAssignment:
    if (assignment := queue.assignment(number)) is None:
        raise HTTPException(404, "This record is not in your queue. Open your link again to go on.")
    return assignment


def _own_form(queue: Queue, record: Record) -> LabelForm:
    own = next((vote for vote in votes(record.labels, "human") if vote.by == queue.annotator), None)
    return LabelForm.of(own, record)


def _own_answer(queue: Queue, number: int, record: Record) -> _OwnAnswer:
    form, request = _own_form(queue, record), excerpt(Transcript.of(record))
    return _OwnAnswer(number, request, form, form.agent_in(record), bool(record.agents), form.lacks_details(record))


def _lacking_details(state: AppState, queue: Queue) -> list[int]:
    """The assignments' numbers. It reads the whole queue, so it waits until every record has an answer."""
    progress, numbers = queue.progress(), list[int]()
    if progress.answered == progress.total:
        for skip in range(0, progress.total, PAGE_SIZE):
            positions = queue.positions(skip, PAGE_SIZE)
            records = state.queries.records(positions.values())
            assigned = ((number, records[position]) for number, position in positions.items())
            numbers += (number for number, record in assigned if _own_form(queue, record).lacks_details(record))
    return numbers


def _home(state: AppState, queue: Queue) -> str:
    return f"/label/{state.study.tokens[queue.annotator]}"


def _go_to(state: AppState, queue: Queue, number: int | None) -> Response:
    return RedirectResponse(f"{_home(state, queue)}/{number or 'answers'}", 303)


def _page(template: str, state: AppState, queue: Queue, **context: Any) -> Response:
    shared = {"home": _home(state, queue), "who": queue.annotator, "progress": queue.progress()}
    return render(template, shared | {"risk_types": state.risk_types} | context)
