"""Saves and deletes views: a list's filters, columns and order under a name."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from afterword.core.text import storable
from afterword.server.grading.evaluations.models import SavedView
from afterword.server.grading.evaluations.views.filter_form import FilterForm, changed
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.forms import refuse

MAX_NAME = 60
MOST_VIEWS = 50


@requires(Role.EDITOR)
@require_POST
def save_view(request: HttpRequest) -> HttpResponse:
    """Save the list that the URL describes, replacing any view of the same name."""
    name, (route, query) = name_in(request), list_of(request)
    if not 0 < len(name) <= MAX_NAME:
        refuse(request, f"Give the view a name of up to {MAX_NAME} characters.")
    elif FilterForm(request.GET).errors:
        refuse(request, "The view was not saved, because one of its filters is not valid.")
    elif SavedView.objects.exclude(name=name).count() >= MOST_VIEWS:
        refuse(request, f"The limit is {MOST_VIEWS} saved views. Delete one first.")
    else:
        _, is_new = SavedView.objects.update_or_create(name=name, defaults={"route": route, "query": query})
        messages.success(request, f"The view “{name}” is {'saved' if is_new else 'changed'} for everyone.")
    return redirect(reverse(route) + query)


@requires(Role.EDITOR)
@require_POST
def delete_view(request: HttpRequest, view_id: int) -> HttpResponse:
    SavedView.objects.filter(pk=view_id).delete()
    route, query = list_of(request)
    return redirect(reverse(route) + query)


def name_in(request: HttpRequest) -> str:
    return " ".join(storable(request.POST.get("name", "")).split())


def list_of(request: HttpRequest) -> tuple[str, str]:
    """Return the route and the query string of the list that the URL describes."""
    return "chats" if request.GET.get("list") == "chats" else "dashboard", changed(request.GET, list=[])
