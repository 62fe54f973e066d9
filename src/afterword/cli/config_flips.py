"""`afterword config diff --flips`: tries edited criteria on recent conversations."""

import sys
import time
from typing import Any

import typer

from afterword.cli import console
from afterword.client import Client, ServerError
from afterword.core.agent_settings import DifferenceKind, SettingsPlan
from afterword.core.grade import Grade

_POLL_SECONDS = 0.5
_PATIENCE_SECONDS = 300  # How long a trial may make no progress, as when no worker is running.


def report_flips(client: Client, plan: SettingsPlan, conversations: int, spend: bool) -> bool:
    """Print how many grades would flip. Return False if a trial that was started has no whole result."""

    def say(line: str) -> None:
        console.out.print(console.printable(f"{client.agent}: {line}"), soft_wrap=True)

    edits = {each.part: each for each in plan.of_kind(DifferenceKind.EDITED, DifferenceKind.CONFLICT)}
    stored, sent = (edits["rubric"].stored, edits["rubric"].sent) if "rubric" in edits else ({}, {})
    untried = [
        key for key in ("sentiment", "exempt_tools", "exempt_errors") if stored.get(key) != sent.get(key)
    ]
    if untried := untried + ["policy"] * ("policy" in edits):
        say(f"Only criteria can be tried. The edit to {', '.join(untried)} may flip other grades.")
    if stored.get("criteria") == sent.get("criteria"):
        return True
    body = {"criteria": sent["criteria"], "conversations": conversations, "dry_run": True}
    try:
        trial = client.request("POST", "trials/criteria", json=body)["trial"]
    except ServerError as error:
        if error.status != 400:
            raise
        say(f"Nothing was tried. {error}.")
        return True
    if trial["judges"]:
        cost = f"about {trial['credit_cost']:,} credits (${trial['credit_cost'] / 1_000:,.3f})"
        say(f"Trying the criteria on {trial['steps']:,} conversations needs the judge, and costs {cost}.")
        can_ask = sys.stdin.isatty() and console.err.is_terminal
        if not (spend or (can_ask and typer.confirm("Try them now?", err=True))):
            say("Nothing was tried or spent. Add --spend to try them.")
            return True
    trial = _run(client, f"trials/{trial['id']}")
    change = trial["change"]
    say(f"{change['flips']:,} of {change['compared']:,} recent grades would flip. {trial['url']}")
    flipped = [(each["before"], each["after"]) for each in change["conversations"] if each["flips"]]
    for pair in dict.fromkeys(flipped):
        before, after = (Grade(grade).label if grade else "no grade" for grade in pair)
        say(f"{flipped.count(pair):,} from {before} to {after}.")
    for message, number in trial["errors"].items():
        say(f"{number:,} could not be tried: {message}")
    if trial["status"] != "finished":
        say(f"The trial stopped after {trial['done']:,} of {trial['steps']:,} conversations.")
    return trial["status"] == "finished" and not trial["errors"]


def _run(client: Client, route: str) -> Any:
    trial, progressed_at = client.request("POST", f"{route}/start")["trial"], time.monotonic()
    try:
        while trial["status"] == "running" and time.monotonic() - progressed_at < _PATIENCE_SECONDS:
            _wait()
            done, trial = trial["done"], client.request("GET", route)["trial"]
            if trial["done"] > done:
                progressed_at = time.monotonic()
    finally:
        if trial["status"] == "running":  # Also after Ctrl-C: nobody waits for what it would go on spending.
            trial = client.request("POST", f"{route}/stop")["trial"]
    return trial


def _wait() -> None:
    time.sleep(_POLL_SECONDS)
