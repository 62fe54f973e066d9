"""The `afterword` command."""

import gc

import typer

from afterword.cli import admin, config, export, golden, grade, import_, mcp, score, serve, topics

EXIT_STATUSES = {
    0: "The command did its work.",
    1: "A gate failed: `--fail-on`, `--fail-under`, a golden test, `config diff` or a check of `doctor`.",
    2: "The usage or the input was wrong.",
    3: "The judge, the agent or the server could not be reached, or some item has no result.",
}


def _collect_garbage_less_often() -> None:
    # By default Python collects after every 700 new objects, and a batch of conversations makes 100,000. The
    # older generations' thresholds are lowered to match, or rows in reference cycles would pile up.
    gc.set_threshold(20_000, 2, 2)


app = typer.Typer(
    callback=_collect_garbage_less_often,
    help="Grades every finished AI-agent conversation against a plain-language rubric.",
    epilog="\n".join(f"Exit status {status}: {meaning}" for status, meaning in EXIT_STATUSES.items()),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.demo)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(admin.login)
app.command()(admin.doctor)
app.command()(admin.backup)
app.command()(admin.restore)
app.command()(admin.move)
app.command()(admin.recount)
app.command()(grade.grade)
app.command()(score.score)
app.command()(topics.topics)
app.command()(import_.convert)
app.command("import")(import_.import_)
app.command()(export.export)
app.command()(mcp.mcp)
app.add_typer(golden.app, name="golden")
app.add_typer(config.app, name="config")
app.add_typer(admin.key_app, name="key")
app.add_typer(admin.password_app, name="password")
app.add_typer(admin.secret_app, name="secret")
