"""`afterword config`: agents' settings as files, to be reviewed in pull requests."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from afterword.cli import console
from afterword.cli.config_flips import report_flips
from afterword.cli.console import Exit
from afterword.client import Client, ServerError
from afterword.core.agent_settings import TEST, Difference, DifferenceKind, PulledSettings, SettingsPlan
from afterword.core.errors import InputError, Problem
from afterword.formats import settings_folder
from afterword.formats.settings_folder import AgentFolder

app = typer.Typer(help="Keep the settings of the server at AFTERWORD_URL in git.", no_args_is_help=True)

Folder = Annotated[
    Path, typer.Argument(metavar="FOLDER", help="The folder of settings, with a subfolder for each agent.")
]
Agents = Annotated[
    list[str] | None, typer.Option("--agent", metavar="ID", help="Only this agent; may be repeated.")
]

_REMARKS = {
    DifferenceKind.REMOVED: "was removed here. It stays on the server unless you apply with --delete-tests.",
    DifferenceKind.NEWER: "is newer on the server, and stays as it is there. Pull to get it.",
    DifferenceKind.CONFLICT: "differs from an edit on the server that was never pulled.",
}
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@app.command()
def pull(
    folder: Folder,
    agents: Agents = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite edits that were not applied.")] = False,
) -> None:
    """Save each agent's details, rubric, policy, sampling, redaction and tests as files."""
    with _errors_exit():
        paths = settings_folder.find_agents(folder) if folder.exists() else {}
        ids = agents or sorted(agent["id"] for agent in Client("").request("GET", "/agents")["agents"])
        pulled = {each: PulledSettings(**Client(each).request("GET", "settings")) for each in ids}
        local = {} if force else _read({each: paths[each] for each in ids if each in paths})
        unapplied = [
            f"{_place(files, difference)} has edits that were not applied."
            for agent_id, files in local.items()
            for difference in _plan(agent_id, files).differences
            if difference.kind is not DifferenceKind.NEWER
        ]
        if unapplied:
            advice = "Nothing was pulled. Apply them first, or commit them and pull with --force."
            console.fail("\n".join([*unapplied, advice]), Exit.GATE_FAILED)
        for agent_id, each in pulled.items():
            taken = [path.name for path in folder.glob("*")]
            path = paths.get(agent_id) or folder / settings_folder.new_folder_name(agent_id, taken)
            old = local[agent_id].settings if agent_id in local else None
            written = settings_folder.write_agent(path, agent_id, each, old)
            _say(f"{path}: " + (f"wrote {', '.join(f.name for f in written)}." if written else "up to date."))
            if each.tests_left_out:
                _say(
                    f"{path}: tests made from conversations ({each.tests_left_out:,}) stay on the server,"
                    " because erasure cannot reach git."
                )
        if not agents:
            for agent_id in sorted(paths.keys() - pulled.keys()):
                _say(f"{paths[agent_id]}: left as it is, since this key sees no agent {agent_id!r}.")
        if not pulled:
            _say("The server has no agents yet.")


@app.command()
def diff(
    folder: Folder,
    agents: Agents = None,
    flips: Annotated[
        bool, typer.Option("--flips", help="Count the recent grades that the edited criteria would flip.")
    ] = False,
    conversations: Annotated[
        int, typer.Option(min=1, max=200, help="How many conversations --flips tries.")
    ] = 50,
    spend: Annotated[bool, typer.Option("--spend", help="Let --flips ask the judge, at a cost.")] = False,
) -> None:
    """Show how the files differ from the server. Exits with 0 if they don't, and with 1 if they do."""
    with _errors_exit():
        if spend and not flips:
            raise InputError.at("--spend", "needs --flips")
        differs, is_complete = False, True
        for agent_id, files in _read(_chosen(folder, agents)).items():
            plan = _plan(agent_id, files)
            differs |= bool(plan.differences or plan.creates_agent)
            if plan.creates_agent and files.base:
                _say(_agent_is_gone(files, agent_id))
            elif plan.creates_agent:
                _say(f"{files.path}: the agent {agent_id!r} would be created.")
            for difference in plan.differences:
                _show(files, difference)
            if plan.redaction_to_confirm:
                _say(_redaction_warning(files, plan))
            if flips and not plan.creates_agent:
                is_complete &= report_flips(Client(agent_id), plan, conversations, spend)
        if not differs:
            _say("The files and the server agree.")
        raise typer.Exit(Exit.NO_RESULT if not is_complete else Exit.GATE_FAILED if differs else 0)


