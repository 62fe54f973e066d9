"""`afterword golden`: templates, conversion and replay of golden tests."""

import asyncio
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from afterword.cli import console
from afterword.cli.inputs import read_text
from afterword.core.errors import InputError, parse

app = typer.Typer(help="Check, convert and replay golden tests. A server is optional.", no_args_is_help=True)


Format = Literal["csv", "json", "google-csv"]
KINDS = ("openai", "adk", "a2a", "agui", "ces", "http", "python")


@app.command()
def template() -> None:
    """Print a CSV template for writing golden tests."""
    from afterword.formats.goldens import template_csv

    _print_csv(template_csv())


@app.command()
def adversarial() -> None:
    """Print the library of adversarial tests, as YAML to edit and run."""
    from afterword.formats.goldens.adversarial import adversarial_yaml

    sys.stdout.write(adversarial_yaml())


@app.command()
def convert(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Golden files of any format.")],
    to: Annotated[
        Format, typer.Option(case_sensitive=False, help="The format; json has one test a line.")
    ] = "json",
) -> None:
    """Check files of golden tests, and print them in another format."""
    from afterword.cli.golden_files import load_goldens, print_notes
    from afterword.formats.goldens import write_csv, write_google_csv

    goldens = load_goldens(files)
    if to == "json":
        for golden in goldens:
            console.print_line(json.dumps(golden.to_json(), ensure_ascii=False))
    elif to == "csv":
        _print_csv(write_csv(goldens))
    else:
        text, losses = write_google_csv(goldens)
        print_notes([str(loss) for loss in losses])
        _print_csv(text)


def _print_csv(text: str) -> None:
    if sys.stdout.isatty():
        text = console.printable(text.replace("\r\n", "\n"))
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def _option(panel: str) -> Callable[..., Any]:
    return lambda text, *names, **more: typer.Option(*names, help=text, rich_help_panel=panel, **more)


_target, _rule, _pace = _option("Target"), _option("Pass rules (a golden's own win)"), _option("Run")
_gate, _server = _option("Gate"), _option("Server (at AFTERWORD_URL, with AFTERWORD_API_KEY)")


