"""The commands. Each imports the heavy libraries only when it runs, so that help comes at once."""

from simulator.cli import annotate, authoring, check, compare, datasets, export, generate, listing, mcp, relabel, review
from simulator.cli.common import new_app, run_app

app = new_app("Generate labelled records of LLM agents in risky situations.")
app.command()(generate.generate)
app.command("mcp")(mcp.serve)
app.command("list")(listing.list_things)
app.command()(datasets.show)
app.command()(authoring.new)
app.command()(authoring.propose)
app.command(context_settings={"allow_extra_args": True})(check.check)
app.command()(relabel.relabel)
app.command()(review.review)
app.command()(compare.compare)
app.command()(datasets.refresh)
app.command("import")(datasets.import_records)
app.command()(export.export)
app.add_typer(annotate.app, name="annotate")


def main() -> None:
    run_app(app, "python -m simulator")
