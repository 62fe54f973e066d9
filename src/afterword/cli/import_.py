"""`afterword convert` and `import`: conversation files to JSON Lines, or to a server."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Annotated, TypeVar

import typer

from afterword.cli import console, inputs
from afterword.cli.console import Exit
from afterword.client import Client
from afterword.client.connection import ATTEMPTS, BATCH_BYTES, BATCH_SIZE, ServerError
from afterword.core.conversation import Conversation
from afterword.core.receipts import Totals
from afterword.core.resend import replacing_once

_Reply = TypeVar("_Reply")
_UNGRADED = ("skipped", "failed")


@inputs.with_mapping_options
def convert(files: inputs.Files, *, mapping: inputs.Mappings) -> None:
    """Print conversation files of any format as Afterword's JSON Lines. Needs no server."""
    with inputs.Inputs(files, mapping) as source:
        for conversation in source.checked():
            console.print_line(json.dumps(conversation.to_json(), ensure_ascii=False))
    if source.bad:
        raise typer.Exit(Exit.BAD_INPUT)


@inputs.with_mapping_options
def import_(
    files: inputs.Files,
    agent: Annotated[str, typer.Option(metavar="ID", help="The agent that had these conversations.")],
    evaluate: Annotated[
        bool | None,
        typer.Option(help="Whether to evaluate them. By default their cost is shown, and a terminal asks."),
    ] = None,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Erase what is stored under the same ids, with its evaluations, first."
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the totals as JSON.")] = False,
    *,
    mapping: inputs.Mappings,
) -> None:
    """Send conversation files to the server at AFTERWORD_URL. Sending a file again adds nothing."""
    client = Client(agent)
    try:
        with console.bad_input_exits(), inputs.Inputs(files, mapping, twice=True, for_server=True) as source:
            if not (count := sum(1 for _ in source.checked())):
                console.fail("No conversation was imported.", Exit.BAD_INPUT)
            states, totals = _send(client, source.again(), count, replace)
        bad = source.bad
        say = (console.err if as_json else console.out).print
        say(f"Imported {_counted(len(states))}." + (f" Bad records: {bad:,}." if bad else ""))
        say(totals.in_words())
        ungraded = [name for name, state in states.items() if state in _UNGRADED]
        credits, queued = _offer_evaluation(client, ungraded, evaluate, say)
    except ServerError as error:
        console.fail(
            error, Exit.NO_RESULT if error.is_outage or error.status in (402, 500) else Exit.BAD_INPUT
        )
    if as_json:
        summary = {"imported": len(states), "bad": bad, "credit_cost": credits, "queued": queued}
        console.print_line(json.dumps(summary | totals.model_dump()))
    if bad:
        raise typer.Exit(Exit.BAD_INPUT)


def _send(
    client: Client, conversations: Iterable[Conversation], count: int, replace: bool
) -> tuple[dict[str, str], Totals]:
    """Send the conversations. Return each stored one's state by its id, and the totals."""
    states: dict[str, str] = {}
    totals = Totals()
    with console.progress_bar() as bar:
        task = bar.add_task("Importing", total=count)
        for replaces, run in replacing_once(conversations, replace):
            for batch in _batches(run):
                reply = with_retries(partial(client.send, batch, hold="true", replace=str(replaces).lower()))
                for receipt in reply["conversations"]:
                    # The server may have moved a conversation of an earlier batch to another id.
                    if (moved_to := receipt.get("kept_apart_from")) and receipt["id"] in states:
                        states.setdefault(moved_to, states[receipt["id"]])
                    states[receipt["id"]] = receipt["state"]
                totals += Totals.model_validate(reply)
                bar.advance(task, len(batch))
    return states, totals


def _batches(conversations: Iterable[Conversation]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = 0
    for conversation in conversations:
        body = json.dumps(
            conversation.to_json() | {"id": conversation.id_or_digest()}, ensure_ascii=False
        ).encode()
        if batch and (len(batch) == BATCH_SIZE or size + len(body) > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(body)
        size += len(body)
    if batch:
        yield batch


def _offer_evaluation(
    client: Client, names: list[str], evaluate: bool | None, say: Callable[[str], None]
) -> tuple[int | None, int]:
    """Offer to evaluate. Return the cost in credits, if the key may see it, and how many were queued."""
    draft = partial(client.request, "POST", "backfills", json={"session_ids": names})
    try:
        backfill = with_retries(draft)["backfill"] if names else {"conversations": 0, "credit_cost": 0}
    except ServerError as error:
        if error.status != 403 or evaluate:
            raise
        say("This key may not start evaluations. The Chats page shows their cost, and starts them.")
        return None, 0
    credits, count = backfill["credit_cost"], backfill["conversations"]
    if not count:
        say("None of them is waiting for an evaluation.")
        return 0, 0
    dollars = f"${credits / 1_000:,.3f}".removesuffix("0")
    say(f"Evaluating {_counted(count)} will cost about {credits:,} credit{'s' * (credits != 1)} ({dollars}).")
    if evaluate is None and sys.stdin.isatty() and console.err.is_terminal:
        evaluate = typer.confirm("Evaluate them now?", err=True)
    if not evaluate:
        say("Not evaluated. Run this again with --evaluate, or use the Chats page.")
        return credits, 0
    with_retries(partial(client.request, "POST", f"backfills/{backfill['id']}/start"))
    say(f"Queued {_counted(count)} for evaluation: {backfill['url']}")
    return credits, count


def with_retries(call: Callable[[], _Reply]) -> _Reply:
    for attempt in range(ATTEMPTS - 1):
        try:
            return call()
        except ServerError as error:
            if not error.is_outage:
                raise
            time.sleep(error.delay(attempt))
    return call()


def _counted(count: int) -> str:
    return f"{count:,} conversation{'s' * (count != 1)}"
