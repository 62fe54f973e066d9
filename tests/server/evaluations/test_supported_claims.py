"""Claims, passages and checks by code on the conversation's page and in the API."""

import re

from afterword.core.redaction import BUILT_IN, Redactor
from afterword.server.grading.evaluations.models import ConversationSummary, Run
from tests.server.evaluations.test_detail import page_of
from tests.support.checks import REFUND_LIMIT, agent, call, refund, talk, user
from tests.support.judge import follow_directions

CLAIMS = {"name": "Claims", "builtin": "supported_claims"}
ORDER = call("get_order", {"total": 80})


def test_every_mark_leads_to_its_claim_and_on_to_what_that_rests_on(shop, admin, work):
    shop.configure(criteria=[CLAIMS])
    said = "It is <b>$80</b>.\nIt is <b>$80</b>.\nI've cancelled it. It ships on May 3."
    shop.send(talk(user("Cancel it."), ORDER, call("cancel_order", "ok " * 99), agent(said)))
    work()
    html = admin.get(page_of()).text
    assert re.findall(r'aria-label="(Supported|Unsure):', html) == ["Supported"] * 3 + ["Unsure"]
    assert "<b>" not in html
    targets = re.findall(r'href="#(claim-.*?)"', html)
    assert len(targets) == 7
    assert all(html.count(f'id="{target}"') == 1 for target in targets)


def test_claims_are_redacted_on_the_way_out_and_erased_with_the_conversation(shop, work):
    shop.configure(criteria=[CLAIMS])
    shop.send(talk(user("I paid $9 by 4242 4242 4242 4242."), agent("The $9 was on 4242 4242 4242 4242.")))
    work()
    summary = ConversationSummary.objects.get()
    [claim] = shop.evaluation()["criteria_results"][0]["claims"]
    assert (claim["mark"], claim["basis"][0]["origin"]) == ("supported", "message")
    leaving = Redactor(BUILT_IN).result(summary.result).model_dump_json()
    assert (leaving.count("[CARD]") >= 2, "4242 4242" in leaving) == (True, False)
    assert shop.api.send("DELETE", f"{shop.path}/conversations/{summary.conversation.external_id}")
    assert not Run.objects.exists()


def test_a_broken_passage_of_the_policy_is_shown(shop, admin, work, judge):
    def script(request):
        reply = follow_directions(request)
        reply["criteria"][0] |= {"result": "failure", "passage": "Never refund."}
        return reply

    judge.script = script
    shop.configure(criteria=[{"name": "Policy", "builtin": "follows_policy"}], policy="Hi. Never refund.")
    shop.send(refund(5))
    work()
    assert "The passage that was broken: <q>Never refund</q>" in admin.get(page_of()).text


def test_with_no_judge_the_page_speaks_of_code_and_folds_idle_checks(shop, admin, work):
    idle = [{"name": f"Idle {n}", "check": {"tool": f"tool_{n}", "require": "false"}} for n in range(5)]
    limit = REFUND_LIMIT | {"source": "Refunds are small."}
    saved = shop.configure(criteria=[*idle, limit], tags=[], data_points=[], model_name="none")
    shop.send(refund(500))
    work()
    shown, folded = admin.get(page_of()).text.split("5 don't apply")
    assert ("<q>Refunds are small.</q>" in shown, "Idle" in shown, "Idle 4" in folded) == (True, False, True)
    assert "What it was about" not in folded
    assert "Refund me." in admin.get("/evaluations").text

    label = {"criterion": saved["criteria"][-1]["id"], "evaluation": Run.objects.get().public_id}
    admin.post(f"{page_of()}/label", label | {"result": "success"})
    assert "Code said “failed”" in admin.get(page_of()).text
