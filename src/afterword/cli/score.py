"""`afterword score`: a text or conversations, rated on weighted dimensions."""

import asyncio
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, aclosing
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.table import Column, Table
from rich.text import Text

from afterword.cli import console, inputs
from afterword.cli.console import Exit
from afterword.core.conversation import Conversation
from afterword.core.errors import InputError
from afterword.core.evaluation import Status, reason_not_to_score
from afterword.core.scorer import Scorecard, Scoring
from afterword.formats.scorer import holds_conversations, read_dimensions, read_text
from afterword.judge.base import JudgeError, JudgeSetupError
from afterword.judge.batch import in_order
from afterword.judge.models import open_judge
from afterword.judge.score import check_size
from afterword.judge.score import score as score_subject
from afterword.judge.spec import JudgeSpec
from afterword.settings import load_settings

Item = tuple[str, str | Conversation]


InputKind = Literal["text", "conversations"]


@inputs.with_mapping_options
def score(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A text or a conversation file; - is standard input.")
    ],
    dimensions: Annotated[Path, typer.Option(metavar="FILE", help="Dimensions and weights, YAML or JSON.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print each result as a line of JSON.")] = False,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=100, metavar="TOTAL", help="Exit with 1 if a total is lower.")
    ] = None,
    input_kind: Annotated[
        InputKind | None,
        typer.Option("--as", help="What the file holds. JSON and tables default to conversations."),
    ] = None,
    *,
    mapping: inputs.Mappings,
) -> None:
    """Score a text, or each conversation of a file, from 0 to 100. Needs no server."""
    bad, count = 0, 1
    with console.bad_input_exits(), ExitStack() as stack:
        card = read_dimensions(stack.enter_context(console.open_input(dimensions)), str(dimensions))
        if input_kind == "conversations" or (not input_kind and holds_conversations(file.name)):
            source = stack.enter_context(inputs.Inputs([file], mapping, twice=True))
            if not (count := sum(1 for _ in source.checked())):
                console.fail("Nothing was scored. To score the file as it is, add --as text.", Exit.BAD_INPUT)
            bad = source.bad
            items: Iterator[Item] = ((c.id_or_digest(), c) for c in source.again())
        elif str(file) == "-":
            items = iter([("standard input", read_text(sys.stdin.buffer, "standard input"))])
        else:
            items = iter([(str(file), read_text(stack.enter_context(console.open_input(file)), str(file)))])
        try:
            totals, failed = asyncio.run(_report(items, count, card, as_json))
        except JudgeSetupError as error:
            console.fail(error, Exit.NO_RESULT)

    if len(totals) > 1:
        mean = f"{len(totals):,} scored: mean {sum(totals) / len(totals):.1f}, lowest {min(totals):g}"
        (console.err if as_json else console.out).print(mean)
    if bad:
        raise typer.Exit(Exit.BAD_INPUT)
    if failed or not totals:
        raise typer.Exit(Exit.NO_RESULT)
    if fail_under is not None and min(totals) < fail_under:
        raise typer.Exit(Exit.GATE_FAILED)


async def _report(
    items: Iterable[Item], count: int, card: Scorecard, as_json: bool
) -> tuple[list[float], int]:
    """Print each item's scoring. Return the totals, and how many items the judge failed on."""
    settings = load_settings()
    spec = JudgeSpec.from_settings(settings)
    totals, failed = [], 0

    async def scored(item: Item) -> Scoring:
        name, subject = item
        about = Scoring(id=name, model_name=spec.name)
        if isinstance(subject, Conversation) and (code := reason_not_to_score(subject)):
            return about.without_scores(code, code.explanation)
        try:
            check_size(text := subject if isinstance(subject, str) else subject.messages, spec)
            return about.with_scores(*await score_subject(judge, spec, card, text))
        except InputError as error:
            raise error.within(name) from None
        except JudgeSetupError:
            raise
        except JudgeError as error:
            return about.without_scores(error.code, str(error))

    with console.progress_bar() as bar:
        judge = open_judge(spec, settings, console.ByteProgress(bar))
        task = bar.add_task(f"Scoring with {judge.name}", total=count)
        try:
            async with aclosing(in_order(map(scored, items), judge.concurrency)) as scorings:
                async for scoring in scorings:
                    totals += [] if scoring.total is None else [scoring.total]
                    failed += scoring.status is Status.FAILED
                    if as_json:
                        console.print_line(json.dumps(scoring.model_dump(mode="json"), ensure_ascii=False))
                    else:
                        _print(scoring)
                    bar.advance(task)
        finally:
            await judge.close()
    return totals, failed


def _print(scoring: Scoring) -> None:
    name = console.printable(scoring.id)
    if scoring.total is None:
        console.complain(f"{name} has no score: {scoring.error_message}")
        return
    console.out.print(f"{scoring.total:g} of 100  {name}", style="bold")
    columns = (
        Column(justify="right"),
        Column(overflow="fold"),
        Column(justify="right"),
        Column(overflow="fold"),
    )
    table = Table.grid(*columns, padding=(0, 0, 0, 2), pad_edge=True)
    for dimension, share in scoring.with_shares():
        cells = (str(dimension.score), dimension.name, f"{share:.0f}%", dimension.reason)
        table.add_row(*(Text(console.printable(cell)) for cell in cells))
    console.out.print(table)
    if scoring.trimmed:
        console.out.print(f"  Too long for the judge: {'; '.join(map(str, scoring.trimmed))}.")
