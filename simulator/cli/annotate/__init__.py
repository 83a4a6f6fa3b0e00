"""The commands under `annotate`."""

from simulator.cli.annotate import agreement, panel, serve, sheets
from simulator.cli.common import new_app

app = new_app("Have people and models label records.")
app.command()(serve.serve)
app.command()(panel.panel)
app.command()(agreement.agreement)
app.command()(sheets.sheet)
app.command("import")(sheets.import_sheet)
