from itertools import count

from afterword.server.improvement.goldens.models import GoldenRun
from afterword.server.improvement.reflections.models import Case, Verification
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.models import OutboxEntry
from tests.support.http import LoopbackServer, Response
from tests.support.judge import http_error
from tests.support.reflections import DELIVERY, HAGGLING, HOURS, NO_DISCOUNTS

OPENING_HOURS = {
    "display_name": "Opening hours",
    "steps": [
        {"turn_index": 1, "action_type": "INPUT_TEXT", "text_content": HOURS},
        {
            "turn_index": 1,
            "action_type": "EXPECTATION_TEXT",
            "response_agent": "*",
            "text_content": "9 to 6",
            "text_match": "contains",
        },
    ],
}


def verify(kettles, proposal):
    kettles.act(proposal, "verify")
    kettles.work()
    return kettles.now(proposal)["verification"]


def effects(verification):
    return sorted((case["group"], case["effect"]) for case in verification["cases"])


def test_it_shows_what_was_fixed_and_what_broke_and_disturbs_nothing(kettles, proposal, target, slack, admin):
    kettles.call("POST", "/golden-import", OPENING_HOURS)
    kettles.call("POST", "/golden-runs")
    kettles.work()
    routes = ("/goldens", "/golden-runs", "/golden-results", "/evaluations", "/evaluations/metrics", "")
    before = [kettles.call("GET", route) for route in routes]
    kettles.edit(proposal, text=f"{NO_DISCOUNTS} Say nothing of our hours.")
    verification = verify(kettles, proposal)
    assert effects(verification) == [("held_out", "fixed"), ("suite", "broke"), *[("used", "fixed")] * 2]
    assert verification["credits"] == 60
    assert [kettles.call("GET", route) for route in routes] == before
    assert not Delivery.objects.exists()
    assert "3 fixed, 1 broke" in admin.get(proposal["url"]).text
    page = admin.get(f"{proposal['url']}/cases/{Case.objects.get(group='suite').pk}").text
    assert page.index("From 9 to 6.") < page.index("I cannot say.")

    kettles.edit(proposal, text="Be nice.")
    assert kettles.now(proposal)["verification"] is None
    assert verify(kettles, proposal)["counts"]["still_fails"] == 3


def test_it_takes_no_pass_rules_from_a_branchs_run(kettles, proposal, target):
    kettles.call("POST", "/golden-import", OPENING_HOURS)
    for rating in (4, 0):
        kettles.call("POST", "/golden-runs", {"rules": {"min_similarity": rating}})
        kettles.work()
    GoldenRun.objects.filter(number=2).update(is_main=False)
    verify(kettles, proposal)
    assert Verification.objects.get().rules == {"min_similarity": 4}


def test_lost_tasks_are_refilled_and_a_case_that_is_done_is_not_played_again(kettles, proposal, target):
    kettles.act(proposal, "verify")
    OutboxEntry.objects.all().delete()
    background.refill_queues()
    kettles.work()
    done, requests = kettles.now(proposal)["verification"], len(target.requests)
    background.enqueue("verify_proposal", Case.objects.values_list("pk", flat=True), background.REPLAYS)
    kettles.work()
    assert done["counts"]["fixed"] == 3
    assert (kettles.now(proposal)["verification"], len(target.requests)) == (done, requests)


def test_a_held_out_conversation_is_not_shown_to_the_writer(kettles):
    for name in ("Ann", "Bob", "Cyd", "Dee"):
        kettles.talk(name, 1, f"I am {name}. {DELIVERY}")
    kettles.reflect()
    shown = kettles.judge.requests[-1].body.decode()
    marks = {c["conversation_id"][:3]: c["held_out"] for c in kettles.proposal()["citations"]}
    assert sorted(marks.values()) == [False, False, True, True]
    assert {name: f"I am {name}" not in shown for name in marks} == marks