@app.command()
def apply(
    folder: Folder,
    agents: Agents = None,
    force: Annotated[bool, typer.Option("--force", help="Overwrite newer edits on the server.")] = False,
    delete_tests: Annotated[
        bool, typer.Option("--delete-tests", help="Delete tests that left the files, with their results.")
    ] = False,
    confirm_redaction: Annotated[
        bool, typer.Option("--confirm-redaction", help="Allow changes to what is redacted before storage.")
    ] = False,
) -> None:
    """Save the files' edits on the server: all of an agent's, or none."""
    options = {"force": force, "delete_tests": delete_tests, "confirm_redaction": confirm_redaction}
    with _errors_exit():
        local, refusals = _read(_chosen(folder, agents)), []
        for agent_id, files in local.items():  # Check every agent before changing any.
            plan = _plan(agent_id, files, **options)
            if plan.creates_agent and files.base and not force:
                refusals.append(_agent_is_gone(files, agent_id))
            if conflicts := plan.of_kind(DifferenceKind.CONFLICT):
                refusals += [f"{_place(files, each)} {_REMARKS[each.kind]}" for each in conflicts]
                refusals += ["To keep both, commit, pull with --force, and merge. Or apply with --force."]
            if plan.redaction_to_confirm and not confirm_redaction:
                refusals.append(_redaction_warning(files, plan))
        if refusals:
            console.fail("\n".join([*refusals, "Nothing was applied."]), Exit.GATE_FAILED)
        for agent_id, files in local.items():
            plan = _plan(agent_id, files, save=True, **options)
            if plan.creates_agent:
                _say(f"{files.path}: created the agent {agent_id!r}.")
            for each in plan.differences:
                done = "was deleted." if each.sent is None else "was applied."
                _say(f"{_place(files, each)} {_REMARKS.get(each.kind, done)}")
            if not (plan.creates_agent or plan.differences):
                _say(f"{files.path}: nothing to change.")


@contextmanager
def _errors_exit() -> Iterator[None]:
    with console.bad_input_exits():
        try:
            yield
        except ServerError as error:
            if error.is_outage or error.status == 500:
                console.fail(error, Exit.NO_RESULT)
            console.fail(error, Exit.GATE_FAILED if error.status == 409 else Exit.BAD_INPUT)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError.at(str(error.filename or ""), error.strerror or "cannot be used") from None


def _chosen(folder: Path, agents: list[str] | None) -> dict[str, Path]:
    if not (paths := settings_folder.find_agents(folder)):
        raise InputError.at(str(folder), "holds no agent's settings; start with `afterword config pull`")
    if missing := [each for each in agents or [] if each not in paths]:
        raise InputError.at("--agent", f"{folder} has no folder for {missing[0]!r}")
    return {each: paths[each] for each in agents or paths}


def _read(paths: dict[str, Path]) -> dict[str, AgentFolder]:
    found: dict[str, AgentFolder] = {}
    problems: list[Problem] = []
    for agent_id, path in paths.items():
        try:
            found[agent_id] = settings_folder.read_agent(path, agent_id)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    return found


def _plan(agent_id: str, files: AgentFolder, *, save: bool = False, **options: bool) -> SettingsPlan:
    """Ask the server how the files differ from it. With `save`, it also applies them."""
    method, route = ("PUT", "settings") if save else ("POST", "settings/diff")
    body = {"settings": files.settings.to_json(), "base": files.base, **options}
    try:
        return SettingsPlan(**Client(agent_id).request(method, route, json=body))
    except ServerError as error:
        # The server names a part, where the reader needs its file.
        part, _, rest = str(error).partition(", ")
        message = (
            f"{files.file_of(part)}, {rest}" if part in settings_folder.FILES else f"{files.path}: {error}"
        )
        raise ServerError(message, error.status) from None


def _place(files: AgentFolder, difference: Difference) -> str:
    file = str(files.file_of(difference.part))
    if difference.part.startswith(TEST):
        return f"{file}: “{(difference.sent or difference.stored)['display_name']}”"
    return file


def _show(files: AgentFolder, difference: Difference) -> None:
    place = _place(files, difference)
    if remark := _REMARKS.get(difference.kind):
        _say(f"{place} {remark}")
    stored, sent = (
        [] if value is None else settings_folder.as_file(difference.part, value).splitlines()
        for value in (difference.stored, difference.sent)
    )
    for line in difflib.unified_diff(stored, sent, "the server", place, lineterm=""):
        _say(line, _COLOURS.get(line[0]))


def _agent_is_gone(files: AgentFolder, agent_id: str) -> str:
    return (
        f"{files.path}: the agent {agent_id!r} was deleted since it was pulled, or this is another server."
        " Remove the folder, or create the agent with `apply --force --agent ID`."
    )


def _redaction_warning(files: AgentFolder, plan: SettingsPlan) -> str:
    after = files.settings.to_json()["redaction"]
    effects = (
        f"{kind} would be removed from new conversations for good"
        if after[kind] == "storage"
        else f"{kind} would be stored unredacted from now on"
        for kind in plan.redaction_to_confirm
    )
    return f"{files.file_of('redaction')}: {'; '.join(effects)}. Applying this needs --confirm-redaction."


def _say(line: str, style: str | None = None) -> None:
    console.out.print(console.printable(line), style=style, soft_wrap=True)
