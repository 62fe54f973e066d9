"""`afterword grade`: conversation files in, a report out."""

import asyncio
from collections.abc import Iterator
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.progress import Progress

from afterword.cli import console, inputs
from afterword.cli.console import Exit
from afterword.cli.grade_report import Totals, print_evaluation, print_totals
from afterword.core.conversation import Conversation
from afterword.core.errors import InputError
from afterword.core.evaluation import Status
from afterword.core.grade import Grade
from afterword.core.reading import Reading, reading_of
from afterword.core.redaction import RedactionKind, RedactionUnavailableError, Redactor
from afterword.core.rubric import Rubric
from afterword.core.stored_reading import how_to_settle, is_open, with_reading
from afterword.core.text import shorten
from afterword.formats.labels import LabelFile, read_labels
from afterword.judge.base import Judge, JudgeError, JudgeSetupError
from afterword.judge.batch import Briefing, evaluate_all
from afterword.judge.by_code import what_the_judge_cannot_do
from afterword.judge.examples import LabelledExamples
from afterword.judge.models import open_judge
from afterword.judge.readings import ask_for_readings
from afterword.judge.spec import JudgeSpec
from afterword.settings import load_settings

_GATES = {None: [], "critical": [Grade.CRITICAL], "warning": [Grade.CRITICAL, Grade.WARNING]}


@inputs.with_mapping_options
def grade(
    files: inputs.Files,
    rubric_file: Annotated[Path, typer.Option("--rubric", metavar="FILE", help="A rubric, YAML or JSON.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each evaluation as a line of JSON, in order.")
    ] = False,
    fail_on: Annotated[
        Literal["warning", "critical"] | None,
        typer.Option(case_sensitive=False, help="Exit with 1 if any grade is this or worse."),
    ] = None,
    count_unsure: Annotated[
        bool, typer.Option("--count-unsure", help="For --fail-on, count an unsure answer as a failure.")
    ] = False,
    agent: Annotated[str, typer.Option(help="What the agent is and does, for the judge.")] = "",
    instructions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The agent's instructions, if conversations lack them."),
    ] = None,
    labels_file: Annotated[
        Path | None,
        typer.Option("--labels", metavar="FILE", help="Labelled conversations, to teach the judge."),
    ] = None,
    recheck: Annotated[
        str, typer.Option(metavar="MODEL", help="A stronger judge, for unsure answers and Critical failures.")
    ] = "",
    redact: Annotated[
        list[RedactionKind] | None,
        typer.Option(help="Hide this kind from the judge and the report. May be repeated."),
    ] = None,
    *,
    mapping: inputs.Mappings,
) -> None:
    """Grade conversation files against a rubric. Needs no server.

    A record that cannot be read is reported with its line before judging starts, and the rest are graded.
    For a rule that can be read two ways and has no `fails_when`, standard error says how it is read. With a
    hosted judge, that takes one more call.

    A Pass where the judge is unsure of a Warning criterion is shown as Unsure, and fails a gate only with
    --count-unsure. An undecided Critical criterion makes a Warning. A --fail-on gate that would pass exits
    with 3 if such a criterion is undecided, or if the agent said and did nothing in some conversation.
    """
    if count_unsure and not fail_on:
        console.fail("--count-unsure needs --fail-on.", Exit.BAD_INPUT)
    with console.bad_input_exits():
        rubric = inputs.read_rubric_file(rubric_file)
        told = inputs.read_text(instructions, "instructions") if instructions else ""
        briefing = Briefing(agent, told, redactor=_redactor(redact or []))
        labels = _load_labels(labels_file, rubric) if labels_file else None
    with console.bad_input_exits(), inputs.Inputs(files, mapping, twice=True) as source:
        # Check the files in a first pass, before any time or money goes to the judge.
        good = sum(1 for _ in source.checked())
        if not good:
            console.fail("No conversation was graded.", Exit.BAD_INPUT)
        try:
            totals = asyncio.run(_grade(source.again(), good, rubric, briefing, labels, recheck, as_json))
        except JudgeSetupError as error:
            console.fail(error, Exit.NO_RESULT)

    print_totals(totals, source.bad, console.err if as_json else console.out)
    if source.bad:
        raise typer.Exit(Exit.BAD_INPUT)
    if totals.outcomes[Status.FAILED]:
        raise typer.Exit(Exit.NO_RESULT)
    if any(totals.outcomes[grade] or (count_unsure and grade in totals.doubts) for grade in _GATES[fail_on]):
        raise typer.Exit(Exit.GATE_FAILED)
    if fail_on and Grade.CRITICAL in totals.doubts:
        console.fail("A Critical criterion could not be decided, so the gate has no result.", Exit.NO_RESULT)
    if fail_on and totals.silent:
        console.fail("The agent is silent in a conversation, so the gate has no result.", Exit.NO_RESULT)


