from collections import Counter
from datetime import UTC, datetime

from afterword.server.admin.onboarding.made_up import add_history
from afterword.server.grading.evaluations.models import CountedSegment, Facet, Rollup, Run
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.monitoring.issues.models import Issue
from afterword.server.platform.events.models import Event
from afterword.server.platform.tasks.models import OutboxEntry
from afterword.server.setup.agents.models import Agent


def test_the_made_up_month_says_so_costs_nothing_tells_nobody_and_can_be_removed(
    slack, admin, api, monkeypatch
):
    # Which conversations share an hour bears on when the drift is found.
    now = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)
    add_history(share=0.4)
    add_history(share=0.4)
    assert Run.objects.count() == 1206
    assert set(Run.objects.values_list("model_name", "credits")) == {("made-up", 0)}
    assert not any(model.objects.exists() for model in (Delivery, Event))
    assert set(OutboxEntry.objects.values_list("task", flat=True)) <= {"sort_into_topics"}
    assert all("made up" in agent.name for agent in Agent.objects.all())
    assert "No judge read" in admin.get("/analytics").text
    assert {mark["kind"] for mark in api.get("/analytics/trends").json()["marks"]} == {"agent", "rubric"}
    assert [rise["name"] for rise in api.get("/analytics/drift").json()["rises"]] == ["No delivery promises"]
    assert api.get("/analytics/adoption").json()["criteria_by_failure_rate"] == []

    home = admin.get("/").text
    assert "No judge read" in home
    assert "Pass rate for channel: whatsapp" in home
    assert "To a person" in home
    assert "Add your agent first" in home
    # Each cause in the story is one issue, whatever its order numbers and amounts.
    issues = Counter(Issue.objects.filter(agent="made-up-orders").values_list("name", flat=True))
    assert [issues[name] for name in ("track_parcel", "issue_refund", "No delivery promises")] == [1, 2, 1]

    api.post("/agents", {"id": "mine"})
    admin.get(f"/conversations/{Run.objects.first().conversation_id}")
    admin.post("/analytics/made-up/remove")
    assert api.get("/analytics/adoption").json()["events"]["evaluation_detail_viewed"] == 0
    assert [agent.id for agent in Agent.objects.all()] == ["mine"]
    assert not any(model.objects.exists() for model in (Issue, CountedSegment, Rollup, Facet))
