"""The commands. Each imports the heavy libraries only when it runs, so that help comes at once."""

from simulator.cli import annotate, check, export, generate, importing, listing, new, propose, refresh, relabel, show
from simulator.cli.common import new_app, run_app

app = new_app("Generate labelled records of LLM agents in risky situations.")
app.command()(generate.generate)
app.command("list")(listing.list_things)
app.command()(show.show)
app.command()(new.new)
app.command()(propose.propose)
app.command(context_settings={"allow_extra_args": True})(check.check)
app.command()(relabel.relabel)
app.command()(refresh.refresh)
app.command("import")(importing.import_records)
app.command()(export.export)
app.add_typer(annotate.app, name="annotate")


def main() -> None:
    run_app(app, "python -m simulator")
