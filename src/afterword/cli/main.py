"""The `afterword` command."""

import typer

from afterword.cli import grade

app = typer.Typer(
    help="Grades every finished AI-agent conversation against a plain-language rubric.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(grade.grade)


@app.callback()
def main() -> None:
    pass
