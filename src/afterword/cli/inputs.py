"""Files on the command line, and the options that say how to read a table or JSON of another shape."""

import inspect
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from afterword.cli import console
from afterword.core.conversation import Conversation, id_error
from afterword.core.errors import InputError, errors_within, parse
from afterword.core.rubric import Rubric
from afterword.formats.conversations import (
    DateOrder,
    JsonMappings,
    MappingNeededError,
    TableMapping,
    read_conversations,
)
from afterword.formats.conversations.json_mapping.mapping import read_mapping
from afterword.formats.rubric import MAX_RUBRIC_BYTES, read_rubric
from afterword.formats.settings_folder import with_named_policy
from afterword.formats.text import MAX_SMALL_FILE_BYTES, decode_small_file


def _option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Tables (CSV, xlsx)")


Files = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Conversation files; - is standard input.")
]


@dataclass(frozen=True)
class Mappings:
    table: TableMapping
    json: JsonMappings


def _mappings(
    mapping_file: Annotated[
        Path | None,
        typer.Option("--mapping", metavar="FILE", help="A JSON mapping that was made in the browser."),
    ] = None,
    id_column: Annotated[
        str | None, _option("--id-column", "NAME", "The column of conversation ids; '' if all rows are one.")
    ] = None,
    sender_column: Annotated[
        str | None, _option("--sender-column", "NAME", "The column that says who sent a message.")
    ] = None,
    text_column: Annotated[
        str | None, _option("--text-column", "NAME", "The column of message texts.")
    ] = None,
    time_column: Annotated[
        str | None, _option("--time-column", "NAME", "The column of message times; '' for none.")
    ] = None,
    users: Annotated[
        list[str] | None, _option("--user-sender", "WORD", "A sender who is the user; * for all others.")
    ] = None,
    agents: Annotated[
        list[str] | None, _option("--agent-sender", "WORD", "A sender who is the agent; * for all others.")
    ] = None,
    dates: Annotated[
        DateOrder | None, _option("--dates", None, "How to read a date such as 01/02/2026.")
    ] = None,
    timezone: Annotated[
        str, _option("--timezone", "ZONE", "The zone of times that state none, such as Europe/Paris.")
    ] = "UTC",
) -> Mappings:
    values = (id_column, sender_column, text_column, time_column, users, agents, dates, timezone)
    table = parse(TableMapping, dict(zip(TableMapping.model_fields, values, strict=True)))
    if not mapping_file:
        return Mappings(table, JsonMappings())
    text = read_text(mapping_file)
    with errors_within(str(mapping_file)):
        return Mappings(table, JsonMappings([read_mapping(text)], go_first=True))


def with_mapping_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `_mappings`, and pass it their values as its `mapping` argument."""
    options = inspect.signature(_mappings).parameters
    own = [each for each in inspect.signature(command).parameters.values() if each.name != "mapping"]

    @wraps(command)
    def run(**arguments: Any) -> None:
        with console.bad_input_exits():
            mapping = _mappings(**{name: arguments.pop(name) for name in options})
        command(**arguments, mapping=mapping)

    # Typer reads a command's options from its signature.
    run.__signature__ = inspect.Signature([*own, *options.values()])  # type: ignore[attr-defined]
    return run


def read_rubric_file(path: Path) -> Rubric:
    with console.open_input(path) as file:
        data = file.read(MAX_RUBRIC_BYTES + 1)
    return with_named_policy(read_rubric(data, str(path)), data, path).with_ids()


def read_text(path: Path, holds: str = "") -> str:
    with console.open_input(path) as file, errors_within(str(path)):
        return decode_small_file(file.read(MAX_SMALL_FILE_BYTES + 1), holds)


_ANSWERS = {
    "conversation": "--id-column NAME (or '' if all rows are one conversation)",
    "sender": "--sender-column NAME",
    "text": "--text-column NAME",
    "time": "--time-column NAME (or '' for none)",
    "users": "--user-sender WORD or --agent-sender WORD for each sender ('*' for all others)",
    "date_order": "--dates day-first, month-first or year-first",
}


class Inputs(ExitStack):
    """A context manager that reads conversation files. With `twice`, a pipe is copied so it can be reread.

    With `for_server`, a conversation whose id the server would refuse is a bad record.
    """

    def __init__(
        self, paths: list[Path], mapping: Mappings, twice: bool = False, for_server: bool = False
    ) -> None:
        super().__init__()
        self._paths, self._mapping, self._twice, self._for_server = paths, mapping, twice, for_server
        self._copies: dict[Path, IO[bytes]] = {}
        self.bad = 0

    def checked(self) -> Iterator[Conversation]:
        """Yield the valid conversations, and report and count the bad records."""
        for record in self._records():
            if isinstance(record, Conversation):
                yield record
                continue
            self.bad += 1
            console.complain(record)
            if isinstance(record, MappingNeededError):
                console.complain("Add " + "; ".join(_ANSWERS[need] for need in record.question.needs) + ".")

    def again(self) -> Iterator[Conversation]:
        return (record for record in self._records() if isinstance(record, Conversation))

    def _records(self) -> Iterator[Conversation | InputError]:
        for path in self._paths:
            try:
                with self._open(path) as file:
                    name = "standard input" if str(path) == "-" else str(path)
                    for record in read_conversations(file, name, self._mapping.table, self._mapping.json):
                        if self._for_server and isinstance(record, Conversation) and record.id:
                            record = id_error(record.id) or record
                            record = record.within(name) if isinstance(record, InputError) else record
                        yield record
            except InputError as error:
                yield error

    @contextmanager
    def _open(self, path: Path) -> Iterator[IO[bytes]]:
        if path not in self._copies:
            with ExitStack() as stack:
                file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(console.open_input(path))
                if not self._twice or (str(path) != "-" and path.is_file()):
                    yield file
                    return
                self._copies[path] = self.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(file, self._copies[path])
        self._copies[path].seek(0)
        yield self._copies[path]