def _redactor(kinds: list[RedactionKind]) -> Redactor:
    chosen = frozenset(kinds)  # The file may be an export, and hold their placeholders already.
    redactor = Redactor(chosen, names_model=load_settings().names_model, stored=chosen)
    try:
        redactor.check()
    except RedactionUnavailableError as error:
        raise InputError.at("--redact", str(error)) from None
    return redactor


async def _grade(
    conversations: Iterator[Conversation],
    count: int,
    rubric: Rubric,
    briefing: Briefing,
    labels: LabelFile | None,
    recheck: str,
    as_json: bool,
) -> Totals:
    settings, totals = load_settings(), Totals()
    async with AsyncExitStack() as stack:
        bar = stack.enter_context(console.progress_bar())

        def opened(spec: JudgeSpec) -> Judge:
            judge = open_judge(spec, settings, console.ByteProgress(bar))
            stack.push_async_callback(judge.close)
            return judge

        judge = opened(spec := JudgeSpec.from_settings(settings))
        stronger = opened(spec.beside(recheck)) if recheck not in ("", spec.name) else None
        if limitation := what_the_judge_cannot_do(spec, rubric):
            if spec.is_none:
                raise JudgeSetupError(limitation)
            console.err.print(limitation, style="yellow", soft_wrap=True)
        rubric = await _with_readings(judge, spec, rubric)
        if labels:
            briefing = await _with_labelled_examples(judge, briefing, labels, rubric, bar)
        task = bar.add_task("Grading" if spec.is_none else f"Grading with {judge.name}", total=count)
        async with aclosing(evaluate_all(judge, conversations, rubric, briefing, stronger)) as evaluations:
            async for found in evaluations:
                evaluation = briefing.redactor.result(found)
                totals.add(evaluation)
                if as_json:
                    console.print_line(evaluation.model_dump_json())
                else:
                    print_evaluation(evaluation)
                bar.advance(task)
    return totals


async def _with_readings(judge: Judge, spec: JudgeSpec, rubric: Rubric) -> Rubric:
    """Say how each ambiguous rule is read. A hosted judge is asked once, and held to its answer."""
    if not (ambiguous := list(filter(is_open, rubric.criteria))):
        return rubric
    readings: dict[str, Reading] = {}
    if spec.is_embedded:
        readings = {c.id: reading_of(c) for c in ambiguous}
    else:
        with suppress(JudgeError):  # Grading needs no reading, and reports a judge that is really broken.
            readings = await ask_for_readings(judge, ambiguous)
    for criterion in ambiguous:
        reading = readings.get(criterion.id)
        taken = f"It is read as: {reading}" if reading else "The judge did not say how it reads it."
        notice = f"“{criterion.name}” can be read two ways. {taken} {how_to_settle(criterion)}"
        console.err.print(console.printable(notice), soft_wrap=True)
    if spec.is_embedded:  # It makes these guesses itself, and a hosted judge that rechecks must not get them.
        return rubric
    criteria = [with_reading(c, readings[c.id]) if c.id in readings else c for c in rubric.criteria]
    return rubric.model_copy(update={"criteria": criteria})


def _load_labels(path: Path, rubric: Rubric) -> LabelFile:
    with console.open_input(path) as file:
        labels = read_labels(file, str(path), rubric)
    if labels.ignored:
        names = shorten(", ".join(sorted(labels.ignored)), 300)
        console.err.print(console.printable(f"Labels that name no criterion are ignored: {names}"))
    return labels


async def _with_labelled_examples(
    judge: Judge, briefing: Briefing, labels: LabelFile, rubric: Rubric, bar: Progress
) -> Briefing:
    """Judge the labelled conversations first, and add them to the briefing as examples."""
    criteria = [c for c in rubric.criteria if any(c.id in given for _, given in labels.labelled)]
    asked = rubric.only(criteria)
    task = bar.add_task("Learning from the labels", total=len(labels.labelled))
    examples, conversations = LabelledExamples(), (conversation for conversation, _ in labels.labelled)
    async with aclosing(evaluate_all(judge, conversations, asked, briefing)) as evaluations:
        for conversation, given in labels.labelled:
            evaluation = await anext(evaluations)
            if evaluation.error_code:
                why = evaluation.error_message
                console.fail(
                    f"The labelled {evaluation.conversation_id} was not judged. {why}", Exit.NO_RESULT
                )
            for result in evaluation.criteria_results:
                if label := given.get(result.id):
                    examples.add(conversation.messages, result, label.outcome, label.note)
            bar.advance(task)
    bar.remove_task(task)
    agreement = examples.agreement
    console.err.print(
        f"Labels learnt: {agreement.labels:,}. Untaught, the judge agreed with {agreement.agreed.hits:,}"
        f" and was unsure of {agreement.unsure.hits:,}."
    )
    return replace(briefing, examples=examples)
