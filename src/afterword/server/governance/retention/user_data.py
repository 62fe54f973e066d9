"""Finds and exports all that is stored about one user. An empty agent id stands for every agent."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import Q, QuerySet
from pydantic_core import to_json

from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.trials.models import TrialStep
from afterword.server.improvement.goldens.models import StoredGolden
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.ingest.traces.models import StoredSpan, Thread
from afterword.server.monitoring.issues.erasure import comments_about
from afterword.server.monitoring.topics.ranking import topic_names


def conversations_of(agent_id: str, user_id: str) -> QuerySet[Conversation]:
    if not user_id:  # An empty id would match every conversation that has no user.
        return Conversation.objects.none()
    rows = Conversation.objects.filter(user_id=user_id)
    return rows.filter(agent=agent_id) if agent_id else rows


def waiting_threads(agent_id: str, user_id: str) -> list[int]:
    """Return the threads whose spans name the user, but which have no conversation that names one yet."""
    likely = _users_of_waiting_spans(agent_id, containing=to_json(user_id).decode())
    return sorted({thread for thread, user in likely if user == user_id})


def all_user_ids() -> set[str]:
    named = Conversation.objects.values_list("user_id", flat=True).distinct()
    return {*named, *(user for _, user in _users_of_waiting_spans("", containing='"user_id"'))} - {""}


def _users_of_waiting_spans(agent_id: str, containing: str) -> Iterator[tuple[int, str]]:
    """Yield the thread and the user of each span whose thread has no conversation that names a user."""
    for state in (Q(conversation=None), Q(waiting=True, conversation__user_id="")):
        threads = Thread.objects.filter(state, Q(agent=agent_id) if agent_id else Q())
        spans = StoredSpan.objects.filter(thread__in=threads, data__contains=containing)
        for thread, data in spans.values_list("thread", "data").iterator(chunk_size=20):
            yield thread, json.loads(data).get("user_id") or ""


def describe_export(agent_id: str, user_id: str) -> str:
    count = conversations_of(agent_id, user_id).count()
    return (
        f"{count:,} conversation{'' if count == 1 else 's'} of one user, with all that is stored about each"
    )


def export(agent_id: str, user_id: str) -> Iterator[bytes]:
    """Yield a line of JSON for each conversation. With no transaction, a slow download blocks nobody."""
    for pk in list(conversations_of(agent_id, user_id).order_by("pk").values_list("pk", flat=True)):
        if summary := ConversationSummary.objects.filter(pk=pk).select_related("conversation").first():
            yield to_json(_all_about(summary)) + b"\n"


def _all_about(summary: ConversationSummary) -> dict[str, Any]:
    row = summary.conversation
    spans = StoredSpan.objects.filter(thread__conversation=row).exclude(data="").order_by("start", "pk")
    return {
        "id": row.external_id,
        "agent_id": row.agent_id,
        "user_id": row.user_id,
        "status": row.status,
        "system": row.system,
        "agent_version": row.agent_version,
        "completed_at": row.completed_at,
        "metadata": row.metadata,
        "topic": topic_names([str(summary.topic)]).get(str(summary.topic)),
        "messages": [message.to_json() for message in row.messages()],
        "replaced_messages": [message.to_json() for message in row.replaced_messages()],
        "evaluations": [summary.evaluation(run) for run in row.runs.select_related("rubric").order_by("pk")],
        "labels": list(row.labels.order_by("pk").values("criterion_id", "value", "note", "labelled_at")),
        "notes": list(row.state_changes.values("state", "note", "at")),
        "trial_answers": [
            {"question": step.trial.question and step.trial.question.text, "results": step.result.results}
            for step in TrialStep.objects.filter(conversation=row, done=True, error="").order_by("pk")
        ],
        "issue_comments": [{"comment": e.comment, "at": e.at} for e in comments_about(row.agent_id, [row])],
        "goldens": [made.golden.to_json() for made in StoredGolden.objects.filter(source=row).order_by("pk")],
        "raw_spans": [json.loads(data) for data in spans.values_list("data", flat=True)],
    }
