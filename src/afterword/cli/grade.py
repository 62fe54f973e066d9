"""`afterword grade`: conversation files in, a report out."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from afterword.cli import console, inputs
from afterword.cli.console import Exit
from afterword.cli.grade_report import print_evaluation, print_totals
from afterword.core.conversation import Conversation
from afterword.core.evaluation import Status
from afterword.core.grade import Grade
from afterword.core.rubric import Rubric
from afterword.formats.rubric import MAX_RUBRIC_BYTES, read_rubric
from afterword.judge.base import JudgeSetupError
from afterword.judge.batch import evaluate_all
from afterword.judge.models import open_judge
from afterword.judge.spec import JudgeSpec
from afterword.settings import load_settings


class Gate(StrEnum):
    WARNING = "warning"
    CRITICAL = "critical"


_STOPPED_BY = {None: [], Gate.CRITICAL: [Grade.CRITICAL], Gate.WARNING: [Grade.CRITICAL, Grade.WARNING]}


def grade(
    files: inputs.Files,
    rubric_file: Annotated[Path, typer.Option("--rubric", metavar="FILE", help="A rubric, YAML or JSON.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one evaluation a line.")] = False,
    fail_on: Annotated[
        Gate | None, typer.Option(case_sensitive=False, help="Exit with 1 at this grade or worse.")
    ] = None,
    agent: Annotated[str, typer.Option(help="What the agent is and does, for the judge.")] = "",
    id_column: inputs.IdColumn = None,
    sender_column: inputs.SenderColumn = None,
    text_column: inputs.TextColumn = None,
    time_column: inputs.TimeColumn = None,
    users: inputs.Users = None,
    agents: inputs.Agents = None,
    dates: inputs.Dates = None,
    timezone: inputs.Timezone = "UTC",
) -> None:
    """Grade conversation files against a rubric. Needs no server."""
    with console.bad_input_exits():
        with console.open_input(rubric_file) as file:
            rubric = read_rubric(file.read(MAX_RUBRIC_BYTES + 1), str(rubric_file)).with_ids()
        mapping = inputs.table_mapping(
            id_column, sender_column, text_column, time_column, users, agents, dates, timezone
        )
    with console.bad_input_exits(), inputs.Inputs(files, mapping, twice=True) as source:
        # A first pass says what is wrong with the files before any time or money goes to the judge.
        good = sum(1 for _ in source.checked())
        if not good:
            console.fail("No conversation was graded.", Exit.BAD_INPUT)
        try:
            totals = asyncio.run(_grade(source.again(), good, rubric, agent, as_json))
        except JudgeSetupError as error:
            console.fail(error, Exit.NO_RESULT)

    print_totals(totals, source.bad, console.err if as_json else console.out)
    if source.bad:
        raise typer.Exit(Exit.BAD_INPUT)
    if totals[Status.FAILED]:
        raise typer.Exit(Exit.NO_RESULT)
    if any(totals[grade] for grade in _STOPPED_BY[fail_on]):
        raise typer.Exit(Exit.GATE_FAILED)


async def _grade(
    conversations: Iterator[Conversation], count: int, rubric: Rubric, agent: str, as_json: bool
) -> Counter[str]:
    settings = load_settings()
    totals: Counter[str] = Counter()
    with console.progress_bar() as bar:
        judge = open_judge(JudgeSpec.from_settings(settings), settings, console.ByteProgress(bar))
        task = bar.add_task(f"Grading with {judge.name}", total=count)
        try:
            async with aclosing(evaluate_all(judge, conversations, rubric, agent)) as evaluations:
                async for evaluation in evaluations:
                    totals[evaluation.grade or evaluation.status] += 1
                    if as_json:
                        console.print_line(evaluation.model_dump_json())
                    else:
                        print_evaluation(evaluation)
                    bar.advance(task)
        finally:
            await judge.close()
    return totals
