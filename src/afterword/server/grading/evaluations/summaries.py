"""Keeps each conversation's summary, facets, data point values and rollups in step with its runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db import connection, transaction

from afterword.core.evaluation import Result, Status
from afterword.core.grade import Grade
from afterword.core.human_handover import is_handed_over, uses_handover_tool
from afterword.core.sampling import weight_of
from afterword.core.verdict import Outcome
from afterword.server.grading.evaluations.models import (
    UNFINISHED,
    ConversationSummary,
    DataPointValue,
    Facet,
    Run,
    State,
)
from afterword.server.grading.evaluations.query.data_points import indexed, key_of
from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import MAX_PASSAGE, Changes, Mark, RollupKind, pair
from afterword.server.grading.evaluations.segments import counted, values
from afterword.server.ingest.conversations.models import Conversation, messages_of
from afterword.server.platform.hooks import Hook

# Called with a run whose Pass has been withdrawn, its conversation, and the result that it had.
after_withdrawal: Hook[[Run, Conversation, Result]] = Hook()

# Given summaries whose columns are up to date, returns the ids of their issues, by summary. It is called in
# the transaction that saves them. `server/wiring.py` puts the real function here.
find_issues: Callable[[Sequence[ConversationSummary]], Mapping[int, list[str]]] = lambda summaries: {}  # noqa: E731

_STATES = {
    Status.QUEUED: State.WAITING,
    Status.IN_PROGRESS: State.WAITING,
    Status.COMPLETED: State.GRADED,
    Status.FAILED: State.FAILED,
    Status.SKIPPED: State.SKIPPED,
}
_UNGRADED = (Status.FAILED, Status.SKIPPED)
_FIXED = ("conversation", "agent", "sample_key")
_COLUMNS = [field.name for field in ConversationSummary._meta.concrete_fields if field.name not in _FIXED]
_FACETS = (
    *(RollupKind.TAG, RollupKind.FAILED, RollupKind.UNSURE, RollupKind.MISQUOTED, RollupKind.MARK),
    *(RollupKind.ISSUE, RollupKind.TOPIC),
)


def lock(conversation_ids: Iterable[int]) -> None:
    """Lock conversations, in order of id. Everything that writes their runs must call this first."""
    if connection.features.has_select_for_update:  # On SQLite a transaction holds the whole database.
        rows = Conversation.objects.select_for_update().filter(pk__in=conversation_ids)
        list(rows.order_by("pk").values_list("pk"))


def locked(conversation_ids: Iterable[int]) -> list[ConversationSummary]:
    """Lock conversations, and load their summaries."""
    if not (ids := list(conversation_ids)):
        return []
    lock(ids)
    rows = ConversationSummary.objects.filter(pk__in=ids).select_related("conversation", "latest", "current")
    # With this many columns, Django takes longer to build an ORDER BY than the query takes to run.
    return sorted(rows, key=attrgetter("pk"))


def update(summaries: Sequence[ConversationSummary]) -> None:
    """Save locked summaries whose runs, conversation or tags have changed, and what derives from them."""
    added, removed = Changes(), Changes()
    stored = [summary.pk for summary in summaries if not summary._state.adding]
    had_data = [summary.pk for summary in summaries if summary.grade]
    _look_for_handover_tools(summaries)
    for summary in summaries:
        if summary.counted:
            removed.update(counts.contribution(summary))
        _withdraw_outdated_pass(summary)
        _derive(summary)
    counted.assign(summaries)
    issues = find_issues(summaries)
    for summary in summaries:
        if ids := issues.get(summary.pk):
            summary.counted[RollupKind.ISSUE] = ids
        added.update(counts.contribution(summary))
    ConversationSummary.objects.bulk_create(
        summaries, update_conflicts=True, unique_fields=["conversation"], update_fields=_COLUMNS
    )
    if had_data:
        DataPointValue.objects.filter(conversation__in=had_data).delete()
    lost_values = _save_facets(summaries, stored)
    DataPointValue.objects.bulk_create(value for summary in summaries for value in _data(summary))
    counts.apply(added, removed)
    for agent_id, keys in sorted(lost_values.items()):
        counted.forget_unused(agent_id, keys)


@transaction.atomic
def edit_tag(conversation_id: int, tag: str, applies: bool) -> None:
    for summary in locked([conversation_id]):
        summary.added_tags = [other for other in summary.added_tags if other != tag]
        summary.removed_tags = [other for other in summary.removed_tags if other != tag]
        (summary.added_tags if applies else summary.removed_tags).append(tag)
        update([summary])


def _look_for_handover_tools(summaries: Sequence[ConversationSummary]) -> None:
    """Read the messages once for each grade. Reading them at each append would make a long chat quadratic."""
    unread = {s: s.current.pk for s in summaries if s.current and s.current.pk != s.handover_run}
    messages = messages_of([summary.conversation for summary in unread])
    for summary, run_id in unread.items():
        summary.used_handover_tool, summary.handover_run = uses_handover_tool(messages[summary.pk]), run_id


def _withdraw_outdated_pass(summary: ConversationSummary) -> None:
    """Drop a Pass for earlier messages once a run on later ones has failed or been skipped.

    Nobody has read the later messages, and they may fail a Critical criterion. A Warning or a Critical stays,
    because what it found did happen.
    """
    current = summary.current
    if not current or not summary.is_outdated or not (result := summary.result):
        return
    later_runs = Run.objects.filter(conversation=summary.pk, revision__gt=current.revision)
    if result.grade is Grade.PASS and later_runs.filter(status__in=_UNGRADED).exists():
        summary.current, summary.corrected = None, None
        after_withdrawal(current, summary.conversation, result)


def _derive(summary: ConversationSummary) -> None:
    """Fill in the columns that lists filter by, and the keys that the rollups count."""
    conversation, latest, current = summary.conversation, summary.latest, summary.current
    if latest and conversation.status == "completed":
        summary.state, summary.reason = _STATES[Status(latest.status)], latest.error_code
    else:
        summary.state, summary.reason = State.ACTIVE, ""
    summary.at = current.completed_at if current else conversation.completed_at
    result = summary.result
    summary.grade = (result and result.grade) or ""
    summary.sentiment = (result and result.sentiment) or ""
    summary.version = conversation.agent_version
    shown = summary.shown
    summary.created = shown.created_at if shown else None
    status = shown.status if shown else ""
    summary.status = Status.QUEUED if status in UNFINISHED or summary.awaits_judge else status
    summary.rubric, summary.judge = (current.rubric_id or 0, current.model_name) if current else (0, "")
    by_code = bool(summary.probability and current and current.result.is_critical_by_code)
    summary.weight = weight_of(summary.probability, summary.sampled)
    summary.grade_weight = weight_of(summary.probability, summary.sampled, by_code)
    summary.counted = {kind: keys for kind, keys in _keys(summary, result).items() if keys}


def _keys(summary: ConversationSummary, result: Result | None) -> dict[RollupKind, list[str]]:
    criteria, tags = result.criteria_results if result else [], summary.tags if summary.shown else []
    failed, unsure = (
        [c.id for c in criteria if c.result is Outcome.FAILURE],
        [c.id for c in criteria if c.unsure],
    )
    handed_over = summary.grade and is_handed_over(summary.conversation.metadata, summary.used_handover_tool)
    marks = {Mark.UNSURE: unsure, Mark.CORRECTED: summary.is_corrected, Mark.HANDED_OVER: handed_over}
    outcome = result.outcome if result else None
    return {
        RollupKind.STATE: [f"{summary.state}:{summary.reason}"],
        RollupKind.SENTIMENT: [summary.sentiment] if summary.sentiment else [],
        RollupKind.TAG: tags,
        RollupKind.FAILED: failed,
        RollupKind.PASSED: [c.id for c in criteria if c.result is Outcome.SUCCESS],
        RollupKind.UNSURE: unsure,
        RollupKind.MISQUOTED: [c.id for c in criteria if c.is_misquoted_critical_failure],
        RollupKind.FAILED_BY_TAG: [pair(criterion, tag) for criterion in failed for tag in tags],
        RollupKind.PASSAGE: [c.passage[:MAX_PASSAGE] for c in criteria if c.passage and c.id in failed],
        RollupKind.MARK: [mark for mark, applies in marks.items() if applies],
        RollupKind.CREDITS: [str(summary.current.credits)] if summary.current else [],
        RollupKind.OUTCOME: [outcome] if outcome and outcome is not Outcome.UNKNOWN else [],
        RollupKind.TOPIC: [str(summary.topic)] if summary.topic else [],
    }


def _save_facets(summaries: Sequence[ConversationSummary], stored: list[int]) -> dict[str, set[str]]:
    """Write the facets that have changed, and return by agent the keys of the metadata values that have gone.

    A conversation's metadata is indexed when it arrives, so its first grade has only to add a few rows.
    """
    had = defaultdict(set)
    if stored:
        rows = Facet.objects.filter(conversation__in=stored).values_list("conversation", "kind", "key", "at")
        for pk, kind, key, at in rows:
            had[pk].add((kind, key, at))
    new, outdated, lost_values = list[tuple[Any, ...]](), [], defaultdict[str, set[str]](set)
    for summary in summaries:
        wanted, kept = {(kind, key, summary.at) for kind, key in _facets(summary)}, had[summary.pk]
        if not kept <= wanted:
            outdated.append(summary.pk)
            if lost := {k for kind, k, _ in kept if kind == RollupKind.SEGMENT} - {k for _, k, _ in wanted}:
                lost_values[summary.agent_id] |= lost
            kept = set()
        about = (summary.pk, summary.agent_id, connection.ops.adapt_datetimefield_value(summary.at))
        new += ((*about, str(kind), key) for kind, key, _ in wanted - kept)
    if outdated:
        Facet.objects.filter(conversation__in=outdated).delete()
    if new:  # Raw SQL, because making a model for each row costs more than storing it.
        with connection.cursor() as cursor:
            columns = 'conversation_id, agent_id, "at", kind, "key"'
            cursor.executemany(f"INSERT INTO {Facet._meta.db_table} ({columns}) VALUES ({'%s, ' * 4}%s)", new)
    return lost_values


def _facets(summary: ConversationSummary) -> Iterator[tuple[str, str]]:
    if summary.reason:
        yield RollupKind.STATE, summary.reason
    yield from ((kind, key) for kind in _FACETS for key in summary.counted.get(kind, []))
    yield from ((RollupKind.SEGMENT, key) for key in values.facet_keys(summary.conversation.metadata))


def _data(summary: ConversationSummary) -> Iterator[DataPointValue]:
    for found in summary.current.result.data_results if summary.current else []:
        if found.value is not None:
            number, text = indexed(found.value)
            yield DataPointValue(point=key_of(found), number=number, text=text, **_about(summary))


def _about(summary: ConversationSummary) -> dict[str, Any]:
    return {"conversation_id": summary.pk, "agent_id": summary.agent_id, "at": summary.at}


def follow_attributes(conversations: list[Conversation]) -> None:
    """List and count the conversations under the agent version and the metadata that each now has."""
    update(locked([conversation.pk for conversation in conversations]))
