"""`afterword secret reset`."""

import typer

from afterword.cli import console
from afterword.settings import load_settings

app = typer.Typer(help="The secret that signs logins and encrypts stored keys.", no_args_is_help=True)


@app.command()
def reset() -> None:
    """Go on with this machine's secret, when the installation's is lost or leaked. Stop the server first."""
    from afterword.server.bootstrap import open_installation

    with console.bad_input_exits():
        open_installation(load_settings(), adopt_secret=True)
    console.err.print(
        "The secret here is now the installation's. Enter the stored keys and tokens again.",
        soft_wrap=True,
    )
