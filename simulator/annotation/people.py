"""One spelling for each person, in the app and on sheets alike, so that nobody has two votes."""

from sqlmodel import Session, select

from simulator.annotation.opinions import peoples_votes
from simulator.errors import UsageError
from simulator.formats.values import tidy
from simulator.store.tables import PersonRow

_MAX_NAME = 100


def read_name(given: str) -> str:
    if not (0 < len(name := " ".join(tidy(given).split())) <= _MAX_NAME and name.isprintable()):
        raise UsageError(f"A person's name takes 1 to {_MAX_NAME} printable characters, unlike {name!r}.")
    return name


def known_spelling(session: Session, dataset: str, name: str) -> str:
    """That under which the person is enrolled or has voted, whatever its letter case. Else the name itself."""
    known = {vote.by for cast in peoples_votes(session, dataset).values() for vote in cast}
    known.update(session.exec(select(PersonRow.name).where(PersonRow.dataset == dataset)))
    return name if name in known else min((one for one in known if one.casefold() == name.casefold()), default=name)
