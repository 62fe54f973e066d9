"""Makes sure that what a person confirmed is what is done.

1. A click on a button marked `data-confirm` posts its form with the header `X-Describe`. The answer is the
   dialog, worded from the form's values and the database as they are now. The view does not run.
2. If the person agrees, the same values are posted again, with the dialog's digest as `confirmation`.
3. The dialog is worded once more. If it differs, nothing is done, and a page shows the new one.

The pages' forms carry an empty `confirmation`, so a browser that runs no script gets that page as well.
A request without the field comes from a program, which is not asked, just as in the API.
"""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from afterword.server.governance.confirmations import data, settings
from afterword.server.governance.confirmations.dialog import Dialog
from afterword.server.platform.web.forms import mark_unchanged, render_form
from afterword.server.platform.web.unsaved import SentValue, sent_values

FIELD = "confirmation"

# The dialog for each route's name. Each takes its view's arguments, and returns None if nothing is lost.
DIALOGS: dict[str, Callable[..., Dialog | None]] = {
    "erase_user": data.erase_user,
    "erase_conversation": data.erase_conversation,
    "privacy": data.shorten_retention,
    "delete_agent": data.delete_agent,
    "remove_made_up": data.remove_made_up_agents,
    "delete_tests": data.delete_tests,
    "delete_report": data.delete_report,
    "merge_issues": data.merge_issues,
    "delete_view": data.delete_view,
    "save_view": data.replace_view,
    "undelivered_alerts": data.dismiss_alerts,
    "change_judge": settings.remove_judge,
    "handover": settings.hand_over,
    "use_embedded_judge": settings.use_embedded_judge,
    "agent_version": settings.go_back_to_version,
    "delete_mapping": settings.delete_mapping,
    "scorers": settings.delete_scorer,
    "test_target": settings.remove_target,
    "test_schedule": settings.remove_schedule,
    "withdraw_template": settings.withdraw_template,
    "change_catalogue": settings.remove_catalogue,
    "save_channel": settings.turn_off_alerts,
    "remove_siem_destination": settings.remove_siem_destination,
    "remove_source": settings.remove_source,
    "change_person": settings.remove_person,
    "withdraw_invitation": settings.withdraw_invitation,
    "revoke_key": settings.revoke_key,
    "sign_on": settings.change_sign_on,
}


class ConfirmationMiddleware(MiddlewareMixin):
    """Install this after the checks of the role and the CSRF token, since a dialog shows stored data."""

    def process_view(
        self, request: HttpRequest, view: Any, args: Any, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if request.method != "POST" or not request.resolver_match:
            return None
        describe = DIALOGS.get(request.resolver_match.view_name)
        if "X-Describe" in request.headers:
            mark_unchanged(request)
            dialog = describe(request, **kwargs) if describe else None
            words = dialog and {"question": dialog.question, "lines": dialog.lines, "digest": dialog.digest}
            return JsonResponse({"dialog": words})
        if not describe or FIELD not in request.POST:
            return None
        dialog = describe(request, **kwargs)
        if not dialog or dialog.digest == request.POST[FIELD]:
            return None
        context = {
            "dialog": dialog,
            "has_changed": bool(request.POST[FIELD]),
            "carried": [SentValue(name, value) for name, value in sent_values(request) if name != FIELD],
        }
        return render_form(request, "confirmations/confirm.html", context)
