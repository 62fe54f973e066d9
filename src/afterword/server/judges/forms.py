from typing import Any

from django import forms

from afterword.judge.spec import JudgeSpec
from afterword.server.web.forms import address_field, secret_field

_PROVIDERS = {
    "openai": "OpenAI",
    "anthropic": "Anthropic",
    "google": "Google",
    "ollama": "Ollama",
    "compatible": "Another chat-completions server",
}


class JudgeForm(forms.Form):
    provider = forms.ChoiceField(choices=_PROVIDERS.items())
    model = forms.CharField(
        max_length=150,
        help_text="As the provider spells it, such as gpt-6-luna, claude-haiku-5-5 or gemini-3.8-flash.",
    )
    key = secret_field("API key", help_text="Stored encrypted, and never shown again.")
    url = address_field(
        "Base URL", required=False, help_text="Only for Ollama, or for another server or a gateway."
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("provider") == "compatible" and data.get("url") == "":
            self.add_error("url", "Give the server's address, such as http://localhost:8000/v1.")
        if (
            data.get("provider") in ("openai", "anthropic", "google")
            and data.get("key") == data.get("url") == ""
        ):
            self.add_error("key", "This provider needs a key.")
        return data

    def spec(self) -> JudgeSpec:
        data = self.cleaned_data
        provider = "openai" if data["provider"] == "compatible" else data["provider"]
        model = data["model"].removeprefix(f"{provider}:")
        return JudgeSpec(f"{provider}:{model}", data["url"].rstrip("/") or None, data["key"] or None)
