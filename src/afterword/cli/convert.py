"""`afterword convert`: any conversation file to Afterword's JSON Lines."""

import json

import typer

from afterword.cli import console, inputs
from afterword.cli.console import Exit


def convert(
    files: inputs.Files,
    id_column: inputs.IdColumn = None,
    sender_column: inputs.SenderColumn = None,
    text_column: inputs.TextColumn = None,
    time_column: inputs.TimeColumn = None,
    users: inputs.Users = None,
    agents: inputs.Agents = None,
    dates: inputs.Dates = None,
    timezone: inputs.Timezone = "UTC",
) -> None:
    """Print conversation files of any format as Afterword's JSON Lines. Needs no server."""
    with console.bad_input_exits():
        mapping = inputs.table_mapping(
            id_column, sender_column, text_column, time_column, users, agents, dates, timezone
        )
    with inputs.Inputs(files, mapping) as source:
        for conversation in source.checked():
            console.print_line(json.dumps(conversation.to_json(), ensure_ascii=False))
    if source.bad:
        raise typer.Exit(Exit.BAD_INPUT)
