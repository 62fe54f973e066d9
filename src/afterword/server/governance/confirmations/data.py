"""Dialogs for deleting data: conversations, agents, tests, reports, saved views and undelivered alerts."""

from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.dateformat import format as format_date

from afterword.server.governance.compliance.models import Report, TriageEvent
from afterword.server.governance.confirmations.dialog import (
    FINAL,
    Dialog,
    also_deleted,
    counted,
    if_any,
    named,
    quoted,
)
from afterword.server.governance.retention import periods, saved_filters, user_data
from afterword.server.governance.retention.models import Policy
from afterword.server.governance.retention.views import PeriodForm, UserForm, count_open_criticals
from afterword.server.grading.evaluations.models import SavedView
from afterword.server.grading.evaluations.views import saved
from afterword.server.grading.labels.models import Label
from afterword.server.improvement.goldens import library
from afterword.server.improvement.goldens.models import GoldenRun, Result, StoredGolden
from afterword.server.improvement.reflections.models import Proposal, ProposalStatus, StoredEvidence
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.alerts.models import ChannelType, Delivery
from afterword.server.monitoring.issues.ranking import issues_of
from afterword.server.platform.accounts.models import ApiKey
from afterword.server.platform.web.forms import numbers
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent

Conversations = QuerySet[Conversation]


def erase_user(request: HttpRequest, agent_id: str) -> Dialog | None:
    agent, form = find_agent(agent_id), UserForm(request.POST)
    if not form.is_valid():
        return None
    scope, user_id = form.chosen(agent)
    rows = user_data.conversations_of(scope, user_id)
    by_agent = rows.values_list("agent__name").annotate(Count("pk")).order_by("agent__name")
    erased = [f"Erases {counted(number, 'conversation')} with {quoted(name)}." for name, number in by_agent]
    elsewhere = user_data.conversations_of("", user_id).exclude(agent=agent).count() if scope else 0
    kept = f"Keeps their {counted(elsewhere, 'conversation')} with other agents." if elsewhere else ""
    where = f"the agent {quoted(agent.name)}" if scope else "all agents"
    return Dialog(
        f"Erase the data of the user {quoted(user_id)} in {where}?",
        [
            *(erased or ["No stored conversation has this user id. Capital letters count."]),
            _open_criticals(rows),
            *_made_from(rows),
            *_views_of(rows),
            kept,
            FINAL,
        ],
        identity=user_id,
    )


def erase_conversation(request: HttpRequest, conversation_id: int) -> Dialog | None:
    rows = Conversation.objects.filter(pk=conversation_id)
    if not (row := rows.select_related("agent").first()):
        return None
    of_user = f", with the user {quoted(row.user_id)}" if row.user_id else ""
    return Dialog(
        f"Erase the conversation {quoted(row.external_id)} of the agent {quoted(row.agent.name)}{of_user}?",
        [_open_criticals(rows), *_made_from(rows), *_views_of(rows), FINAL],
        [f"Erases {counted(row.message_count, 'message')} and {counted(row.runs.count(), 'evaluation')}."],
    )


def shorten_retention(request: HttpRequest, agent_id: str) -> Dialog | None:
    agent, form = find_agent(agent_id), PeriodForm(request.POST)
    if not form.is_valid() or not form.was_counted():
        return None
    policy = Policy(agent=agent, **form.cleaned_data)
    rows = periods.expired(policy)
    if not policy.days or not (number := rows.count()):
        return None
    return Dialog(
        f"Keep the conversations of the agent {quoted(agent.name)} for only {counted(policy.days, 'day')}?",
        [
            _open_criticals(rows),
            *_made_from(rows),
            "Keeps the conversations that test cases were made from." if policy.keep_tested else "",
            "From now on, older conversations are erased every day, even if their Critical result is open.",
            FINAL,
        ],
        [f"Erases {counted(number, 'conversation')} now, with all evaluations."],
    )


def delete_agent(request: HttpRequest, agent_id: str) -> Dialog | None:
    agent = find_agent(agent_id)
    if request.POST.get("confirm", "").strip() != agent_id:
        return None
    return _delete_agents(f"Delete the agent {quoted(agent.name)}, whose id is {agent.id}?", [agent])


def remove_made_up_agents(request: HttpRequest) -> Dialog | None:
    agents = list(Agent.objects.filter(madeup__isnull=False))
    question = f"Remove the demo's {named((agent.name for agent in agents), 'made-up agent')}?"
    return _delete_agents(question, agents) if agents else None


def delete_tests(request: HttpRequest, agent_id: str) -> Dialog | None:
    agent = find_agent(agent_id)
    rows = library.chosen(agent).filter(pk__in=numbers(request.POST, "id"))
    if not (found := list(rows.values_list("name", "pk", "revision"))):
        return None
    results = if_any(Result.objects.filter(golden__in=rows).count(), "result")
    return Dialog(
        f"Delete {named((name for name, *_ in found), 'test case')} of the agent {quoted(agent.name)}?",
        [*also_deleted(results and f"{results} from test runs"), FINAL],
        identity=found,
    )


