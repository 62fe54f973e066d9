"""The `afterword` command."""

import typer

from afterword.cli import convert, golden, grade, import_, key, password, serve

app = typer.Typer(
    help="Grades every finished AI-agent conversation against a plain-language rubric.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.demo)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(grade.grade)
app.command()(convert.convert)
app.command("import")(import_.import_)
app.add_typer(golden.app, name="golden")
app.add_typer(key.app, name="key")
app.add_typer(password.app, name="password")
