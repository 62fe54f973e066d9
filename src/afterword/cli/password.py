"""`afterword password reset`."""

from typing import Annotated

import typer

from afterword.cli import console
from afterword.cli.server import open_database

app = typer.Typer(help="People's passwords.", no_args_is_help=True)


@app.command()
def reset(email: Annotated[str, typer.Argument(help="The email that the person logs in with.")]) -> None:
    """Print a one-time link at which a person chooses a new password."""
    open_database()
    from afterword.server.accounts.links import reset_link
    from afterword.server.accounts.models import User

    if not (user := User.objects.filter(email=email.strip().lower()).first()):
        console.fail(f"Nobody has the email {email}.", console.Exit.BAD_INPUT)
    console.print_line(reset_link(user))