def delete_report(request: HttpRequest, report_id: int) -> Dialog | None:
    if not (report := Report.objects.filter(pk=report_id).first()):
        return None
    first, last = (format_date(day, "j M Y") for day in (report.first_day, report.last_day))
    return Dialog(
        f"Delete the {report.framework} report for {first} to {last}, for everyone?",
        [
            f"It covers {named(report.agent_ids, 'agent') or 'no agent'}.",
            "A new report on these days would lack whatever has been erased since.",
            FINAL,
        ],
    )


def merge_issues(request: HttpRequest) -> Dialog | None:
    issues = list(issues_of().filter(pk__in=numbers(request.POST, "id")).order_by("pk"))
    if len(issues) < 2 or len({issue.agent_id for issue in issues}) > 1:
        return None  # The view says why these cannot be merged.
    return Dialog(
        f"Merge {named((issue.title for issue in issues), 'issue')}?",
        [f"Their conversations, comments and future failures go to {quoted(issues[0].title)}.", FINAL],
    )


def delete_view(request: HttpRequest, view_id: int) -> Dialog | None:
    if not (view := SavedView.objects.filter(pk=view_id).first()):
        return None
    return Dialog(
        f"Delete the saved view {quoted(view.name)}?",
        ["The view is shared, so it goes for everyone.", "No conversation is deleted."],
        identity=[view.route, view.query],
    )


def replace_view(request: HttpRequest) -> Dialog | None:
    view = SavedView.objects.filter(name=saved.name_in(request)).first()
    if not view or (view.route, view.query) == saved.list_of(request):
        return None
    return Dialog(
        f"Replace the saved view {quoted(view.name)}?",
        ["The view is shared, so its filters, columns and order are replaced for everyone."],
        identity=[view.route, view.query],
    )


def dismiss_alerts(request: HttpRequest) -> Dialog | None:
    if "dismiss" not in request.POST:
        return None
    failed = Delivery.objects.filter(state=Delivery.State.FAILED)
    groups = (
        failed.values_list("agent__name", "channel_type")
        .annotate(Count("pk"))
        .order_by("agent__name", "channel_type")
    )
    lines = [
        f"{counted(number, f'{ChannelType(kind).label} alert')} about {quoted(agent)} will never be sent."
        for agent, kind, number in groups
    ]
    return Dialog("Dismiss all undelivered alerts, for everyone?", lines) if lines else None


def _delete_agents(question: str, agents: list[Agent]) -> Dialog:
    rows = Conversation.objects.filter(agent__in=agents)
    tests = StoredGolden.objects.filter(agent__in=agents).order_by("pk").values_list("name", flat=True)
    keys = ApiKey.objects.filter(agent_id__in=[agent.id for agent in agents]).order_by("pk")
    key_names = named((key.name for key in keys), "API key")
    return Dialog(
        question,
        [
            *also_deleted(
                "every version of the rubric and the instructions, and all settings",
                named(tests, "test case"),
                if_any(GoldenRun.objects.filter(agent__in=agents).count(), "test run"),
                named((scorer.name for agent in agents for scorer in agent.scorers.all()), "scorer"),
                named((source.name for agent in agents for source in agent.sources.all()), "source"),
                if_any(Proposal.objects.filter(agent__in=agents).count(), "proposal"),
                *_labels_and_notes(rows),
            ),
            *_views_of(rows),
            f"Revokes {key_names}." if key_names else "",
            FINAL,
        ],
        [
            f"Erases all conversations, {rows.count():,} at present, with their evaluations.",
            _open_criticals(rows),
        ],
        identity=[(agent.id, agent.created_at) for agent in agents],
    )


def _open_criticals(rows: Conversations) -> str:
    criticals = if_any(count_open_criticals(rows), "open Critical result")
    return criticals and f"Erases {criticals} that nobody has resolved."


def _made_from(rows: Conversations) -> list[str]:
    """Describe what was made from these conversations or written about them, and is erased with them."""
    tests = StoredGolden.objects.filter(source__in=rows).order_by("pk").values_list("name", flat=True)
    lines = also_deleted(named(tests, "test case"), *_labels_and_notes(rows))
    if reports := Report.objects.filter(excerpt__conversation__in=rows).distinct().count():
        lines.append(f"Removes quotes from {counted(reports, 'compliance report')}, whose figures stay.")
    cited = StoredEvidence.objects.filter(conversation__in=rows).values_list("agent", "pattern", "signal")
    if keys := {(agent, key) for agent, *both in cited.distinct() for key in both}:
        pending = Proposal.objects.filter(status=ProposalStatus.PENDING).values_list("agent", "pattern__key")
        if proposals := if_any(len(keys.intersection(pending)), "pending proposal"):
            lines.append(f"Takes evidence from {proposals}, which may be withdrawn with its tests.")
    return lines


def _labels_and_notes(rows: Conversations) -> list[str]:
    labels = Label.objects.filter(conversation__in=rows).count()
    notes = TriageEvent.objects.filter(conversation__in=rows).exclude(note="").count()
    return [if_any(labels, "reviewer's label"), if_any(notes, "follow-up note")]


def _views_of(rows: Conversations) -> list[str]:
    found = saved_filters.views_singling_out(rows.values_list("pk", flat=True))
    views = named((view.name for view in found), "shared view")
    return [f"Also deletes {views} for everyone, since no other conversation matches."] if views else []
