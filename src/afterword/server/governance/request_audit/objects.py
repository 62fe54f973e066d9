"""How the audit log shows each type of object that `middleware.target_of` records."""

from collections.abc import Callable, Collection

from django.apps import apps

from afterword.server.improvement.reflections.models import Proposal
from afterword.server.monitoring.issues.models import Issue
from afterword.server.platform.audit.names import ObjectType


def _by(model: str, field: str = "") -> Callable[[Collection[int]], dict[int, str]]:
    """Return a function that names rows by a field. With no field, it only finds which of them exist."""

    def names(ids: Collection[int]) -> dict[int, str]:
        rows = apps.get_model(model)._default_manager.filter(pk__in=ids).values_list("pk", field or "pk")
        return {pk: str(name or "") if field else "" for pk, name in rows}

    return names


def _proposal_titles(ids: Collection[int]) -> dict[int, str]:
    return {row.pk: f"“{row.change.title}”" for row in Proposal.objects.filter(pk__in=ids)}


def _issue_titles(ids: Collection[int]) -> dict[int, str]:
    return {row.pk: f"“{row.title}”" for row in Issue.objects.filter(pk__in=ids)}


OBJECT_TYPES = {
    "conversation": ObjectType(
        "Conversation", _by("conversations.Conversation", "external_id"), "conversation", is_private=True
    ),
    "test": ObjectType("Test", _by("goldens.StoredGolden", "name"), is_private=True),
    "result": ObjectType("Test", _by("goldens.Result", "golden__name"), is_private=True),
    "proposal": ObjectType("Proposal", _proposal_titles, is_private=True),
    "issue": ObjectType("Issue", _issue_titles, "issue", is_private=True),
    "topic": ObjectType("Topic", _by("topics.Topic", "name"), is_private=True),
    "question": ObjectType("Question", _by("trials.Question", "text"), "question", is_private=True),
    "person": ObjectType("Person", _by("accounts.User", "email")),
    "key": ObjectType("API key", _by("accounts.ApiKey", "name")),
    "destination": ObjectType("SIEM destination", _by("siem.Destination", "name")),
    "source": ObjectType("Source", _by("sources.StoredSource", "name")),
    "mapping": ObjectType("JSON mapping", _by("mappings.SavedMapping", "name")),
    "scorer": ObjectType("Scorer", _by("scorers.Scorer", "name")),
    "report": ObjectType("Compliance report", _by("compliance.Report"), "compliance_report"),
    "batch": ObjectType("Batch", _by("evaluations.Batch"), "batch"),
    "backfill": ObjectType("Batch", _by("evaluations.Batch"), "batch"),
    # People know these by their number or key.
    "run": ObjectType("Run {}"),
    "version": ObjectType("Version number {}"),
    "number": ObjectType("Number {}"),  # A run or a version, in entries of release 0.1.0.
    "template": ObjectType("Template {}"),
    "medium": ObjectType("{}"),
    # These have no name, and the entry's action already says what they are.
    **dict.fromkeys(["case", "count", "erasure", "finding", "invitation", "reflection"], ObjectType("")),
    **dict.fromkeys(["scoring", "suggestion", "trial", "upload", "view"], ObjectType("")),
}
