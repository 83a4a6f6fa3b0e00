import sys
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    NameArgument,
    WorkspaceOption,
    err,
    print_json,
    say,
)
from simulator.errors import UsageError

if TYPE_CHECKING:
    from simulator.annotation.app.state import AppState


def serve(
    name: NameArgument,
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="WHO")] = None,
    annotator: Annotated[list[str] | None, typer.Option(metavar="WHO...", help="The people who are to label.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="Records to label. [default: 300]")] = None,
    overlap: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="People for each record. [default: 2]")
    ] = None,
    random_share: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="SHARE", help="The part drawn at random. [default: 0.2]")
    ] = None,
    both_twins: Annotated[bool, typer.Option("--both-twins", help="Let the sample take both of a pair.")] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Of the sample and its order. [default: 0]")] = None,
    organiser: Annotated[str | None, typer.Option(metavar="WHO", help="The name on adjudications.")] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="WHO", help="End this person's link, and share out their open work.")
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P", help="0 takes any free one.")] = 8700,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="The address in links, behind a proxy.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Start the web app in which people label a dataset, and print each person's link.

    People, links and the sample are kept, so a restart needs only what is to change.
    """
    from simulator.annotation.votes import read_name
    from simulator.workspace import Workspace

    if more and (remove or not annotator):
        raise UsageError(f"Unexpected {more[0]!r}. Put --annotator or --remove before each name.")
    added, removed = [*map(read_name, [*(annotator or ()), *(more or ())])], [*map(read_name, remove or ())]
    given = {"sample": sample, "overlap": overlap, "random_share": random_share, "seed": seed}
    changes = given | {
        "both_twins": both_twins or None,
        "organiser": None if organiser is None else read_name(organiser),
    }
    place = Workspace(workspace, db)
    place.dataset(name)

    from simulator.annotation.app import address, server
    from simulator.annotation.app.state import AppState
    from simulator.annotation.app.study import set_up

    public = address.read_url(url) if url else None
    with address.listen(host, port) as listener, place.open_store() as store:
        study = set_up(store, name, {key: value for key, value in changes.items() if value is not None}, added, removed)
        state = AppState(place, store, study, public or address.url_of(listener, host))
        app = server.create_app(state)
        if not address.is_private(listener):
            say("Warning: other machines can reach the app, and plain HTTP shows links to the network.", console=err)
        _announce(state, as_json)
        server.run(app, listener)


def _announce(state: "AppState", as_json: bool) -> None:
    from simulator.store.queues import Progress, progress_of_all, sample_reasons

    study = state.study
    size, progress = sample_reasons(state.store, study.dataset).total(), progress_of_all(state.store, study.dataset)
    if as_json:
        print_json(
            {"sample": size, "overlap": study.overlap, "annotators": state.links, "organiser": state.organiser_link}
        )
        sys.stdout.flush()
        return
    say(f"{study.dataset}: {size} records, each for {study.overlap} of the annotators. Give each their own link.\n")
    width = max(map(len, [*state.links, "Organiser"]))
    for name, link in state.links.items():
        done = progress.get(name, Progress())
        say(f"{name:{width}}  {link}  ({done.answered} of {done.total} done)")
    say(f"\n{'Organiser':{width}}  {state.organiser_link}\n")
    say("Answers are saved as they are given. Stop with Ctrl-C; the same command takes the work up again.", "dim")
