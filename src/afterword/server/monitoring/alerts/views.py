"""The Alerts page."""

import json
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from afterword.notifiers.notice import DeliveryError
from afterword.notifiers.slack import SCOPES
from afterword.server.monitoring.alerts import delivery
from afterword.server.monitoring.alerts.delivery import retry_undelivered
from afterword.server.monitoring.alerts.forms import FORMS, AddressForm, RecipientForm
from afterword.server.monitoring.alerts.models import PERSONAL, Channel, ChannelType, Delivery
from afterword.server.monitoring.alerts.wording import notice_for_test
from afterword.server.platform.accounts.access import person, requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.edits import Edit, Values
from afterword.server.platform.web.environment import (
    address_is_fixed,
    environment,
    public_address,
    remember_address,
)
from afterword.server.platform.web.forms import mark_unchanged, posted
from afterword.server.setup.agents.models import Agent

DELIVERIES_SHOWN = 20

SLACK_MANIFEST = {
    "display_information": {
        "name": "Afterword",
        "description": "Tells you when your agent crosses a red line.",
    },
    "features": {
        "bot_user": {"display_name": "Afterword"},
        "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": True},
    },
    "oauth_config": {"scopes": {"bot": SCOPES}},
}


def alerts(request: HttpRequest) -> HttpResponse:
    edit = Edit(posted(request), _stored_address)
    form = AddressForm(posted(request), initial=edit.stored)
    if not form.is_valid() or not edit.save(
        lambda: remember_address(chosen_address=form.cleaned_data["address"])
    ):
        mark_unchanged(request)
        return _page(request, address=form, address_edit=edit)
    messages.success(request, "The address is saved.")
    return redirect("alerts")


@require_POST
def save_channel(request: HttpRequest, medium: str) -> HttpResponse:
    chosen = _channel_type_or_404(medium)
    if "remove" in request.POST:
        Channel.objects.filter(channel_type=chosen).delete()
        messages.success(request, f"{chosen.label} alerts are off.")
        return redirect("alerts")
    edit = Edit(request.POST, partial(_stored_channel, chosen))
    form = FORMS[chosen](request.POST, chosen)
    if form.is_valid():
        settings, secrets = form.split()
        if edit.save(lambda: Channel.store(chosen, settings, secrets)):
            messages.success(request, f"{chosen.label} alerts are on. Send a test to be sure.")
            if secrets.get("secret") != form.stored_secrets.get("secret"):
                return _page(request, signing_secret=secrets["secret"])
            return redirect("alerts")
    mark_unchanged(request)
    return _page(request, **{chosen.value: form, f"{chosen.value}_edit": edit})


@require_POST
def send_test(request: HttpRequest, medium: str) -> HttpResponse:
    chosen, form, problem = _channel_type_or_404(medium), RecipientForm(request.POST), None
    if not form.is_valid() and chosen in PERSONAL:
        problem = "Enter the email of the person who should get the test."
    else:
        try:
            delivery.notifier_for(chosen).send(notice_for_test(), form.cleaned_data.get("recipient", ""))
        except DeliveryError as error:
            problem = str(error)
    return render(request, "web/outcome.html", {"problem": problem, "success": "The test was delivered."})


@requires(Role.EDITOR)
@require_POST
def undelivered(request: HttpRequest) -> HttpResponse:
    if "dismiss" in request.POST:
        Delivery.objects.filter(state=Delivery.State.FAILED).update(state=Delivery.State.DISMISSED)
    else:
        retry_undelivered()
        messages.success(request, "The alerts are being sent again.")
    return redirect("home")


def _page(request: HttpRequest, **more: Any) -> HttpResponse:
    stored = dict(Channel.objects.values_list("channel_type", "settings"))
    newest = list(Delivery.objects.order_by("-pk").values_list("pk", flat=True)[:DELIVERIES_SHOWN])
    owner = Agent.objects.exclude(owner_email="").values_list("owner_email", flat=True).first()
    context = {
        **{f"{each}_edit": Edit(None, partial(_stored_channel, each)) for each in FORMS},
        **{channel_type.value: form(None, channel_type) for channel_type, form in FORMS.items()},
        "in_use": delivery.channels_in_use(),
        "stored": stored,
        "slack_is_fixed": bool(environment().slack_token),
        "manifest": json.dumps(SLACK_MANIFEST, indent=2),
        "recipient": person(request).email or owner or "",
        "address_edit": Edit(None, _stored_address),
        "address": AddressForm(initial={"address": public_address()}),
        "address_is_fixed": address_is_fixed(),
        "deliveries": Delivery.objects.filter(pk__in=newest)
        .select_related("agent")
        .annotate(size=Count("runs"))
        .order_by("-pk"),
    }
    return render(request, "alerts/alerts.html", context | more)


def _stored_address() -> Values:
    return {"address": public_address()}


def _stored_channel(channel_type: ChannelType) -> Values:
    channel = Channel.objects.filter(channel_type=channel_type).first()
    return {**channel.settings, "encrypted_credential": channel.encrypted_secrets} if channel else {}


def _channel_type_or_404(name: str) -> ChannelType:
    if name not in ChannelType.values:
        raise Http404
    return ChannelType(name)
