"""`afterword golden run --agent`: fetch an agent's tests from the server, and report the run to it."""

import uuid
from pathlib import Path
from typing import Any

from afterword.cli import console
from afterword.cli.console import Exit
from afterword.cli.golden_files import load_goldens
from afterword.cli.import_ import with_retries
from afterword.cli.inputs import read_rubric_file
from afterword.client import Client, ServerError
from afterword.core.errors import InputError, errors_within, parse
from afterword.core.golden.reported_run import (
    MAX_REPORTED_REPLAYS,
    Origin,
    ReportedResult,
    ReportedRun,
    Suite,
    SuiteGolden,
)
from afterword.core.golden.result import GoldenResult
from afterword.core.redaction import Policy
from afterword.core.rubric import Rubric
from afterword.settings import load_settings


def load_suite(files: list[Path], agent: str, rubric: Path | None) -> Suite:
    """Load the tests from files or from the server. A rubric's file replaces the server's checks."""
    if bool(files) == bool(agent):
        raise InputError.at("", f"Name either golden files or --agent ID{', not both' if files else ''}.")
    if agent:
        suite = _fetch_suite(agent)
    else:
        goldens = [SuiteGolden(golden=golden, digest="") for golden in load_goldens(files)]
        suite = Suite(goldens=goldens, rubric=Rubric(), redaction=Policy(), may_report=False)
    return suite.model_copy(update={"rubric": read_rubric_file(rubric)}) if rubric else suite


def _fetch_suite(agent: str) -> Suite:
    try:
        reply = with_retries(lambda: Client(agent).request("GET", "golden-suite"))
    except ServerError as error:
        console.fail(error, Exit.NO_RESULT if error.is_outage or error.status == 500 else Exit.BAD_INPUT)
    with errors_within("The server's tests, which may need a newer Afterword here"):
        suite = parse(Suite, reply)
    if not suite.goldens:
        raise InputError.at("--agent", f"{agent} has no tests on the server")
    return suite


def read_origin(report: bool, label: str | None, url: str | None, main: bool, agent: str) -> Origin | None:
    """Return where the run comes from, if it is to be reported."""
    if not report:
        if label or url or main:
            raise InputError.at("--report", "is needed for --label, --link and --main")
        return None
    if not agent:
        raise InputError.at("--report", "needs --agent, since the server keeps results only of its own tests")
    try:
        return parse(Origin, {"label": label or "unlabelled", "link": url or None, "main": main})
    except InputError as error:
        raise InputError.at(f"--{error.problems[0].place}", error.problems[0].message) from None


def check_reportable(suite: Suite, replays: int) -> None:
    """Refuse before the run what the server would refuse after it."""
    if not suite.may_report:
        raise InputError.at("--report", "needs a key of the scope “Tests only”; this one can only read")
    if replays > MAX_REPORTED_REPLAYS:
        limit = f"takes up to {MAX_REPORTED_REPLAYS:,} replays, not {replays:,}"
        raise InputError.at("--report", f"{limit}. Split the run by --tag or --group")


def send_report(agent: str, suite: Suite, results: list[GoldenResult], about: dict[str, Any]) -> str | None:
    """Store the run, and return the address of its page. If that fails, say why and return None."""
    digests = {each.golden.evaluation_id: each.digest for each in suite.goldens}
    reported = [
        ReportedResult(evaluation_id=r.evaluation_id, digest=digests[r.evaluation_id], replays=r.replays)
        for r in results
    ]
    # Every attempt sends the same id, so the server stores the run once.
    run = ReportedRun(
        id=uuid.uuid4().hex, results=reported, rubric=suite.rubric, judge=load_settings().judge[:200], **about
    )
    body = run.model_dump_json(exclude={"results": {"__all__": {"replays": {"__all__": {"conversation"}}}}})
    try:
        reply = with_retries(lambda: Client(agent).request("POST", "golden-reports", content=body))
    except ServerError as error:
        console.complain(f"The run could not be reported. {error}")
        return None
    message = f"Reported as run {reply['run']['number']}: {reply['url']}"
    if outdated := len(reply["outdated"]):
        message += (
            f"\nResults left out there, since their tests were edited or erased meanwhile: {outdated:,}."
        )
    console.err.print(console.printable(message), soft_wrap=True)
    return str(reply["url"])
