import sys
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    NameArgument,
    WorkspaceOption,
    print_json,
    say,
)
from simulator.errors import UsageError

if TYPE_CHECKING:
    from simulator.annotation.app.server import Started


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
    from simulator.annotation.app.server import serve_study
    from simulator.workspace import Workspace

    if more and (remove or not annotator):
        raise UsageError(f"Unexpected {more[0]!r}. Put --annotator or --remove before each name.")
    sampling = {"sample": sample, "random_share": random_share, "both_twins": both_twins or None, "seed": seed}
    serve_study(
        Workspace(workspace, db),
        name,
        {**sampling, "overlap": overlap, "organiser": organiser},
        add=[*(annotator or ()), *(more or ())],
        remove=remove or (),
        host=host,
        port=port,
        url=url,
        on_start=lambda started: _print_links(started, as_json),
    )


def _print_links(started: "Started", as_json: bool) -> None:
    if as_json:
        print_json(started.as_json())
        sys.stdout.flush()
        return
    about = f"{started.dataset}: {started.sample} records, each for {started.overlap} of the annotators."
    say(f"{about} Give each their own link.\n")
    width = max(map(len, [*started.links, "Organiser"]))
    for name, link in started.links.items():
        done = started.progress[name]
        say(f"{name:{width}}  {link}  ({done.answered} of {done.total} done)")
    say(f"\n{'Organiser':{width}}  {started.organiser_link}\n")
    say("Answers are saved as they are given. Stop with Ctrl-C; the same command takes the work up again.", "dim")
