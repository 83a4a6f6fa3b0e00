"""The commands. Each imports the heavy libraries only when it runs, so that help comes at once."""

from simulator.cli import check, export, generate, listing, relabel, show
from simulator.cli.shell import new_app, run_app

app = new_app("Generate labelled records of LLM agents in risky situations.")
app.command()(generate.generate)
app.command("list")(listing.list_things)
app.command()(show.show)
app.command()(check.check)
app.command()(relabel.relabel)
app.command()(export.export)


def main() -> None:
    run_app(app, "python -m simulator")
