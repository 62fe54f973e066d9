"""`afterword export`: evaluations or training data, from a server to a file."""

import json
import sys
import zipfile
from pathlib import Path
from typing import IO, Annotated, Any, Literal, get_args
from urllib.parse import parse_qs, urlsplit

import typer
from tzlocal import get_localzone_name

from afterword.cli import console
from afterword.cli.console import Exit
from afterword.client import Client, ServerError
from afterword.client.connection import whole_file, whole_stream
from afterword.core.errors import InputError

Format = Literal["csv", "xlsx", "jsonl"]
Training = Literal["chat", "preference", "pairs", "judge"]


def _filter(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel="Which conversations")


def _training(text: str, **options: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Training data", **options)


def export(
    agent: Annotated[str | None, _filter("ID", "The agent whose conversations to export.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="The file to write, if not standard output."),
    ] = None,
    to: Annotated[
        Format | None,
        typer.Option(
            "--format", case_sensitive=False, help="By default, the file's extension, or else jsonl."
        ),
    ] = None,
    transcripts: Annotated[bool, typer.Option("--transcripts", help="Include the messages.")] = False,
    grade: Annotated[
        str | None, _filter("GRADE", "Only this grade: pass, warning or critical.", "--grade")
    ] = None,
    tag: Annotated[str | None, _filter("NAME", "Only those with this tag.")] = None,
    search: Annotated[str | None, _filter("WORDS", "Only those with these words in the transcript.")] = None,
    since: Annotated[
        str | None, _filter("TIME", "Only those that ended at or after this date or time (UTC).")
    ] = None,
    until: Annotated[str | None, _filter("TIME", "Only those that ended before this date or time.")] = None,
    ids: Annotated[
        list[str] | None, _filter("ID", "Only this conversation; may be repeated.", "--id")
    ] = None,
    page_url: Annotated[
        str, _filter("URL", "The address of a filtered list, from the browser.", "--filter")
    ] = "",
    training: Annotated[
        Training | None, _training("Save training data of this kind, as a zip archive.")
    ] = None,
    test_percent: Annotated[
        int | None, _training("The percentage kept aside for testing; 10 by default.", min=0, max=100)
    ] = None,
    people_only: Annotated[bool | None, _training("Only what a person has reviewed.")] = None,
) -> None:
    """Save evaluations or training data from the server at AFTERWORD_URL. No partial file is left."""
    with console.bad_input_exits():
        given = {
            "grade": grade,
            "tag": tag,
            "search": search,
            "since": since,
            "until": until,
            "session_id": ids,
        }
        filters = _filters_in(page_url) | {name: value for name, value in given.items() if value is not None}
        named = filters.pop("agent", [None])[0]
        if not (agent := agent or named):
            raise InputError.at("--agent", "is required")
        if training:
            if to or (output and output.suffix.lower() not in ("", ".zip")):
                raise InputError.at("--training", "makes a zip archive; leave out --format, and name it .zip")
            route = "training-data"
            filters |= {"kind": training, "test_percent": test_percent, "people_only": people_only}
        elif test_percent is not None or people_only:
            raise InputError.at("--training", "is needed for --test-percent and --people-only")
        else:
            route = "export"
            filters |= {"format": to or _format_of(output), "transcripts": transcripts}
        if not output and sys.stdout.isatty():
            raise InputError.at("--output", "is needed, unless the export goes to a pipe")
        params = {name: value for name, value in filters.items() if value is not None}
        try:
            with whole_file(output) if output else whole_stream(sys.stdout.buffer) as file:
                Client(agent).download(route, params, file)
                summary = _training_summary(file) if training else []
        except ServerError as error:
            console.fail(error, Exit.NO_RESULT if error.is_outage or error.status == 500 else Exit.BAD_INPUT)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError.at(
                str(output or "standard output"), error.strerror or "cannot be written"
            ) from None
    for line in [*summary, *([f"Saved {output}."] if output else [])]:
        console.err.print(console.printable(line), soft_wrap=True)


def _filters_in(page_url: str) -> dict[str, Any]:
    """Read the filters from a page's address. Its host is ignored, so the key goes only to AFTERWORD_URL."""
    if not page_url:
        return {}
    query = urlsplit(page_url).query if "?" in page_url else page_url
    if not (filters := parse_qs(query)):
        raise InputError.at("--filter", "holds no filter; copy the whole address of a filtered list")
    filters.pop("cursor", None)
    if "?" in page_url and urlsplit(page_url).path in ("/evaluations", "/"):  # Alerts may link to either.
        filters["page"] = ["evaluations"]
    if filters.keys() & {"period", "first_day", "last_day"}:  # The page showed these dates in local time.
        filters.setdefault("time_zone", [get_localzone_name()])
    return filters


def _format_of(output: Path | None) -> str:
    if (suffix := output.suffix[1:].lower() if output else "jsonl") not in get_args(Format):
        raise InputError.at(str(output), "should end in .csv, .xlsx or .jsonl; or add --format")
    return suffix


def _training_summary(file: IO[bytes]) -> list[str]:
    with zipfile.ZipFile(file) as archive:
        report = json.loads(archive.read("report.json"))
    return [
        f"Conversations: {report['conversations']:,}."
        f" Examples to train on: {report['train']:,}; to test on: {report['test']:,}.",
        *(
            f"Left out {each['number']:,} {each['unit']}{'s' * (each['number'] != 1)}. {each['why']}."
            for each in report["left_out"]
        ),
    ]
