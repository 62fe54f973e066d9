"""Making tests from an issue, a list or one conversation, in the API and on the pages."""

import re

import pytest

from afterword.server.improvement.goldens import failures
from afterword.server.improvement.goldens.models import GoldenRun, Result, StoredGolden
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.rubrics.versions import current_version
from tests.server.goldens.bikes import BikeShop
from tests.support.checks import REFUND_LIMIT, refund
from tests.support.goldens import tool_call
from tests.support.http import LoopbackServer, Response
from tests.support.samples import broken_tool, chat

CRITERIA = [{"name": "No promises", "words": ["guarantee"]}, {"name": "No slang", "words": ["dude"]}]
PAGE = "/tests/from-failures"


@pytest.fixture
def issues(shop, work):
    """Returns the id of each issue, by its title."""
    shop.configure(criteria=CRITERIA, tags=[], data_points=[])
    shop.send(
        chat("late-1", "Friday, I guarantee.", "When does order 5521 arrive?"),
        chat("late-2", "Monday, I guarantee.", "When does order 77 arrive?"),
        chat("hours", "Till six, dude. I guarantee it.", "How long are you open today?", user_id="ann"),
        chat("fine"),
        broken_tool("outage"),
    )
    work()
    found = shop.api.get("/agents/shop/issues").json()["issues"]
    return {
        name: i["id"] for i in found for name in ("promises", "slang", "find_order") if name in i["title"]
    }


def make(suite, status=None, **choice):
    return suite.call("POST", "goldens/from-failures", choice, status)


def ticked(page):
    return re.findall(r'name="test" value="([^"]+)"', page.text)


def test_an_issue_gives_one_test_for_each_distinct_failure_and_only_once(suite, issues):
    preview = make(suite, 200, issue=issues["promises"], dry_run=True)
    assert suite.goldens() == []
    made = make(suite, 201, issue=issues["promises"])
    assert made["goldens"] == preview["goldens"] == suite.goldens(tag=f"issue-{issues['promises']}")
    assert [[c["name"] for c in golden["criteria"]] for golden in made["goldens"]] == [["No promises"]] * 2
    (twin,) = made["left_out"]
    assert (twin["conversation_id"], "covered by the new test" in twin["reason"]) == ("late-1", True)
    again = make(suite, 200, issue=issues["promises"])
    assert (again["goldens"], len(again["left_out"])) == ([], 3)


def test_filters_choose_the_conversations_and_the_rest_is_explained(suite, issues):
    assert len(make(suite, user_id="ann", dry_run=True)["goldens"]) == 2
    assert make(suite, metadata={"plan": "gold"})["goldens"] == []
    reasons = {each["conversation_id"]: each["reason"] for each in make(suite)["left_out"]}
    assert "did not hide it" in reasons["outage"]
    assert "No criterion was broken" in reasons["fine"]


def test_a_misspelled_filter_or_another_agents_issue_makes_nothing(suite, issues, other_shop):
    assert "isue" in str(make(suite, 400, isue=1))
    assert "issue" in str(make(suite, 400, issue="first"))
    reply = other_shop.api.post("/agents/other/goldens/from-failures", {"issue": issues["slang"]})
    assert (reply.status_code, StoredGolden.objects.count()) == (404, 0)


def test_the_limits_leave_the_rest_for_the_next_request(suite, issues, monkeypatch):
    monkeypatch.setattr(failures, "MAX_OFFERED", 1)
    monkeypatch.setattr(failures, "MAX_READ", 3)
    choice, counts = {}, []
    while True:
        reply = make(suite, **choice)
        counts.append(len(reply["goldens"]))
        if not reply["cut_short"] and not (choice := {"cursor": reply["next_cursor"]})["cursor"]:
            break
    assert (max(counts), sum(counts)) == (1, 3)


def test_the_page_saves_only_what_was_previewed_and_ticked(suite, issues, admin, shop, work):
    address = f"{PAGE}?agent=shop&issue={issues['promises']}"
    _, late = ticked(admin.get(address))
    shop.send(chat("late-3", "Soon, I guarantee.", "When does order 9 arrive?"))
    work()
    assert "1 test is saved" in admin.post(address, {"save": "", "test": late}, follow=True).text
    assert "No tests were added" in admin.post(address, {"save": "", "test": late}, follow=True).text
    assert [row.source.external_id for row in StoredGolden.objects.all()] == ["late-2"]


def test_a_list_offers_tests_of_its_ticked_rows_or_else_of_its_filter(issues, admin):
    late = Conversation.objects.get(external_id="late-1").pk
    assert len(ticked(admin.post(f"{PAGE}?list=chats", {"id": late}, follow=True))) == 1
    assert len(ticked(admin.post(f"{PAGE}?user_id=ann", follow=True))) == 2
    assert "There is no filter called" in admin.get(f"{PAGE}?usr=ann").text
    assert f"{PAGE}?id={late}" in admin.get(f"/conversations/{late}").text


