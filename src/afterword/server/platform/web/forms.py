from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render


class Renderer(TemplatesSetting):
    form_template_name = "web/form.html"
    field_template_name = "web/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, which is None unless the request is a POST."""
    return request.POST if request.method == "POST" else None


def mark_unchanged(request: HttpRequest) -> None:
    """Say that this request stores nothing although it succeeds, as a preview or a dry run does.

    Any other successful POST, PUT, PATCH or DELETE counts as a change: the audit log records it, and a
    repeat of its form gets the first response. So a view that forgets this call is logged too often,
    never too seldom.
    """
    vars(request)["is_unchanged"] = True


def is_marked_unchanged(request: HttpRequest) -> bool:
    return "is_unchanged" in vars(request)


def render_form(
    request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    """Render a form that has not been saved: a new one, a preview, or one that was refused."""
    mark_unchanged(request)
    return render(request, template, context, status=status)


def refuse(request: HttpRequest, reason: str) -> None:
    """Tell the person on their next page why nothing was done."""
    mark_unchanged(request)
    messages.error(request, reason)


class SecretInput(forms.PasswordInput):
    """Asks again for a secret that was typed but not saved. Left blank, it would keep the old one."""

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        again = {"required": True, "placeholder": "Not saved yet. Enter it again."} if value else {}
        return super().get_context(name, value, (attrs or {}) | again)


def secret_field(label: str, required: bool = False, **options: Any) -> forms.CharField:
    widget = SecretInput({"autocomplete": "new-password"})
    return forms.RegexField(
        r"^[ -~]*\Z",
        label=label,
        strip=True,
        max_length=2000,
        required=required,
        widget=widget,
        error_messages={"invalid": "This holds a character that no key has. Copy it again."},
        **options,
    )


def _can_be_split(address: str) -> None:
    try:
        _ = urlsplit(address).port
    except ValueError:
        raise forms.ValidationError("", code="invalid") from None


def address_field(label: str, **options: Any) -> forms.CharField:
    """Return a URL field. Unlike Django's, it accepts a host without a dot, as on a private network."""
    return forms.RegexField(
        r"^https?://([^\s/@\[\]]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?([/?]\S*)?\Z",
        label=label,
        strip=True,
        max_length=2000,
        validators=[_can_be_split],
        error_messages={"invalid": "Enter an address that starts with http:// or https://."},
        **options,
    )


def unix_lines(text: str) -> str:
    """Replace the CRLF that browsers send for a text area's line breaks, which would count as a change."""
    return text.replace("\r\n", "\n")


class LinesField(forms.CharField):
    def __init__(self, rows: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return unix_lines(super().to_python(value) or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


def is_id(text: str) -> bool:
    """Tell whether text from a request could be a row's id, so that a query may compare it with one."""
    return text.isascii() and text.isdecimal() and len(text) <= 18


def numbers(data: QueryDict, name: str) -> list[int]:
    """Return the row ids that were sent under a name, ignoring any other values."""
    return [int(value) for value in data.getlist(name) if value.isdecimal() and len(value) < 19]


def number(data: QueryDict, name: str) -> int:
    """Return the row id that was sent under a name, or else 0, which matches no row."""
    return next(iter(numbers(data, name)), 0)
