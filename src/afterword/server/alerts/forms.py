from typing import Any
from urllib.parse import urlsplit

from django import forms

from afterword.notifiers.webhook import new_secret
from afterword.server.alerts.models import Medium
from afterword.server.web.forms import address_field, secret_field


class ChannelForm(forms.Form):
    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        """The settings that may be shown again, and the secrets."""
        raise NotImplementedError


class SlackForm(ChannelForm):
    token = secret_field("Bot token", required=True, help_text="It starts with xoxb-. Stored encrypted.")

    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        return {}, self.cleaned_data


class EmailForm(ChannelForm):
    host = forms.RegexField(r"^[\w.:-]+\Z", label="SMTP server", strip=True, max_length=253)
    port = forms.IntegerField(initial=587, min_value=1, max_value=65535)
    security = forms.ChoiceField(choices={"starttls": "STARTTLS", "tls": "TLS", "none": "None"}.items())
    sender = forms.EmailField(label="From")
    username = forms.CharField(
        required=False, max_length=254, widget=forms.TextInput({"autocomplete": "off"})
    )
    password = secret_field("Password", help_text="Enter it each time you save.")

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("username") and self.cleaned_data.get("password") == "":
            self.add_error("password", "A username needs its password.")
        return self.cleaned_data

    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        settings = dict(self.cleaned_data)
        return settings, {"password": settings.pop("password")}


class WebhookForm(ChannelForm):
    url = address_field("Address", help_text="Saving makes a new signing secret.")

    def split(self) -> tuple[dict[str, Any], dict[str, str]]:
        # The path of a webhook's address is often a secret itself.
        url = self.cleaned_data["url"]
        return {"host": urlsplit(url).hostname}, {"url": url, "secret": new_secret()}


FORMS: dict[Medium, type[ChannelForm]] = {
    Medium.SLACK: SlackForm,
    Medium.EMAIL: EmailForm,
    Medium.WEBHOOK: WebhookForm,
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


class TrialForm(forms.Form):
    recipient = forms.EmailField()