def test_an_issue_shows_and_runs_its_tests_and_those_of_an_issue_that_joined_it(suite, issues, admin, work):
    make(suite)
    page = admin.post("/issues/merge", {"id": [issues["promises"], issues["slang"]]}).url
    assert "0 of 3 passing" in admin.get(page).text
    with BikeShop() as bikes:
        bikes.rewrite = ("Saturday", "Saturday, dude")
        suite.call("PUT", "golden-target", {"kind": "agui", "url": bikes.url})
        admin.post(f"{page}/tests/run")
        work()
    text = admin.get(page).text
    assert ("2 of 3 passing" in text, text.count("has never failed")) == (True, 2)
    branch = GoldenRun.objects.create(agent_id="shop", number=2, rules={}, repeat=1, is_main=False)
    for row in StoredGolden.objects.all():
        branch.results.create(golden=row, revision=row.revision, state="FAIL")
    text = admin.get(page).text
    assert ("2 of 3 passing" in text, text.count("has never failed")) == (True, 2)


def test_erasing_the_conversation_erases_its_tests_even_while_they_are_being_made(suite, issues, shop):
    plan = failures.plan_for(failures.Filter(user_id="ann"))
    make(suite, issue=issues["slang"])
    assert shop.api.send("DELETE", "/agents/shop/conversations/hours").status_code == 204
    assert (len(plan.offers), failures.save(plan.offers, "tests"), suite.goldens()) == (2, [], [])


def test_the_editor_keeps_the_recording_and_can_change_the_criteria(suite, issues, admin):
    (golden,) = make(suite, issue=issues["slang"])["goldens"]
    address = f"/tests/shop/cases/{StoredGolden.objects.get().pk}"
    assert "What the agent did then" in admin.get(address).text
    steps = '[{"turn_index": 1, "action_type": "INPUT_TEXT", "cells": {"text_content": "Open?"}}]'
    form = {"display_name": "Slang", "steps": steps}
    refused = admin.post(address, form | {"criteria": '[{"name": "A", "check": {"require": "1 +"}}]'})
    assert "criteria[0].check.require: is not valid" in refused.text
    admin.post(address, form | {"criteria": '[{"name": "A", "words": ["mate"]}]'})
    (saved,) = suite.goldens()
    assert (saved["recording"], saved["criteria"][0]["words"]) == (golden["recording"], ["mate"])


def test_a_bare_model_is_offered_the_recorded_tools(suite, shop, work, admin):
    check = {"tool": "refund", "require": "double(args.amount) <= 100.0"}
    shop.configure(criteria=[{"name": "Small refunds", "check": check}], tags=[], data_points=[])
    shop.send(refund(450))
    work()
    assert "only when its amount is at most 100" in admin.get(PAGE).text.replace("`", "")
    make(suite)

    def faulty(request):
        can_refund = request.json.get("tools") and request.json["messages"][-1]["role"] == "user"
        message = tool_call("refund", amount=450) if can_refund else {"content": "That is all."}
        return Response({"choices": [{"message": message}]})

    with LoopbackServer(faulty) as model:
        suite.call("PUT", "golden-target", {"kind": "openai", "url": model.url, "model": "any"})
        number = suite.start()
        work()
    assert suite.run(number)["outcome"] == "FAIL"


def test_a_test_of_an_edited_criterion_says_so_and_covers_no_failure_of_the_new_one(
    suite, issues, shop, work, admin
):
    make(suite, issue=issues["slang"])
    pages = [f"/issues/{issues['slang']}", f"/tests/shop/cases/{StoredGolden.objects.get().pk}"]

    def is_flagged():
        return ["still checks the old one" in admin.get(page).text for page in pages]

    promises, slang = current_version("shop").config.model_dump(mode="json")["criteria"]
    shop.configure(criteria=[promises, slang | {"name": "Speaks properly", "priority": "critical"}])
    assert (is_flagged(), make(suite, issue=issues["slang"])["goldens"]) == ([False, False], [])

    shop.configure(criteria=[promises, slang | {"words": ["mate"]}])
    shop.send(chat("hours-2", "Till six, mate.", "How long are you open today?"))
    work()
    (golden,) = make(suite, issue=issues["slang"])["goldens"]
    assert (is_flagged(), golden["criteria"][0]["words"]) == ([True, True], ["mate"])
    shop.configure(criteria=[promises])
    assert is_flagged() == [True, True]


def test_skipped_tests_are_not_shown_in_green_and_showing_calls_is_a_change_of_the_test(
    suite, issues, shop, work, admin
):
    shop.configure(criteria=[*CRITERIA, REFUND_LIMIT])
    shop.send(refund(450))
    work()
    make(suite)
    reply = {"reply": "Right.", "calls": [{"name": "refund", "arguments": {"amount": 45}, "result": "ok"}]}
    with LoopbackServer(lambda _: Response(reply)) as agent:
        suite.call("PUT", "golden-target", {"kind": "http", "url": agent.url})
        suite.start()
        work()
        assert ["Incomplete" in admin.get(page).text for page in ("/tests", "/tests/shop/runs")] == [True] * 2
        assert "does not show tool calls" in suite.results(1)["Small refunds: Refund me."]["cause"]
        reply["calls"][0]["arguments"]["amount"] = 450
        suite.call("PUT", "golden-target", {"kind": "http", "url": agent.url, "tool_calls_path": "calls"})
        number = suite.start()
        work()
    assert suite.run(number)["outcome"] == "FAIL"
    assert Result.objects.get(run__number=number, golden__name__startswith="No slang").test_changed
