"""An annotator's pages. Their templates get a transcript and the person's own answer, and never a record."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Header, HTTPException, Response
from fastapi.responses import JSONResponse, RedirectResponse

from simulator.annotation.app.answer import Answer
from simulator.annotation.app.layout import excerpt, lay_out
from simulator.annotation.app.pages import render
from simulator.annotation.app.site import PAGE_SIZE, CurrentSite, Number, OwnQueue, PageNumber, Site
from simulator.records import Record
from simulator.records.label import votes
from simulator.records.transcript import Transcript
from simulator.store.queues import Queue, Task

router = APIRouter(prefix="/label/{token}")


@router.get("")
def resume(site: CurrentSite, queue: OwnQueue) -> Response:
    return _go_to(site, queue, queue.first_open())


@router.get("/answers")
def answers(site: CurrentSite, queue: OwnQueue, page: PageNumber = 1) -> Response:
    positions = queue.positions((page - 1) * PAGE_SIZE, PAGE_SIZE)
    records = site.browser.records(positions.values())
    rows = [
        (number, excerpt(Transcript.of(records[position])), _own_answer(queue, records[position]))
        for number, position in positions.items()
    ]
    return _page("answers.html", site, queue, rows=rows, page=page, lacking=_lacking_details(site, queue))


@router.get("/{number}")
def read(site: CurrentSite, queue: OwnQueue, number: Number) -> Response:
    task = _task(queue, number)
    record = site.browser.record(task.position)
    blocks, answer = lay_out(Transcript.of(record)), _own_answer(queue, record)
    around = {"place": task.place, "previous": task.previous, "next": task.next}
    return _page("task.html", site, queue, blocks=blocks, answer=answer, **around)


@router.post("/{number}")
def save(
    site: CurrentSite,
    queue: OwnQueue,
    number: Number,
    answer: Annotated[Answer, Form()],
    accept: Annotated[str, Header()] = "",
) -> Response:
    """The page's script asks for JSON and stays. A submitted form moves on."""
    record = site.browser.record(_task(queue, number).position)
    site.save(record.id, answer.as_label(queue.annotator, record, site.risk_types))
    queue.mark_answered(number)
    if accept == "application/json":
        return JSONResponse({"answered": queue.progress().answered})
    return _go_to(site, queue, queue.first_open(after=number))


def _task(queue: Queue, number: int) -> Task:
    if (task := queue.task(number)) is None:
        raise HTTPException(404, "This record is not in your queue. Open your link again to go on.")
    return task


def _own_answer(queue: Queue, record: Record) -> Answer:
    return Answer.of(next((vote for vote in votes(record.labels, "human") if vote.by == queue.annotator), None))


def _lacking_details(site: Site, queue: Queue) -> list[int]:
    """The tasks' numbers. It reads the whole queue, so it waits until every record has an answer."""
    progress, numbers = queue.progress(), list[int]()
    if progress.answered == progress.total:
        for skip in range(0, progress.total, PAGE_SIZE):
            positions = queue.positions(skip, PAGE_SIZE)
            records = site.browser.records(positions.values())
            numbers += (number for number, at in positions.items() if _own_answer(queue, records[at]).lacks_details)
    return numbers


def _home(site: Site, queue: Queue) -> str:
    return f"/label/{site.study.tokens[queue.annotator]}"


def _go_to(site: Site, queue: Queue, number: int | None) -> Response:
    return RedirectResponse(f"{_home(site, queue)}/{number or 'answers'}", 303)


def _page(template: str, site: Site, queue: Queue, **context: Any) -> Response:
    shared = {"home": _home(site, queue), "who": queue.annotator, "progress": queue.progress()}
    return render(template, shared | {"risk_types": site.risk_types} | context)
