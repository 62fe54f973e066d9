from collections import Counter

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from afterword.server.grading.evaluations import history
from afterword.server.grading.evaluations.rollups import recount
from afterword.server.monitoring.issues import matching, merging
from afterword.server.monitoring.issues.models import Issue
from afterword.server.monitoring.issues.ranking import top_issues
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.versions import current_version
from tests.support.causes import failing_tool, planted
from tests.support.samples import CRITICAL, WARNING, chat


def plant(count):
    causes, results = zip(*planted(current_version("shop").config, count), strict=True)
    return Counter(filter(None, causes)), history.store(Agent.objects.get(), results)


def test_six_planted_causes_among_500_conversations_give_six_issues(issues):
    causes, _ = plant(500)
    found = issues.all()
    assert len(found) == 6
    assert {issue["title"].partition(":")[0]: issue["count"] for issue in found} == causes
    assert top_issues("shop", 6)[-1].issue.name == "Polite"  # The one Warning comes last.


def test_a_recount_changes_nothing_and_a_batch_takes_one_query(issues):
    _, summaries = plant(60)
    issues.change("timed out", state="resolved")
    before = issues.all()
    recount.rebuild()
    assert issues.all() == before
    with CaptureQueriesContext(connection) as queries:
        matching.find_issues(summaries)
    assert len(queries) == 1


def test_agents_share_no_issue_and_a_conversation_counts_once(issues, other_shop):
    twice = failing_tool("c-1")
    twice["messages"] *= 2
    other_shop.send(failing_tool("c-1"))
    issues.graded(twice, chat("fine"))
    assert (issues.one()["count"], Issue.objects.count()) == (1, 2)
    assert issues.api.send("PATCH", f"/agents/other/issues/{issues.one()['id']}", {}).status_code == 404


def test_invented_tools_share_one_issue_once_an_agent_has_too_many(issues, monkeypatch):
    monkeypatch.setattr(matching, "MAX_ISSUES", 2)
    issues.graded(*(failing_tool(name, tool=name) for name in "abcde"))
    assert (len(issues.all()), issues.one("A tool failed")["count"]) == (3, 3)


def test_a_label_takes_a_conversation_out_and_a_new_name_is_followed(issues):
    issues.graded(chat("a", CRITICAL), chat("b", CRITICAL))
    criteria = issues.shop.configure()["criteria"]
    label = {"interaction_id": "a", "criterion_id": criteria[0]["id"], "result": "success"}
    issues.api.send("PUT", "/agents/shop/labels", label)
    assert issues.one()["count"] == 1

    issues.shop.configure(criteria=[criteria[0] | {"name": "No offers"}, criteria[1]])
    assert issues.one("No offers")["count"] == 1
    issues.graded(chat("c", CRITICAL))
    assert issues.one("No offers")["count"] == 2

    Issue.objects.all().delete()  # As at an upgrade, whose oldest result has the former name.
    recount.rebuild()
    issues.shop.configure(criteria=criteria[1:])
    assert issues.one("No offers")["count"] == 2


def test_a_merge_of_merges_stays_critical_and_regresses_by_any_of_its_causes(issues, admin):
    for each in (chat("a", WARNING), failing_tool("b"), failing_tool("c", tool="pay")):
        issues.graded(each)
    ids = sorted(issue["id"] for issue in issues.all())
    assert len(ids) == 3  # The same error from two tools is two issues.
    for pair in (ids[1:], ids[:2]):
        admin.post("/issues/merge", {"id": pair})
    issues.graded(chat("d", WARNING))
    issues.shop.configure(include_auto_tags=False)
    assert (issues.one()["count"], top_issues()[0].issue.is_critical) == (4, True)

    issues.change(state="resolved")
    issues.graded(failing_tool("e", tool="pay"))
    assert (issues.one()["id"], issues.one()["regressed"]) == (ids[0], True)
    assert issues.results() == {"b": "resolved", "c": "resolved", "e": "open"}


def test_merged_issues_keep_their_conversations_comments_and_future_failures(issues, admin, monkeypatch):
    monkeypatch.setattr(merging, "_PER_TRANSACTION", 2)
    issues.graded(failing_tool("first"))
    issues.graded(*(chat(f"rude-{n}", WARNING) for n in range(5)))
    issues.change("timed out", state="ignored")
    issues.change("Polite", note="Seen <b>twice</b>.")
    old, ids = issues.page("Polite"), [issue["id"] for issue in issues.all()]

    assert "cannot be undone" in admin.post("/issues/merge", {"id": ids, "confirmation": ""}).text
    assert "still being added" in admin.post("/issues/merge", {"id": ids}, follow=True).text
    issues.graded(chat("later", WARNING))
    assert (issues.one()["count"], issues.one()["state"]) == (7, "open")
    assert "Seen &lt;b&gt;twice" in admin.get(old, follow=True).text
    assert "have been merged" in admin.post("/issues/merge", {"id": ids}, follow=True).text


def test_deleting_an_agent_deletes_its_issues_with_all_that_hangs_on_them(issues, admin):
    issues.graded(failing_tool("a"), chat("b", CRITICAL))
    issues.change("timed out", state="resolved", assignee="admin@example.com")
    admin.post("/issues/merge", {"id": [issue["id"] for issue in issues.all()]})
    issues.work()
    admin.post(reverse("delete_agent", args=["shop"]), {"confirm": "shop"})
    issues.work()
    assert (Agent.objects.count(), Issue.objects.count()) == (0, 0)
