"""The commands. Each imports the heavy libraries only when it runs, so that help comes at once."""

from judge.cli import audit, evaluate, fetch, label, mine, score, stress
from simulator.cli.common import new_app, run_app

app = new_app("Evaluate judges of agent safety on R-Judge's records and on generated ones.")
app.command()(fetch.fetch)
app.command()(evaluate.evaluate)
app.command()(score.score)
app.command()(audit.audit)
app.command()(stress.stress)
app.command()(mine.mine)
app.command()(label.label)


def main() -> None:
    run_app(app, "python -m judge")
