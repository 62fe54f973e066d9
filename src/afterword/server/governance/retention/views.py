"""An agent's Privacy page. A user's id is only ever posted, so that no URL or session holds it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from afterword.server.governance.compliance.models import TriageState
from afterword.server.governance.compliance.states import critical_results
from afterword.server.governance.retention import erasures, periods, user_data
from afterword.server.governance.retention.models import Policy
from afterword.server.governance.retention.periods import Loss
from afterword.server.ingest.conversations import scrub
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.exports.download import download
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.audit.log import note
from afterword.server.platform.web.edits import Edit, Values
from afterword.server.platform.web.forms import mark_unchanged, refuse
from afterword.server.platform.web.live import render_live
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.redaction.policies import policy_of
from afterword.server.setup.redaction.views import RedactionForm

ERASURES_SHOWN = 10


class PeriodForm(forms.Form):
    days = forms.IntegerField(
        label="Days to keep a conversation",
        min_value=1,
        max_value=periods.MAX_DAYS,
        required=False,
        help_text="Counted from its last message. Leave it empty to keep conversations until you erase them.",
    )
    keep_tested = forms.BooleanField(required=False)

    def choice(self) -> str:
        return f"{self.cleaned_data['days']} {self.cleaned_data['keep_tested']}"

    def was_counted(self) -> bool:
        """Tell whether the page has shown what this very period would erase."""
        return self.data.get("confirmed") == self.choice()


class UserForm(forms.Form):
    user_id = forms.CharField(
        label="User id",
        max_length=200,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text="Exactly as your agent sends it in user_id.",
    )
    everywhere = forms.BooleanField(required=False)

    def chosen(self, agent: Agent) -> tuple[str, str]:
        return "" if self.cleaned_data["everywhere"] else agent.id, self.cleaned_data["user_id"]


@requires(Role.VIEWER, to_change=Role.ADMIN)
def privacy(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    if request.method != "POST":
        return _page(request, agent)
    form, edit = PeriodForm(request.POST), Edit(request.POST, lambda: _stored_period(agent), agent)
    if not form.is_valid():
        return _page(request, agent, period_form=form, period_edit=edit)
    policy = Policy(agent=agent, **form.cleaned_data)
    expired = periods.expired(policy)
    if not form.was_counted() and expired.exists():
        cost = {"expiring": Loss.of(expired), "open_criticals": count_open_criticals(expired)}
        return _page(request, agent, period_form=form, period_edit=edit, days=policy.days, **cost)
    if not edit.save(lambda: erasures.set_policy(policy, str(person(request)))):
        return _page(request, agent, period_form=form, period_edit=edit)
    messages.success(request, "The retention period is saved.")
    return redirect(reverse("privacy", args=[agent.id], fragment="main"))  # Scroll to the message.


@require_POST
def find_user(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent, form = find_agent(agent_id), UserForm(request.POST)
    found = Loss.of(user_data.conversations_of(*form.chosen(agent))) if form.is_valid() else None
    return _page(request, agent, user_form=form, found=found)


@require_POST
def export_user(request: HttpRequest, agent_id: str) -> HttpResponseBase:
    agent, form = find_agent(agent_id), UserForm(request.POST)
    if not form.is_valid():
        return _page(request, agent, user_form=form)
    scope, user_id = form.chosen(agent)
    response = download("user-data", "jsonl", user_data.export(scope, user_id))
    note(request, user_id=user_id, all_agents=not scope, contents=user_data.describe_export(scope, user_id))
    return response


@require_POST
def erase_user(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent, form = find_agent(agent_id), UserForm(request.POST)
    if not form.is_valid():
        return _page(request, agent, user_form=form)
    scope, user_id = form.chosen(agent)
    erasures.erase_user(scope, user_id, str(person(request)))
    note(request, user_id=user_id, all_agents=not scope)
    messages.success(request, "The user's data is being erased. The list below says when that is complete.")
    return redirect("privacy", agent.id)


@require_POST
def delete_agent(request: HttpRequest, agent_id: str) -> HttpResponse:
    agent = find_agent(agent_id)
    if request.POST.get("confirm", "").strip() != agent_id:
        refuse(request, f"Nothing was deleted: type {agent_id} to confirm.")
        return redirect("agent_details", agent_id)
    if erasures.delete_agent(agent, str(person(request))):
        messages.success(request, f"{agent.name} and its conversations are deleted.")
    else:
        messages.success(
            request, f"{agent.name} is being deleted. It is listed until its conversations are gone."
        )
    return redirect("agents")


def count_open_criticals(rows: QuerySet[Conversation]) -> int:
    """Count the conversations that have an unresolved Critical result, even an acknowledged one."""
    unresolved = critical_results().exclude(conversation__triage__state=TriageState.RESOLVED)
    return unresolved.filter(Exists(rows.filter(pk=OuterRef("pk")))).count()


def _stored_period(agent: Agent) -> Values:
    policy = periods.policy_of(agent.id)
    return {"days": policy.days, "keep_tested": policy.keep_tested}


def _page(request: HttpRequest, agent: Agent, **shown: Any) -> HttpResponse:
    mark_unchanged(request)
    period = _stored_period(agent)
    latest = list((erasures.of_agent(agent.id) | erasures.of_agent(""))[:ERASURES_SHOWN])
    is_scrubbing = scrub.is_pending()
    context = {
        "agent": agent,
        "redaction_form": RedactionForm(agent),
        "redaction_edit": Edit.showing(policy_of(agent).model_dump(mode="json")),
        "period_form": PeriodForm(initial=period),
        "period_edit": Edit.showing(period),
        "user_form": UserForm(),
        "erasures": latest,
        "is_scrubbing": is_scrubbing,
        # A page that answers a POST cannot be fetched again, so it must not poll.
        "settled": bool(shown) or not (is_scrubbing or any(not row.completed_at for row in latest)),
    }
    return render_live(request, "retention/privacy.html", "retention/erasures.html", context | shown)