@app.command()
def run(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Golden files of any format.")
    ] = None,
    *,
    target: Annotated[
        str, _target(f"The agent to test. KIND is one of {', '.join(KINDS)}.", metavar="KIND:URL")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print each result as a line of JSON.")] = False,
    tag: Annotated[list[str] | None, typer.Option(help="Only goldens with this tag. Repeatable.")] = None,
    group: Annotated[list[str] | None, typer.Option(help="Only goldens in this group. Repeatable.")] = None,
    rubric: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also hold each replay to this rubric's checks.")
    ] = None,
    baseline: Annotated[
        Path | None, _gate("An earlier --json output. Only new failures count.", metavar="FILE")
    ] = None,
    min_pass_rate: Annotated[
        str | None, _gate("The share that must pass: 90% or 0.9.", metavar="RATE")
    ] = None,
    markdown: Annotated[Path | None, _gate("Write a summary for a pull request.", metavar="FILE")] = None,
    junit: Annotated[Path | None, _gate("Write JUnit XML.", metavar="FILE")] = None,
    agent: Annotated[str, _server("Run this agent's stored tests and checks.", metavar="ID")] = "",
    report: Annotated[bool, _server("Store the run on the server.", "--report")] = False,
    label: Annotated[str | None, _server("What was tested, such as a branch or a commit.")] = None,
    link: Annotated[str | None, _server("The pull request or the CI job.", metavar="URL")] = None,
    main: Annotated[
        bool, _server("Count this run as the main branch's: set latest results, and alert.", "--main")
    ] = False,
    model: Annotated[str, _target("For openai: the model, if the target serves several.")] = "",
    instructions: Annotated[
        Path | None, _target("For openai and http: the system prompt.", metavar="FILE")
    ] = None,
    tools: Annotated[Path | None, _target("For openai and agui: tool definitions.", metavar="FILE")] = None,
    request: Annotated[
        str | None, _target("For http: the request's JSON template, or a file of it.", metavar="JSON|FILE")
    ] = None,
    reply_path: Annotated[str, _target("For http: where the reply is, such as data.answer.")] = "",
    session_path: Annotated[str, _target("For http: a returned session id's path, or header:NAME.")] = "",
    tool_calls_path: Annotated[str, _target("For http: where the tool calls are.")] = "",
    header: Annotated[
        list[str] | None,
        _target(
            "A header to send. Repeatable. A bearer token goes in AFTERWORD_TARGET_KEY.", metavar="NAME:VALUE"
        ),
    ] = None,
    shows: Annotated[
        str | None, _target("Which of tool_calls,transfers,variables the target reports; or none.")
    ] = None,
    min_similarity: Annotated[
        int | None,
        _rule("How close in meaning a reply must be, from 0 to 4.", min=0, max=4, show_default="3"),
    ] = None,
    extra_text: Annotated[
        Literal["allow", "fail"] | None,
        _rule("What to do with text in a turn that expects none.", show_default="allow"),
    ] = None,
    extra_tool_calls: Annotated[
        Literal["fail", "allow"] | None,
        _rule("What to do with a tool call that the test does not expect.", show_default="fail"),
    ] = None,
    tool_order: Annotated[
        Literal["any", "listed"] | None,
        _rule("The order that a turn's tool calls must have.", show_default="any"),
    ] = None,
    tool_arguments: Annotated[
        Literal["subset", "exact"] | None,
        _rule("With subset, a call may have more arguments than expected.", show_default="subset"),
    ] = None,
    replay: Annotated[
        Literal["stable", "running"] | None,
        _rule(
            "stable starts each turn from the expected history; running keeps one session.",
            show_default="stable",
        ),
    ] = None,
    repeat: Annotated[int, _pace("Replays of each golden; all must pass.", min=1, max=100)] = 1,
    concurrency: Annotated[int, _pace("How many replays run at once.", min=1, max=256)] = 8,
    timeout: Annotated[float, _pace("Seconds to wait for each answer of the agent.")] = 120,
    max_tool_rounds: Annotated[
        int, _pace("The most rounds of tool calls after one user message.", min=1, max=1000)
    ] = 20,
) -> None:
    """Replay goldens against an agent. Exits with 1 if the gate fails, and with 3 if one has no result."""
    from afterword.cli import golden_gate, golden_server
    from afterword.cli.golden_files import choose, read_tools
    from afterword.cli.golden_replay import Report, open_named_target, parse_header, replay_and_report
    from afterword.cli.target_options import read_template, split_target
    from afterword.core.golden.gate import Gate
    from afterword.core.redaction import Where
    from afterword.replay import RunOptions
    from afterword.replay.targets.settings import shows_set_by

    rules = {
        "min_similarity": min_similarity,
        "extra_text": extra_text,
        "extra_tool_calls": extra_tool_calls,
        "tool_order": tool_order,
        "tool_arguments": tool_arguments,
        "replay": replay,
    }
    pace = {
        "repeat": repeat,
        "concurrency": concurrency,
        "timeout": timeout,
        "max_tool_rounds": max_tool_rounds,
    }
    output, verdict_files = Report(sys.stdout, as_json), golden_gate.VerdictFiles(junit, markdown)

    # Check all that was given before the agent is called.
    with console.bad_input_exits():
        verdict_files.start(inputs=[*(files or []), baseline, rubric, instructions, tools])
        earlier, least = golden_gate.load_baseline(baseline), golden_gate.read_pass_rate(min_pass_rate)
        origin = golden_server.read_origin(report, label, link, main, agent)
        suite = golden_server.load_suite(files or [], agent, rubric)
        all_goldens = [each.golden for each in suite.goldens]
        goldens = choose(all_goldens, tag or [], group or [])
        if origin:
            golden_server.check_reportable(suite, len(goldens) * repeat)
        prompt = instructions and read_text(instructions)
        context = {"rubric": suite.rubric, "instructions": prompt or suite.instructions}
        options = parse(RunOptions, {"rules": rules, **context, **pace})
        for_judge = golden_gate.redactor_of(suite.redaction, Where.JUDGE)
        settings: dict[str, Any] = {
            "model": model,
            "instructions": prompt,
            "tools": tools and read_tools(tools),
            "request": read_template(request),
            "reply_path": reply_path,
            "session_path": session_path,
            "tool_calls_path": tool_calls_path,
            "headers": dict(map(parse_header, header or [])),
            "shows": None if shows is None else [s for s in shows.replace(",", " ").split() if s != "none"],
        }
        kind, address = split_target(target)
        if kind not in KINDS:
            raise InputError.at("--target", f"should be KIND:URL, where KIND is one of {', '.join(KINDS)}")
        if markdown:
            verdict_files.redact_by(suite.redaction, settings["headers"])

    # Whatever a Python agent prints must stay out of the results.
    with console.bad_input_exits(), redirect_stdout(sys.stderr):
        opened = open_named_target(kind, address, settings, all_goldens)
        results = asyncio.run(replay_and_report(goldens, opened, options, output, for_judge))

    gate = Gate(results, earlier, least)
    output.totals(results)
    output.verdict(gate)
    if shows is None:
        output.advise_if_calls_seem_hidden(results)
    run_url = None
    if origin:
        shown = shows_set_by(settings["shows"], tool_calls_path)
        about = {"rules": options.rules, "target": kind, "shows": shown, **dict(origin)}
        run_url = golden_server.send_report(agent, suite, results, about)
    with console.bad_input_exits():
        verdict_files.write(agent or ", ".join(path.name for path in files or []), gate, goldens, run_url)
    golden_gate.exit_by(gate, report_failed=report and not run_url)
