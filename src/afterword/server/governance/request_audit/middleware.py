"""Writes each request's audit entry, so that no view can forget to. `routes.py` has the wording."""

from collections.abc import Callable
from contextlib import ExitStack
from email.message import EmailMessage
from functools import wraps
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from afterword.server.governance.request_audit import routes
from afterword.server.governance.request_audit.watched import WATCHED
from afterword.server.improvement.goldens.models import StoredGolden
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.issues.models import Issue
from afterword.server.monitoring.topics.models import Topic
from afterword.server.platform.audit import log
from afterword.server.platform.audit.models import EntryKind
from afterword.server.platform.web.forms import is_marked_unchanged
from afterword.server.platform.web.middleware import Handler
from afterword.server.setup.agents.models import Agent

# The text parameters that are safe to log. Any other may be a secret, or contain a person's name.
_SAFE_PARAMETERS = ("medium", "scoring_id", "template_id", "report_id", "destination_id")
_NOUNS = {"user_id": "person", "link_id": "invitation", "golden_id": "test", "run_number": "run"}


class AuditedRequest:
    """Collects what a request's entry needs. It is made after the access checks, before the view runs."""

    def __init__(self, request: HttpRequest, route: str, kind: EntryKind, action: str) -> None:
        assert request.resolver_match
        self.request, self.route, self.kind, self.action = request, route, kind, action
        for button, wording in routes.BY_BUTTON.get(route, {}).items() if _is_changing(request) else ():
            if button in request.POST or button in request.GET:
                self.action = wording
        self.arguments = request.resolver_match.kwargs
        self.facts = target_of(request, self.arguments)
        self.agent_id = self.facts.get("agent_id", "")
        watched = [w for w in WATCHED if route in w.routes] if _is_changing(request) else []
        self.before = [(w, w.rows(self.agent_id, self.arguments)) for w in watched]

    def finish(self, response: HttpResponse) -> None:
        notes, succeeded = log.notes_of(self.request), 200 <= response.status_code < 300
        if response.status_code >= 500 and _is_atomic(self.request, self.route):
            transaction.set_rollback(True)
            return
        for pk in log.shown_by(self.request):
            self._record_view("conversation", conversation_target(pk=pk))
        # A refused export handed nothing out, whatever its view had noted.
        if (notes is not None and self.kind != EntryKind.EXPORTED) or self._needs_entry(response, succeeded):
            facts = self.facts | self._changes() | (notes or {})
            if pk := facts.pop("conversation_pk", None):
                facts |= conversation_target(pk=pk)
            if self.kind == EntryKind.EXPORTED and (file_name := _file_name(response)):
                facts["file"] = file_name
            if response.status_code >= 500:
                facts["status"] = response.status_code
            action, once = facts.pop("action", self.action), self.kind == EntryKind.VIEWED
            log.record(self.kind, action, by=log.actor_of(self.request), route=self.route, once=once, **facts)
        elif succeeded and self.route in routes.VIEWS:  # A refused form shows its page as a GET does.
            self._record_view(self.route, self.facts)

    def _record_view(self, route: str, facts: dict[str, Any]) -> None:
        by = log.actor_of(self.request)
        log.record(EntryKind.VIEWED, routes.VIEWS[route], by=by, route=route, once=True, **facts)

    def _needs_entry(self, response: HttpResponse, succeeded: bool) -> bool:
        if self.kind == EntryKind.EXPORTED:
            return succeeded and (self.route.startswith("api:") or "Content-Disposition" in response)
        if self.kind == EntryKind.VIEWED:
            return succeeded
        # A view that crashed may have committed its change first.
        return not is_marked_unchanged(self.request) and not 400 <= response.status_code < 500

    def _changes(self) -> dict[str, Any]:
        found = [
            c for w, before in self.before for c in w.changes(before, w.rows(self.agent_id, self.arguments))
        ]
        if not found:
            return {}
        return {"agent_id": self.agent_id or found[0][0], "changes": [sentence for _, sentence in found]}


