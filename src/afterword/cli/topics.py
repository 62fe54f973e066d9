"""`afterword topics`: the conversations of some files, grouped by what their users came for."""

import json
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Column, Table

from afterword.cli import console, inputs
from afterword.cli.console import Exit
from afterword.core.evaluation import reason_not_to_score
from afterword.core.redaction import BUILT_IN, Redactor
from afterword.topics import UNNAMED

if TYPE_CHECKING:
    from afterword.topics.embedder import Embedder

_READ_AT_ONCE = 100


@inputs.with_mapping_options
def topics(
    files: inputs.Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print each topic as a line of JSON.")] = False,
    *,
    mapping: inputs.Mappings,
) -> None:
    """Group conversations by what their users came for. Needs no server, judge or key."""
    from afterword.topics.embedder import ModelUnavailableError, open_embedder

    with console.bad_input_exits(), inputs.Inputs(files, mapping, twice=True) as source:
        if not (count := sum(1 for _ in source.checked())):
            console.fail("There are no conversations to group.", Exit.BAD_INPUT)
        try:
            with console.progress_bar() as bar:
                embedder = open_embedder(console.ByteProgress(bar))
        except ModelUnavailableError as error:
            console.fail(error, Exit.NO_RESULT)
        found = _find(source, count, embedder)

    if as_json:
        for name, ids in found:
            topic = {"name": name, "count": len(ids), "conversation_ids": ids}
            console.print_line(json.dumps(topic, ensure_ascii=False))
    elif found:
        numbers = (Column(header, justify="right") for header in ("Conversations", "Share"))
        table = Table("Topic", *numbers, box=None, pad_edge=False)
        for name, ids in found:
            table.add_row(name, f"{len(ids):,}", f"{len(ids) / count:.0%}")
        console.out.print(table)
    covered = f"{sum(len(ids) for _, ids in found):,} of {count:,} conversations have a topic."
    nothing = "No topic was found. A topic takes at least three conversations about the same thing."
    (console.err if as_json else console.out).print(covered if found else nothing)
    if source.bad:
        raise typer.Exit(Exit.BAD_INPUT)


def _find(source: inputs.Inputs, count: int, embedder: "Embedder") -> list[tuple[str, list[str]]]:
    """Return each topic's name and the ids of its conversations, the largest topic first."""
    import numpy as np

    from afterword.topics.grouping import centroid_of, group
    from afterword.topics.naming import NAMED_FROM, name_of
    from afterword.topics.openings import openings_of

    ids, openings, parts = list[str](), list[str](), [embedder.embed([])]
    redact, unread = Redactor(BUILT_IN), source.again()
    with console.progress_bar() as bar:
        task = bar.add_task("Reading", total=count)
        while batch := list(islice(unread, _READ_AT_ONCE)):
            readable = [conversation for conversation in batch if not reason_not_to_score(conversation)]
            texts = openings_of([c.messages for c in readable], embedder, redact)
            ids += [c.id_or_digest() for c, text in zip(readable, texts, strict=True) if text]
            openings += filter(None, texts)
            parts.append(embedder.embed_with_words(list(filter(None, texts))))
            bar.advance(task, len(batch))

    vectors = np.concatenate(parts)
    numbers = group(vectors, known=vectors[:0])
    groups = [np.flatnonzero(numbers == number) for number in range(numbers.max(initial=-1) + 1)]
    found: list[tuple[str, list[str]]] = []
    for members in sorted(groups, key=len, reverse=True):
        sample = [openings[n] for n in members[:: -(-len(members) // NAMED_FROM)]]
        name = name_of(sample, centroid_of(vectors[members]), embedder, taken=[name for name, _ in found])
        found.append((name or UNNAMED, [ids[n] for n in members]))
    return found
