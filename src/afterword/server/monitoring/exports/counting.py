"""Counts what a training set would hold. This is a background task, since it reads every conversation."""

import asyncio
from contextlib import closing
from itertools import islice

from django.db import transaction

from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.monitoring.exports.models import TrainingCount
from afterword.server.monitoring.exports.records import as_of_now
from afterword.server.monitoring.exports.training.archive import redacted_records
from afterword.server.monitoring.exports.training.dataset import Dataset
from afterword.server.monitoring.exports.training.options import Options, Report
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.web.api import ApiError

COUNT = "count_training_data"
_BATCH_SIZE = 25


@transaction.atomic
def start_count(selection: Filter, options: Options) -> TrainingCount:
    requested = TrainingCount.objects.create(
        selection=as_of_now(selection).model_dump(mode="json"), options=options.model_dump(mode="json")
    )
    background.enqueue(COUNT, [requested.pk])
    return requested


def _enqueue_unfinished() -> None:
    background.enqueue(COUNT, TrainingCount.objects.filter(report__isnull=True).values_list("pk", flat=True))


@background.task(COUNT, refill=_enqueue_unfinished)
async def count(count_id: int) -> None:
    unfinished = TrainingCount.objects.filter(pk=count_id, report__isnull=True)
    if not (requested := await in_database(unfinished.first)):
        return
    try:
        report = await _report(requested)
    except ApiError as unredactable:
        report = Report(problem=str(unredactable))
    await in_database(transaction.atomic(unfinished.update), report=report.model_dump(mode="json"))


async def _report(requested: TrainingCount) -> Report:
    found = redacted_records(Filter(**requested.selection))
    with closing(Dataset(Options(**requested.options))) as dataset:
        # Read a few at a time, since other tasks share the database threads.
        while await in_database(lambda: [dataset.add(record) for record in islice(found, _BATCH_SIZE)]):
            pass
        return await asyncio.to_thread(dataset.choose)
