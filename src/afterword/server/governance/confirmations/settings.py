"""Dialogs for removing what was set up: judges, targets, destinations, templates, people and keys."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.dateformat import format as format_date

from afterword.server.governance.confirmations.dialog import Dialog, counted, if_any, named, quoted
from afterword.server.governance.siem.models import Destination, Pending
from afterword.server.grading.teaching import report as teaching
from afterword.server.improvement.goldens import schedules, targets
from afterword.server.integrations.sources.models import StoredSource
from afterword.server.integrations.sources.status import SourceStatus
from afterword.server.monitoring.alerts.delivery import channels_in_use
from afterword.server.monitoring.alerts.models import ChannelType, Delivery
from afterword.server.platform.accounts.access import person
from afterword.server.platform.accounts.models import ApiKey, Link, Role, User
from afterword.server.platform.sso.models import Identity, Provider
from afterword.server.platform.sso.views import ProviderForm
from afterword.server.platform.web.forms import number
from afterword.server.setup.agents import versions
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.gallery.models import Catalogue, SharedTemplate
from afterword.server.setup.judges import catalogue
from afterword.server.setup.mappings.models import SavedMapping
from afterword.server.setup.rubrics.versions import current_versions


def delete_mapping(request: HttpRequest, agent_id: str, mapping_id: int) -> Dialog | None:
    if not (row := SavedMapping.objects.filter(agent=agent_id, pk=mapping_id).first()):
        return None
    return Dialog(
        f"Delete the JSON mapping {quoted(row.name)}?",
        ["Files and webhooks that need it will be refused.", "No conversation is deleted."],
        identity=row.definition,
    )


def hand_over(request: HttpRequest, agent_id: str) -> Dialog | None:
    for criterion in teaching.report_of(find_agent(agent_id).id).criteria:
        if criterion.id == request.POST.get("hand_over") and criterion.warning:
            effect = "The hosted judge will not check the answers that the embedded judge is sure of."
            return Dialog(f"Hand over {quoted(criterion.name)} anyway?", [criterion.warning, effect])
    return None


def use_embedded_judge(request: HttpRequest, agent_id: str) -> Dialog | None:
    criteria = teaching.report_of(find_agent(agent_id).id).criteria
    warnings = [f"{quoted(c.name)}. {c.warning}" for c in criteria if c.warning]
    return Dialog("Make the embedded judge this agent's judge anyway?", warnings) if warnings else None


def remove_judge(request: HttpRequest) -> Dialog | None:
    name = request.POST.get("remove")
    if name not in catalogue.models() or name == catalogue.default_name():
        return None
    users = [version.agent for version in current_versions() if version.config.model_name == name]
    in_use = (
        f"It is the judge of {named((agent.name for agent in users), 'agent')}. No other judge takes over:"
        " evaluations there will fail until you choose another in the rubric."
    )
    return Dialog(
        f"Remove the judge {quoted(name)} and its key?",
        [
            in_use if users else "No agent uses it as its judge.",
            "It rechecks the other judges' answers, and that will stop."
            if catalogue.rechecker() == name
            else "",
            "The evaluations that it has made stay.",
        ],
        identity=[agent.id for agent in users],
    )


def go_back_to_version(request: HttpRequest, agent_id: str, number: int) -> Dialog | None:
    agent = find_agent(agent_id)
    chosen, current = versions.find_version(agent, number), agent.version
    return Dialog(
        f"Make {quoted(chosen.label)} the current version of the agent {quoted(agent.name)} again?",
        [
            f"It replaces the instructions, skills and tools of {quoted(current.label)}. The history stays.",
            "Programs that fetch the agent's instructions will get these from now on.",
        ],
        identity=current.number,
    )


def delete_scorer(request: HttpRequest, agent_id: str) -> Dialog | None:
    agent = find_agent(agent_id)
    if not (scorer := agent.scorers.filter(pk=number(request.POST, "delete")).first()):
        return None
    return Dialog(
        f"Delete the scorer {quoted(scorer.name)} of the agent {quoted(agent.name)}?",
        [
            f"Also deletes its {named((each['name'] for each in scorer.dimensions), 'dimension')}.",
            "Programs that call it by name will get an error.",
        ],
        identity=scorer.dimensions,
    )


def remove_target(request: HttpRequest, agent_id: str) -> Dialog | None:
    agent = find_agent(agent_id)
    if "remove" not in request.POST or not (target := targets.find_target(agent.id)):
        return None
    return Dialog(
        f"Remove {targets.settings_of(target).label} as the test target of the agent {quoted(agent.name)}?",
        [
            "Also deletes its stored credentials." if target.encrypted_secrets else "",
            "No test can run, and no proposal can be verified, until an admin sets another target.",
            "The scheduled runs will not start." if schedules.find_schedule(agent) else "",
            "The test cases and their results stay.",
        ],
        identity=target.settings,
    )


def remove_schedule(request: HttpRequest, agent_id: str) -> Dialog | None:
    agent = find_agent(agent_id)
    if "remove" not in request.POST or not (schedule := schedules.find_schedule(agent)):
        return None
    return Dialog(
        f"Turn off the scheduled tests of the agent {quoted(agent.name)}?",
        ["The schedule's settings are deleted, and no alert will say when a test starts to fail."],
        [f"The run on {format_date(timezone.localtime(schedule.next_at), 'j M, H:i T')} will not start."],
        identity=schedule.settings,
    )


def withdraw_template(request: HttpRequest, template_id: str) -> Dialog | None:
    rows = SharedTemplate.objects.filter(key=template_id, catalogue=None)
    if not (template := rows.first()):
        return None
    return Dialog(
        f"Withdraw the template {quoted(template.data['name'])} from the gallery, for everyone?",
        [_importers(rows)],
        identity=template.data,
    )


def remove_catalogue(request: HttpRequest) -> Dialog | None:
    if not (row := Catalogue.objects.filter(pk=number(request.POST, "remove")).first()):
        return None
    templates = named((template.data["name"] for template in row.templates.order_by("key")), "template")
    return Dialog(
        f"Remove the catalogue {quoted(row.name)}, for everyone?",
        [f"Takes its {templates} out of the gallery." if templates else "", _importers(row.templates.all())],
    )


def turn_off_alerts(request: HttpRequest, medium: str) -> Dialog | None:
    in_use = channels_in_use()
    if "remove" not in request.POST or medium not in in_use:
        return None
    ending = {medium, ChannelType.SLACK_CHANNEL} if medium == ChannelType.SLACK else {medium}
    others = " and ".join(other.label for other in in_use if other not in ending)
    unsent = Delivery.objects.filter(
        channel_type=medium, state__in=[Delivery.State.COLLECTING, Delivery.State.SENDING]
    )
    waiting = if_any(unsent.count(), "waiting alert")
    return Dialog(
        f"Turn off {ChannelType(medium).label} alerts for all agents?",
        [
            "Also deletes the stored settings and secrets.",
            f"Alerts will still go out by {others}."
            if others
            else "Nobody will be told about Critical results.",
        ],
        [waiting and f"{waiting} will not be delivered."],
    )


def remove_siem_destination(request: HttpRequest, destination_id: int) -> Dialog | None:
    if not (destination := Destination.objects.filter(pk=destination_id).first()):
        return None
    waiting = if_any(Pending.objects.filter(destination=destination).count(), "waiting event")
    return Dialog(
        f"Remove the SIEM destination {quoted(destination.name)} at {destination.address}?",
        [
            f"It will get no more events from {named(destination.agents, 'agent') or 'any agent'}.",
            "It will get no more entries of the audit log." if destination.include_audit else "",
            "Also deletes its settings and credentials. To keep those and the events, pause it instead.",
        ],
        [f"{waiting} will never be sent." if waiting else "No event is waiting at present."],
    )


def remove_source(request: HttpRequest, source_id: int) -> Dialog | None:
    if not (source := StoredSource.objects.filter(pk=source_id).first()):
        return None
    waiting = if_any(SourceStatus(source).grades_waiting, "waiting grade")
    return Dialog(
        f"Remove the source {quoted(source.name)} of the agent {quoted(source.agent.name)}?",
        [
            "Its address will stop working." if source.token else "Nothing more will be fetched from it.",
            "Also deletes its settings and keys. To keep those, pause it instead.",
            "The conversations that it has brought stay, with their evaluations.",
        ],
        [f"{waiting} will never be written back." if waiting else ""],
        identity=source.pk,
    )


def remove_person(request: HttpRequest, user_id: int) -> Dialog | None:
    if "remove" not in request.POST or not (user := User.objects.filter(pk=user_id).first()):
        return None
    email = f" ({user.email})" if user.name and user.email else ""
    return Dialog(
        f"Take away the access of {quoted(user)}{email}, whose role is {Role(user.role).label}?",
        [
            "They are logged out, and cannot log in again until they are invited.",
            "Their labels, notes and changes stay.",
            "API keys belong to nobody, so any that they know will keep working."
            if ApiKey.objects.exists()
            else "",
        ],
    )


def withdraw_invitation(request: HttpRequest, link_id: int) -> Dialog | None:
    if not (link := Link.objects.filter(pk=link_id).first()):
        return None
    return Dialog(
        f"Withdraw the invitation of {link.email}, for the role {Role(link.role).label}?",
        ["The link that they were given will stop working."],
    )


def revoke_key(request: HttpRequest, key_id: int) -> Dialog | None:
    if not (key := ApiKey.objects.filter(pk=key_id).first()):
        return None
    reach = f"the agent {key.agent_id}" if key.agent_id else "all agents"
    used = key.used_at and format_date(timezone.localtime(key.used_at), "j M Y, H:i T")
    return Dialog(
        f"Revoke the API key {quoted(key.name)} ({key.hint}…)?",
        [
            f"It has the scope “{key.get_scope_display()}”, for {reach}.",
            "Programs that use it will stop working.",
        ],
        [f"It was last used on {used}." if used else "It has never been used."],
    )


def change_sign_on(request: HttpRequest) -> Dialog | None:
    if not (provider := Provider.objects.first()):
        return None
    return _turn_off_sign_on(provider) if "remove" in request.POST else _replace_client(request, provider)


def _replace_client(request: HttpRequest, provider: Provider) -> Dialog | None:
    form = ProviderForm(request.POST, provider, person(request))
    if not form.is_valid() or form.is_same_client():
        return None
    if not (connected := named(User.objects.filter(identity__isnull=False).order_by("pk"), "account")):
        return None
    issuer, client_id = form.cleaned_data["issuer"], form.cleaned_data["client_id"]
    return Dialog(
        f"Change single sign-on to the client {quoted(client_id)} at {issuer}, for everyone?",
        [
            f"Disconnects {connected} from {quoted(provider.name)}.",
            "At their next login, people are matched to their accounts by verified email.",
            "Anyone who chose their own email must log in with a password, and connect their account again.",
        ],
    )


def _turn_off_sign_on(provider: Provider) -> Dialog:
    people = User.objects.order_by("pk")
    locked_out = named(
        (user for user in people if not user.password or not user.has_usable_password()), "account"
    )
    connected = Identity.objects.exclude(user=None).count()
    return Dialog(
        f"Switch single sign-on through {quoted(provider.name)} off, for everyone?",
        [
            f"Deletes the provider's settings and secret, and disconnects {counted(connected, 'account')}.",
            f"{locked_out} will not be able to log in, for want of a password." if locked_out else "",
        ],
        identity=[provider.issuer, provider.client_id],
    )


def _importers(templates: QuerySet[SharedTemplate]) -> str:
    agents = Agent.objects.filter(imports__key__in=templates.values("key")).distinct()
    names = named((agent.name for agent in agents), "agent")
    return (
        f"{names} will keep what was imported, but get no updates."
        if names
        else "No agent has imported from it."
    )
