"""The commands that look after an installation: its health, backups, database and access."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table
from rich.text import Text

from afterword.cli import console
from afterword.cli.serve import open_database
from afterword.core.errors import InputError
from afterword.settings import Settings, load_settings

Destination = Annotated[
    Path, typer.Argument(help="The file to write, or a folder for a file named by the time.")
]
NoSecret = Annotated[
    bool, typer.Option("--no-secret", help="Leave out secret.key, without which stored keys cannot be read.")
]
File = Annotated[Path, typer.Argument(help="A file that `afterword backup` wrote.")]
Yes = Annotated[bool, typer.Option("--yes", help="Replace the installation's data without asking.")]
Url = Annotated[
    str,
    typer.Argument(envvar="AFTERWORD_DATABASE_URL", help="The postgresql:// address of an empty database."),
]
key_app = typer.Typer(help="API keys.", no_args_is_help=True)
password_app = typer.Typer(help="People's passwords.", no_args_is_help=True)
secret_app = typer.Typer(help="The secret that signs logins and encrypts stored keys.", no_args_is_help=True)
Json = Annotated[bool, typer.Option("--json", help="Print each finding as a line of JSON.")]

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "bold red"}
_UNREACHABLE = {"database", "judge"}


def backup(destination: Destination = Path(), no_secret: NoSecret = False) -> None:
    """Save the whole installation in one file, and print its name. The server may go on running."""
    if destination.is_dir():
        destination /= f"afterword-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    with _maintenance(f"No backup was written to {destination}"):
        _open_existing(load_settings())
        from afterword.server.admin.operations import backups

        has_secret = backups.make(destination, no_secret)
    console.print_line(str(destination))
    console.err.print(
        "It holds the conversations and the secret that opens the stored keys: keep it private."
        if has_secret
        else "It does not hold the installation's secret. Keep that too, or stored keys cannot be read.",
        soft_wrap=True,
    )


def restore(file: File, yes: Yes = False) -> None:
    """Replace all the installation's data with a backup's. The server may go on running."""
    with _maintenance("Nothing was restored"):
        from afterword.server import bootstrap

        console.open_input(file).close()
        bootstrap.set_up_django(settings := load_settings())
        from afterword.server.admin.operations import backups, restores, schema, secret

        with backups.opened(file) as backup:
            console.err.print(
                f"The backup is whole. It was made on {backup.manifest.made_at:%Y-%m-%d at %H:%M} UTC. "
                f"Conversations in it: {backup.conversations:,}.",
                soft_wrap=True,
            )
            bootstrap.prepare_database(settings)
            if (was_installed := schema.has_tables()) and not yes:
                _confirm_restore(bootstrap.describe_location(settings))
            restores.restore(backup)
        console.err.print("It is restored. Everyone must log in again.")
        if not was_installed:
            console.err.print(
                "There was no installation here to say what was erased after the backup. Erase that again.",
                soft_wrap=True,
            )
        if not secret.fits():
            console.complain(f"The server will not start yet. {secret.PROBLEM}. {secret.REMEDY}")


def _confirm_restore(place: str) -> None:
    warning = (
        f"This replaces all data in {place}. What came after the backup is lost, "
        "and what was erased since is erased again."
    )
    if not sys.stdin.isatty():
        raise InputError.at("", f"{warning} To go ahead, add --yes.")
    if not typer.confirm(f"{warning} Go ahead?", err=True):
        raise InputError.at("", "Nothing was restored.")


def move(url: Url) -> None:
    """Move the SQLite installation into PostgreSQL. Stop the server first."""
    with _maintenance("Nothing was moved"):
        settings = load_settings().model_copy(update={"database_url": None})
        _open_existing(settings)
        from afterword.server.admin.operations import postgresql_move

        counts = postgresql_move.move(url)
    console.print_line(f"Copied and counted {sum(counts.values()):,} rows in {len(counts)} tables.")
    console.err.print(
        "Set AFTERWORD_DATABASE_URL to that address, and start the server. "
        "The SQLite file has been deleted, since no erasure would reach it.",
        soft_wrap=True,
    )


def recount() -> None:
    """Rebuild the counts and the search index from the stored conversations. Stop the server first."""
    open_database()
    from afterword.server.grading.evaluations.rollups.recount import rebuild

    _audit("Rebuilt the counts and the search index")
    console.print_line(f"Conversations counted: {rebuild():,}")


def login() -> None:
    """Print a link that logs you in as the first admin. It works once."""
    with _maintenance("No link was made"):
        _open_existing(load_settings())
        from afterword.server.platform.accounts.links import login_link
        from afterword.server.platform.web.environment import public_address

        _audit("Made a link that logs the first admin in")
        console.print_line(login_link(public_address()))


@key_app.command("create")
def create_key(name: Annotated[str, typer.Argument(help="What the key is for.")]) -> None:
    """Print a new admin API key. Narrower ones are made on the API keys page."""
    open_database()
    from afterword.server.platform.accounts import keys

    _audit("Created an API key", target=f"admin key {name}")
    console.print_line(keys.create_key(name))


@password_app.command("reset")
def reset_password(
    email: Annotated[str, typer.Argument(help="The email that the person logs in with.")],
) -> None:
    """Print a one-time link at which a person chooses a new password."""
    open_database()
    from afterword.server.platform.accounts.links import reset_link
    from afterword.server.platform.accounts.models import User
    from afterword.server.platform.accounts.sign_on import passwords_are_off

    if not (user := User.objects.filter(email=email.strip().lower()).first()):
        console.fail(f"Nobody has the email {email}.", console.Exit.BAD_INPUT)
    if passwords_are_off():
        console.fail(
            "Passwords are switched off. Run `afterword password allow` first.", console.Exit.BAD_INPUT
        )
    _audit("Made a link that resets a password", target=user.email or "")
    console.print_line(reset_link(user))


@password_app.command("allow")
def allow_passwords() -> None:
    """Switch passwords back on, for when single sign-on fails."""
    open_database()
    from afterword.server.platform.sso.models import Provider

    if Provider.objects.filter(passwords_off=True).update(passwords_off=False):
        _audit("Switched passwords back on")
    console.err.print("Passwords are on. Whoever has none gets one with `afterword password reset EMAIL`.")


@secret_app.command("reset")
def reset_secret() -> None:
    """Go on with this machine's secret, when the installation's is lost or leaked. Stop the server first."""
    from afterword.server.bootstrap import open_installation

    with console.bad_input_exits():
        open_installation(load_settings(), adopt_secret=True)
    console.err.print(
        "The secret here is now the installation's. Enter the stored keys and tokens again.",
        soft_wrap=True,
    )


def _audit(action: str, target: str = "") -> None:
    """Record in the audit log a change that was made from the terminal."""
    from afterword.server.platform.audit.log import record, terminal
    from afterword.server.platform.audit.models import EntryKind

    record(EntryKind.CHANGED, action, by=terminal(), target=target)


def doctor(as_json: Json = False) -> None:
    """Check the database, judge, notifiers and workers, and name the remedy for each problem."""
    from afterword.server.bootstrap import set_up_django

    with console.bad_input_exits():
        set_up_django(load_settings())
    from afterword.server.admin.operations.doctor import examine

    failed = set()
    for check, finding in examine():
        if as_json:
            console.print_line(json.dumps({"check": check, **asdict(finding)}, ensure_ascii=False))
        else:
            _print_finding(finding.status, check, finding.message, finding.remedy)
        if finding.status == "problem":
            failed.add(check)
    if failed:
        raise typer.Exit(console.Exit.NO_RESULT if failed & _UNREACHABLE else console.Exit.GATE_FAILED)


def _print_finding(status: str, check: str, message: str, remedy: str | None) -> None:
    text = Text(console.printable(message))
    if remedy:
        text.append(f"\n{console.printable(remedy)}", "bold")
    row = Table.grid(Column(width=8), Column(width=11), Column(overflow="fold"))
    row.add_row(Text(status, _COLOURS[status]), check, text)
    console.out.print(row)


def _open_existing(settings: Settings) -> None:
    """Open an existing installation, without creating or migrating anything."""
    from afterword.server import bootstrap

    bootstrap.set_up_django(settings)
    bootstrap.require_database(settings)


@contextmanager
def _maintenance(outcome: str) -> Iterator[None]:
    """Report a disk or database failure, prefixed by `outcome`. Make SIGTERM clean up temporary files."""
    import sqlean
    from django.db import Error

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with console.bad_input_exits():
            yield
    except OSError as error:
        console.fail(f"{outcome}: {error.strerror or error}.", console.Exit.BAD_INPUT)
    except (Error, sqlean.Error) as error:
        console.fail(f"{outcome}: {error}\n`afterword doctor` checks the database.", console.Exit.NO_RESULT)
