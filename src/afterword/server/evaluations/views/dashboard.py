from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from afterword.core.grade import Grade
from afterword.server.accounts.access import person, requires
from afterword.server.accounts.models import Role
from afterword.server.agents.models import Agent
from afterword.server.evaluations.views.chart import chart, shares
from afterword.server.evaluations.views.lists import list_context
from afterword.server.web.live import render_live


@requires(Role.VIEWER)
def dashboard(request: HttpRequest) -> HttpResponse:
    if person(request).can_edit and "HX-Request" not in request.headers and not Agent.objects.exists():
        return redirect("new_agent")
    context = list_context(request, has_run=True)
    selection = context["selection"]
    context |= {"shares": shares(selection), "chart": chart(selection.agent, *context["form"].days())}
    context["has_criticals"] = any(s.number for s in context["shares"] if s.grade is Grade.CRITICAL)
    return render_live(request, "evaluations/dashboard.html", "evaluations/dashboard_live.html", context)
