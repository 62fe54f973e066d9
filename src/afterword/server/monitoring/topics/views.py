"""The Topics page, which is a tab of Analytics."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from afterword.server.grading.evaluations.rollups import counts
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.analytics.views import scope_of, show
from afterword.server.monitoring.topics.models import ModelFailure, Topic
from afterword.server.monitoring.topics.ranking import ranked_topics, start_of_last
from afterword.server.monitoring.topics.status import status_of
from afterword.server.monitoring.topics.tagging import set_tag
from afterword.server.platform.accounts.access import requires
from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.forms import mark_unchanged

_PERIODS = {"7": "7 days", "30": "30 days", "all": "All time"}


@requires(Role.VIEWER)
def topics(request: HttpRequest) -> HttpResponse:
    scope, asked = scope_of(request), request.GET.get("days", "")
    if asked and asked not in _PERIODS:
        raise BadRequest("days should be 7, 30 or all.")
    # Unless a period is asked for, an imported history with nothing recent is shown whole.
    for days in [asked] if asked else ["30", "all"]:
        since = start_of_last(None if days == "all" else int(days))
        if ranked := ranked_topics(scope.agent, since):
            break
    examples = Conversation.objects.only("preview").in_bulk(each.topic.example_id for each in ranked)
    return show(
        request,
        "topics",
        scope,
        "agent",
        rows=[(each, examples.get(each.topic.example_id)) for each in ranked],
        most_failing=max((each.failing for each in ranked), default=0),
        covered=sum(each.count for each in ranked),
        total=counts.total(scope.agent, since, kinds=[RollupKind.STATE]).conversations,
        awaits_names=not ranked or Topic.objects.filter(centroid=b"").exists(),
        periods=_PERIODS,
        days=days,
        status=status_of(scope.agent),
        failure=ModelFailure.objects.first(),
    )


@requires(Role.EDITOR)
@require_POST
def tag_topic(request: HttpRequest, topic_id: int) -> HttpResponse:
    topic, is_tag = get_object_or_404(Topic, pk=topic_id), "remove" not in request.POST
    if not (tag := topic.tag or topic.name):
        messages.warning(request, "This topic has no name at the moment, so it cannot become a tag.")
    elif is_tag:
        messages.success(request, f"“{tag}” is now a tag, for this topic's past and future conversations.")
    else:
        messages.success(request, f"The tag “{tag}” is being taken off this topic's conversations.")
    if not set_tag(topic, is_tag):
        mark_unchanged(request)
    return redirect(reverse("topics", query=request.GET))