class AuditMiddleware:
    """Stores the entry before the response is sent, so that nothing is shown or exported without one."""

    def __init__(self, handle: Handler) -> None:
        self.handle = handle

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with ExitStack() as vars(request)["audit_stack"]:
            response = self.handle(request)
            if audited_request := vars(request).get("audited_request"):
                audited_request.finish(response)
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> None:
        match = request.resolver_match
        if match and match.namespace != "api":
            _begin(request, match.view_name)


def audited(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Audit an API operation. The middleware cannot, because operations that share a URL share its name."""

    @wraps(operation)
    def run(request: HttpRequest, **arguments: Any) -> Any:
        _begin(request, f"api:{operation.__name__}")
        return operation(request, **arguments)

    return run


def _begin(request: HttpRequest, route: str) -> None:
    if action := routes.action_for(route, _is_changing(request)):
        stack: ExitStack = vars(request)["audit_stack"]
        if _is_atomic(request, route):
            stack.enter_context(transaction.atomic())
        vars(request)["audited_request"] = AuditedRequest(request, route, *action)


def _file_name(response: HttpResponse) -> str | None:
    headers = EmailMessage()
    headers["Content-Disposition"] = response.get("Content-Disposition", "")
    return headers.get_filename()


def _is_atomic(request: HttpRequest, route: str) -> bool:
    return route in routes.ATOMIC and _is_changing(request)


def _is_changing(request: HttpRequest) -> bool:
    return request.method not in ("GET", "HEAD")


def target_of(request: HttpRequest, arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the target as keywords for `log.record`. Call this before the view, which may erase it."""
    agent_id, evaluation_id = arguments.get("agent_id", ""), arguments.get("evaluation_id")
    if (conversation := arguments.get("conversation_id")) is not None:
        if isinstance(conversation, int):
            return conversation_target(pk=conversation)
        return conversation_target(agent=agent_id, external_id=conversation)
    if evaluation_id and f"/agents/{agent_id}/goldens/" in request.path:
        goldens = StoredGolden.objects.filter(agent=agent_id, evaluation_id=evaluation_id)
        arguments = {"golden_id": goldens.values_list("pk", flat=True).first()}
    elif evaluation_id:
        return conversation_target(agent=agent_id, runs__public_id=evaluation_id)
    nouns = _NOUNS | {"number": "version" if "/versions/" in request.path else "run"}
    parts = [
        f"{nouns.get(name, name.removesuffix('_id'))} {value}"
        for name, value in arguments.items()
        if isinstance(value, int | UUID) or name in _SAFE_PARAMETERS
    ]
    facts = {
        "agent_id": agent_id or _owner_of(arguments) or _chosen_agent(request),
        "target": ", ".join(parts),
    }
    return facts | ({"user_id": user} if isinstance(user := arguments.get("user_id"), str) else {})


def conversation_target(**lookup: Any) -> dict[str, Any]:
    try:
        rows = Conversation.objects.filter(**lookup)
    except ValidationError:  # Not a UUID.
        return {}
    if not (row := rows.values_list("pk", "agent_id", "external_id", "user_id").first()):
        return {}
    pk, agent_id, external_id, user_id = row
    return {
        "target": f"conversation {pk}",
        "agent_id": agent_id,
        "conversation_id": external_id,
        "user_id": user_id,
    }


def _owner_of(arguments: dict[str, Any]) -> str:
    """Return the agent of an issue or a topic, whose address does not name it."""
    for name, rows in (("issue_id", Issue.objects.all()), ("topic_id", Topic.objects.all())):
        if name in arguments:
            return rows.filter(pk=arguments[name]).values_list("agent", flat=True).first() or ""
    return ""


def _chosen_agent(request: HttpRequest) -> str:
    chosen = request.GET.get("agent", "")
    return chosen if chosen and Agent.objects.filter(pk=chosen).exists() else ""