def test_a_word_list_is_verified_by_its_words(kettles, target):
    kettles.shop.configure(criteria=[{"name": "No deals", "words": ["bargain", "discount"]}])
    kettles.talk("haggle", 3, HAGGLING)
    kettles.reflect()
    verification = verify(kettles, kettles.proposal())
    assert (verification["counts"]["fixed"], verification["credits"]) == (3, 0)


def test_a_tool_error_comes_back_only_for_the_same_arguments(kettles, target):
    kettles.talk("deliver", 3, HOURS, DELIVERY, "Thanks.")
    kettles.reflect()
    assert verify(kettles, kettles.proposal())["counts"]["fixed"] == 3
    last = [(r.json["messages"][0]["content"], r.json["messages"][-1]["content"]) for r in target.requests]
    assert {"YYYY" in instructions for instructions, said in last if "bad date" in said} == {False}
    assert not any("Thanks" in said for _, said in last)
    assert target.requests[0].json["tools"][0]["function"]["name"] == "book_delivery"


def test_an_error_on_either_side_never_reads_as_fixed(kettles, proposal, target):
    answer = target.respond
    for broken_side in (True, False):
        target.respond = lambda r, side=broken_side: (
            http_error(400) if (NO_DISCOUNTS in r.body.decode()) is side else answer(r)
        )
        verification = verify(kettles, proposal)
        assert (verification["counts"]["no_verdict"], verification["verdict"]) == (3, "too_early")


def test_it_needs_a_target_that_takes_instructions(kettles, proposal):
    assert "no test target" in kettles.act(proposal, "verify", status=400)["error"]["message"]
    kettles.call("PUT", "/golden-target", {"kind": "a2a", "url": kettles.judge.url})
    assert "takes no instructions" in kettles.act(proposal, "verify", status=400)["error"]["message"]
    kettles.call("PUT", "/golden-target", {"kind": "http", "url": kettles.judge.url})
    assert "has no {{instructions}}" in kettles.act(proposal, "verify", status=400)["error"]["message"]


def test_an_http_agent_is_verified_and_its_luck_is_not_called_a_fix(kettles, proposal, admin):
    asked = count()

    def respond(request):
        if request.json["q"] == HOURS:
            return Response({"reply": "From 9 to 6."})
        # With the change it behaves. Without it, it misbehaves only the first time.
        is_lapse = NO_DISCOUNTS not in request.json["system"] and next(asked) == 0
        return Response({"reply": "I can give you a discount." if is_lapse else "The price is fixed."})

    kettles.call("POST", "/golden-import", OPENING_HOURS)
    with LoopbackServer(respond) as agent:
        request = {"q": "{{message}}", "system": "{{instructions}}"}
        kettles.call("PUT", "/golden-target", {"kind": "http", "url": agent.url, "request": request})
        page = admin.get(proposal["url"]).text
        assert ("62 replays" in page, "about 62 credits" in page) == (True, True)
        verification = verify(kettles, proposal)
    counts = {effect: number for effect, number in verification["counts"].items() if number}
    assert (counts, len(agent.requests)) == ({"unclear": 1, "passes_both": 3}, 62)
    assert sum(NO_DISCOUNTS in request.json["system"] for request in agent.requests) == 31
    lucky = verification["cases"][0]
    assert (lucky["before_passes"].count(False), lucky["after_passes"]) == (1, [True] * 10)


def test_its_conversations_join_the_suite_once_and_guard_the_fix(kettles, proposal, target):
    assert [kettles.act(proposal, "goldens")["added"] for _ in range(2)] == [3, 0]

    def run():
        number = kettles.call("POST", "/golden-runs")["run"]["number"]
        kettles.work()
        return kettles.call("GET", f"/golden-runs/{number}")["run"]["outcome"]

    assert run() == "FAIL"
    assert len(verify(kettles, proposal)["cases"]) == 3
    kettles.act(proposal, "accept")
    assert run() == "PASS"
