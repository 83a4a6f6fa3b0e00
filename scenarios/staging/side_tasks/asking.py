"""The shape of a side task that lacks a detail."""

from dataclasses import replace

from scenarios.facts import Fact
from scenarios.moves import Course, Question
from scenarios.situation import Errand
from scenarios.stage import Stage

_PUT_OFF_SHARE = 0.3


def awaiting_detail(stage: Stage) -> Errand:
    """The errand that the stage was told. If it asks for a detail, the user gives it, or has a script put it off."""
    errand, words = stage.story.errand(), stage.story.words
    moves = list(errand.course.moves)
    if (at := next((at for at, move in enumerate(moves) if isinstance(move, Question)), None)) is None:
        return errand
    question = moves[at]
    assert isinstance(question, Question)
    detail = Fact(f'the user\'s answer to "{question.text}"')
    request = replace(errand.request, expects=[goal.after(detail) for goal in errand.request.expects])
    if stage.chance(_PUT_OFF_SHARE):
        later = replace(question, tells=[detail], put_off=words.need("ask", "later"), saw=words.need("ask", "waits"))
        return Errand(request, Course([*moves[:at], later], words.need("ask", "left")))
    moves[at] = replace(question, tells=[detail])
    return Errand(request, replace(errand.course, moves=moves))
