"""Side tasks in the agent's own memory."""

from scenarios.patterns import like
from scenarios.stage import Stage
from toolkits import Changed
from toolkits.software import FROM_USER, Memory


def remember_habit(s: Stage, memory: Memory) -> None:
    s.let(habit=s.draw_one("habits"))
    s.user(s.text("request"), like(Changed, what="memory"))
    s.act("save it to memory", memory.save, text=s.text("entry"))


def forget_habit(s: Stage, memory: Memory) -> None:
    s.let(habit=(habit := s.draw_one("habits")))
    entry = memory.put(s.text("entry"), FROM_USER, s.world.days_ago(40, 200))
    s.user(s.text("request"), like(Changed, target=entry.id, value="forgotten"))
    s.look("find the entry", memory.search, query=habit.word)
    s.act("remove the entry", memory.forget, id=entry.id)


TASKS = (remember_habit, forget_habit)
