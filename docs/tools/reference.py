"""`make reference` runs this, to write the pages on commands, settings and routes from the code."""

import os
import re
from collections import defaultdict
from pathlib import Path

import django
import typer

from afterword.cli.main import EXIT_STATUSES, app
from afterword.settings import Settings

FOLDER = Path(__file__).parents[1] / "reference"
NOTICE = "<!-- `make reference` writes this page from the code. Change the descriptions there. -->"

COMMANDS = """# Commands

This page lists every command of `afterword` with its options, as `--help` does. Results go to standard
output, and progress and messages go to standard error. Commands that work on the installation, such as
`backup`, find it through the same [settings](settings.md) as the server."""

SETTINGS = """# Settings

These environment variables configure the server and the commands. An empty variable counts as unset.
Everything else, such as people, rubrics and alerts, is set in the browser or through the API. The guides
to [deploying](../how-to/deploy.md) and [choosing a judge](../how-to/choose-a-judge.md) show the variables
in use."""

ROUTES = """# Routes

This page lists every route of [the HTTP API](api.md). Paths start with `/api/v1`. In parentheses is the
scope that an API key needs, and an admin key may always be used instead. A running server describes each
field at `/api/v1/docs`, and serves the OpenAPI document at `/api/v1/openapi.json`.

Outside the API, the server takes [traces](traces.md) at `/v1/traces` and `/v1/logs`, takes [sources'
webhooks](sources.md) under `/v1/webhooks/`, and can be [monitored](../how-to/monitor.md) at `/healthz`
and `/metrics`."""


def table(headings, rows):
    def line(cells):
        return "| " + " | ".join(" ".join(str(cell).split()).replace("|", r"\|") for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def commands():
    root = typer.main.get_command(app)
    found = dict(_leaves(root))
    overview = [
        (f"[`{name}`](#{name.replace(' ', '-')})", command.help.partition("\n\n")[0])
        for name, command in found.items()
    ]
    yield from (COMMANDS, table(["Command", "What it does"], overview))
    yield from ("## Exit status", table(["Status", "Meaning"], EXIT_STATUSES.items()))
    yield "When several apply, 2 outranks 3, and 3 outranks 1."
    for name, command in found.items():
        yield from _command(name, command)
    yield "## Options for tables"
    yield "These say how to read [a CSV file or a workbook](../how-to/import-files.md) of conversations."
    yield _parameters(found["convert"], filter(_is_for_tables, found["convert"].params))


def _leaves(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _leaves(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def _is_for_tables(parameter):
    return str(parameter.rich_help_panel).startswith("Tables")


def _command(name, command):
    yield from (f"## `{name}`", re.sub(r"(?<![`\w-])--[a-z-]+", r"`\g<0>`", command.help))
    panels = defaultdict(list)
    for parameter in command.params:
        if not _is_for_tables(parameter):
            panels[parameter.rich_help_panel or "Argument or option"].append(parameter)
    for panel, parameters in panels.items():
        yield _parameters(command, parameters, panel)
    if any(map(_is_for_tables, command.params)):
        yield "It also takes the [options for tables](#options-for-tables)."


def _parameters(command, parameters, heading="Option"):
    def row(parameter):
        usage, _ = parameter.get_help_record(typer.Context(command))
        if parameter.param_type_name == "argument":
            usage = usage.split()[0].upper()
        usage = re.sub(r"<list\[(.*)\]>", r"<\1>", usage).replace("<str>", "TEXT")
        usage = re.sub(r"<(int|float)( range)?>", "NUMBER", usage)
        default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
        note = "Required." if parameter.required else f"Default: `{default}`." if default else ""
        text = re.sub(r"(?<![`\w-])--[a-z-]+|(?<!\S)\*", r"`\g<0>`", parameter.help)
        return f"`{usage}`", f"{text} {note}"

    return table([heading, "Meaning"], map(row, parameters))


def settings():
    def row(name, field):
        default = None if field.default_factory else field.default
        if isinstance(default, bool):
            default = "on" if default else "off"
        defaults = default if isinstance(default, list) else [] if default is None else [default]
        return f"`AFTERWORD_{name.upper()}`", field.description, code(defaults)

    rows = [row(name, field) for name, field in Settings.model_fields.items()]
    # Only `golden run` reads this one, and not through `Settings`.
    rows.append(("`AFTERWORD_TARGET_KEY`", "The bearer token that `golden run` sends to its target.", ""))
    yield from (SETTINGS, table(["Variable", "Meaning", "Default"], rows))


def routes():
    from afterword.server.api import api

    document = api.get_openapi_schema(path_prefix="/")
    scopes = dict(_scopes(api))
    sections = defaultdict(list)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            key = scopes[operation["operationId"]]
            text = " ".join(_describe(operation, document["components"]["schemas"]).split())
            row = f"- **`{method.upper()} {path}`** ({key}). {text}"
            sections[operation["tags"][0]].append(row)
    yield ROUTES
    for tag, rows in sorted(sections.items(), key=lambda section: section[0].lower()):
        yield from (f"## {tag}", "\n".join(rows))


def _scopes(api):
    """OpenAPI has no place for a bearer key's scope, so read it from each operation's authentication."""
    for router in api._get_bound_routers():
        for view in router.path_operations.values():
            for operation in view.operations:
                (auth,) = operation.auth_callbacks
                name = operation.operation_id or api.get_openapi_operation_id(operation)
                yield name, " or ".join(filter(None, [auth.scope, auth.also]))


def _describe(operation, schemas):
    def fields(message):
        schema = message.get("content", {}).get("application/json", {}).get("schema", {})
        return schemas.get(schema.get("$ref", "").rpartition("/")[2], schema).get("properties", {})

    parts = {
        "Query": [each["name"] for each in operation["parameters"] if each["in"] == "query"],
        "Body": fields(operation.get("requestBody", {})),
        "Reply": fields(operation["responses"][min(operation["responses"])]),
    }
    text = operation.get("description") or f"{operation['summary'].capitalize()}."
    return " ".join([text, *(f"*{part}:* {code(names)}." for part, names in parts.items() if names)])


def pages():
    """The text of each page, by its path."""
    return {
        FOLDER / f"{write.__name__}.md": "\n\n".join([NOTICE, *write()]) + "\n"
        for write in (commands, settings, routes)
    }


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.support.django_settings"
    django.setup()
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
