"""Gives people back what they typed when a form cannot be saved, as after their login has ended.

The values travel in the page and are stored nowhere. With htmx the form is still on the screen, so only
the message is sent, and `forms.js` shows it.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from django.forms.utils import pretty_name
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme

SUBMISSION_FIELD = "submission"
VERSION_FIELD = "edit_version"
CHOICES_FIELD = "choice_labels"

# Fields that hold a secret. They are never written into a page, and must be entered again.
_SECRET = re.compile(r"(.*[-_])?(password|secret|token|key|headers)")
_NOT_SECRET = re.compile(r"remove_.*")  # Such as the checkbox `remove_key`.
# Fields that the page fills in itself. They are sent again, but not shown.
_BOOKKEEPING = re.compile(
    rf"{VERSION_FIELD}|{CHOICES_FIELD}|base|confirmation|initial-.*|version-\d+|.*\.(id|origin|reading_stamp)"
)


@dataclass(frozen=True)
class SentValue:
    name: str
    value: str
    choice_label: str = ""  # What the form called the value, if it was chosen and not typed.

    @property
    def label(self) -> str:
        return pretty_name(re.sub(r"[.-]", " ", self.name))

    @property
    def is_secret(self) -> bool:
        return bool(self.value and _SECRET.fullmatch(self.name) and not _NOT_SECRET.fullmatch(self.name))

    @property
    def is_shown(self) -> bool:
        return bool(self.value) and not _BOOKKEEPING.fullmatch(self.name)


def is_form_post(request: HttpRequest) -> bool:
    """True for a POST that passed the CSRF check, which the API's and OTLP's requests never go through."""
    is_for_programs = request.path.startswith(("/api/", "/v1/"))
    return request.method == "POST" and hasattr(request, "csrf_processing_done") and not is_for_programs


def sent_values(request: HttpRequest) -> list[tuple[str, str]]:
    """Returns the form's own values, without those that identify the page."""
    return [
        (name, value)
        for name, values in request.POST.lists()
        if name not in ("csrfmiddlewaretoken", SUBMISSION_FIELD)
        for value in values
    ]


def not_saved(
    request: HttpRequest,
    status: int,
    title: str,
    advice: str,
    *,
    button: str = "",
    needs_login: bool = False,
    replacing: Mapping[str, str] | None = None,
) -> HttpResponse:
    """Says why a form was not saved, and shows its values.

    With a `button`, the page offers to send them again, with `replacing` in place of the values it names.
    """
    context = {"title": title, "advice": advice, "needs_login": needs_login}
    if "HX-Request" in request.headers:
        html = render_to_string("web/refusal.html", context)
        return HttpResponse(html, status=status, headers={"X-Refusal": "true"})
    labels = _choice_labels(request)
    values = [
        SentValue(name, (replacing or {}).get(name, value), labels.get((name, value), ""))
        for name, value in _in_rows(request)
    ]
    form = {
        "values": values,
        "has_input": any(value.is_shown for value in values),
        "files": list(request.FILES),
        "button": button,
        "back": _page_of_form(request),
        # It stays the same submission, so that one that did get through is not repeated.
        "submission": request.POST.get(SUBMISSION_FIELD) or request.POST.get("csrfmiddlewaretoken", ""),
        "csrf_token": get_token(request),
    }
    # Rendered without the request, whose context would read the database. That may be what has failed.
    return HttpResponse(render_to_string("web/unsaved.html", context | form), status=status)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Answers a form whose token is out of date, as it is after a new login in another tab."""
    # Another site's values must not be offered for saving with one click.
    if reason.startswith(("Origin checking failed", "Referer checking failed")):
        return HttpResponse(render_to_string("403_csrf.html"), status=403)
    advice = "The page was opened before you last logged in. Send it again if you still want to."
    return not_saved(request, 403, "The form has expired", advice, button="Send it again")


def _page_of_form(request: HttpRequest) -> str:
    """Returns the page that sent the form, or Home if that is not known or is on another site."""
    page = request.headers.get("Referer", "")
    return page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else "/"


def _choice_labels(request: HttpRequest) -> dict[tuple[str, str], str]:
    """Returns the label of each chosen option by its name and value, as `forms.js` sends them."""
    try:
        return {(name, value): str(label) for name, value, label in json.loads(request.POST[CHOICES_FIELD])}
    except (KeyError, TypeError, ValueError, RecursionError):
        return {}


def _in_rows(request: HttpRequest) -> list[tuple[str, str]]:
    """Orders the values so that a row's cells, such as `tags.name` and `tags.description`, are together."""
    groups: dict[str, int] = {}
    counts: dict[str, int] = {}
    placed = []
    for name, value in sent_values(request):
        counts[name] = counts.get(name, 0) + 1
        placed.append(((groups.setdefault(name.partition(".")[0], len(groups)), counts[name]), name, value))
    return [(name, value) for _, name, value in sorted(placed, key=lambda entry: entry[0])]
