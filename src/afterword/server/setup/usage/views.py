"""The Usage & Limits page."""

from collections.abc import Callable, Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from afterword.core.rubric import MAX_BY_CODE, QUOTAS
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.edits import Edit
from afterword.server.platform.web.forms import posted, render_form
from afterword.server.setup.rubrics.versions import current_versions
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.models import AI_UTILITIES, Spending

# Says what has stopped for want of credits. `server/wiring.py` puts the real function here.
find_stoppage: Callable[[], object] = lambda: None  # noqa: E731


class LimitForm(forms.Form):
    limit = forms.IntegerField(
        label="Monthly limit, in credits",
        min_value=0,
        max_value=10**12,
        required=False,
        help_text="Leave it empty for no limit. 1,000 credits are one US dollar.",
    )


@requires(Role.VIEWER, to_change=Role.ADMIN)
def usage(request: HttpRequest) -> HttpResponse:
    edit = Edit(posted(request), lambda: {"limit": credits.monthly_limit()})
    form = LimitForm(posted(request), initial=edit.stored)
    if form.is_valid() and edit.save(lambda: credits.set_monthly_limit(form.cleaned_data["limit"])):
        messages.success(
            request, "The limit is saved. Evaluations that were skipped for credits will resume."
        )
        return redirect("usage")

    this_month = credits.month_start().date()
    months = sorted({this_month, *Spending.objects.dates("day", "month")}, reverse=True)
    month = next((m for m in months if f"{m:%Y-%m}" == request.GET.get("month")), this_month)
    rows = list(
        Spending.objects.filter(day__gte=month, day__lt=credits.month_after(month)).order_by(
            "-day", "agent_id"
        )
    )
    rubrics = current_versions()
    names = {rubric.agent_id: rubric.agent.name for rubric in rubrics}
    context = {
        "form": form,
        "edit": edit,
        "category": AI_UTILITIES,
        "month": month,
        "months": months,
        "is_this_month": month == this_month,
        "limit": credits.monthly_limit(),
        "left": credits.remaining(),
        "limit_is_reached": credits.remaining() == 0,
        "stopped": find_stoppage(),
        "kept_for_live": min(credits.kept_for_live(), credits.remaining() or 0),
        "total": _total(rows),
        "by_agent": _grouped(rows, lambda row: names.get(row.agent_id, row.agent_id)),
        "by_day": _grouped(rows, lambda row: row.day),
        "rubrics": [(r, sum(c.is_decided_by_code for c in r.config.criteria)) for r in rubrics],
        "quotas": QUOTAS | {"by_code": MAX_BY_CODE},
    }
    return render_form(request, "usage/usage.html", context)


def _total(rows: Iterable[Spending]) -> Spending:
    rows = list(rows)
    return Spending(**{name: sum(getattr(row, name) for row in rows) for name in credits.SUMS})


def _grouped(rows: list[Spending], key: Callable[[Spending], Any]) -> list[tuple[Any, Spending]]:
    groups: dict[Any, list[Spending]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return [(label, _total(group)) for label, group in groups.items()]
