from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.http import QueryDict

from afterword.notifiers.webhook import new_secret
from afterword.server.monitoring.alerts.models import Channel, ChannelType
from afterword.server.platform.web.forms import address_field, secret_field
from afterword.server.platform.web.secrets import UnreadableSecretError


class ChannelForm(forms.Form):
    """A channel's settings. A blank secret keeps the stored one, unless it would go to another address."""

    def __init__(self, data: QueryDict | None, channel_type: ChannelType) -> None:
        channel = Channel.objects.filter(channel_type=channel_type).first()
        super().__init__(data, prefix=channel_type, initial=channel.settings if channel else None)
        self.stored_secrets: dict[str, str] = {}
        if channel:
            with suppress(UnreadableSecretError):  # The form then asks for the secrets again.
                self.stored_secrets = channel.secrets()

    def _entered_or_stored(self, name: str) -> str:
        if not (secret := self.cleaned_data[name] or self.stored_secrets.get(name)):
            raise forms.ValidationError("This field is required.")
        return str(secret)

    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        """Return the settings that may be shown again, and the secrets."""
        raise NotImplementedError


class SlackForm(ChannelForm):
    token = secret_field(
        "Bot token", help_text="It starts with xoxb-. Stored encrypted. Leave it empty to keep a stored one."
    )

    def clean_token(self) -> str:
        return self._entered_or_stored("token")

    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        return {}, self.cleaned_data


class SlackChannelForm(ChannelForm):
    channel = forms.RegexField(
        r"^#?[\w.-]+\Z",
        strip=True,
        max_length=81,
        help_text="Its name, such as #agent-alerts, or its id. First type /invite @Afterword in the channel.",
        error_messages={"invalid": "Enter a channel's name or id, without spaces."},
    )

    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        return self.cleaned_data, {}


class EmailForm(ChannelForm):
    host = forms.RegexField(r"^[\w.:-]+\Z", label="SMTP server", strip=True, max_length=253)
    port = forms.IntegerField(initial=587, min_value=1, max_value=65535)
    security = forms.ChoiceField(choices={"starttls": "STARTTLS", "tls": "TLS", "none": "None"}.items())
    sender = forms.EmailField(label="From")
    username = forms.CharField(
        required=False, max_length=254, widget=forms.TextInput({"autocomplete": "off"})
    )
    password = secret_field("Password", help_text="Leave it empty to keep the stored one.")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("username") and data.get("password") == "":
            account = ("host", "port", "security", "username")
            if not (stored := self.stored_secrets.get("password")):
                self.add_error("password", "A username needs its password.")
            elif any(data.get(name) != self.initial.get(name) for name in account):
                self.add_error(
                    "password", "The server or the username has changed. Enter the password again."
                )
            else:
                data["password"] = stored
        return data

    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        settings = dict(self.cleaned_data)
        return settings, {"password": settings.pop("password")}


class WebhookForm(ChannelForm):
    url = address_field(
        "Address",
        required=False,
        help_text="A new address gets a new signing secret. Leave it empty to keep a stored one.",
    )
    renew = forms.BooleanField(label="Make a new signing secret", required=False)

    def __init__(self, data: QueryDict | None, channel_type: ChannelType) -> None:
        super().__init__(data, channel_type)
        if not self.stored_secrets:
            del self.fields["renew"]

    def clean_url(self) -> str:
        return self._entered_or_stored("url")

    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        # Show only the host, since the path of a webhook's address is often a secret.
        url = self.cleaned_data["url"]
        keeps_secret = url == self.stored_secrets.get("url") and not self.cleaned_data["renew"]
        secret = self.stored_secrets["secret"] if keeps_secret else new_secret()
        return {"host": urlsplit(url).hostname}, {"url": url, "secret": secret}


FORMS: dict[ChannelType, type[ChannelForm]] = {
    ChannelType.SLACK: SlackForm,
    ChannelType.EMAIL: EmailForm,
    ChannelType.WEBHOOK: WebhookForm,
    ChannelType.SLACK_CHANNEL: SlackChannelForm,
}


class AddressForm(forms.Form):
    address = address_field(
        "Links start with",
        required=False,
        help_text="For an alert to open on a phone, give an address that it can reach.",
    )

    def clean_address(self) -> str:
        parts = urlsplit(self.cleaned_data["address"])
        if parts.path.strip("/") or parts.query:
            raise forms.ValidationError(
                "Give only the start of the address, such as https://afterword.example.com."
            )
        return f"{parts.scheme}://{parts.netloc}" if parts.netloc else ""


class RecipientForm(forms.Form):
    recipient = forms.EmailField()
