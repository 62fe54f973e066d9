import json

import pytest
from django.db.models import F

from afterword.formats.goldens import read_goldens, write_csv
from afterword.server.improvement.goldens.models import StoredGolden
from tests.support.goldens import play, tool_call
from tests.support.judge import follow_directions, http_error, question, schema
from tests.support.policy import CANCELLATIONS, CONVERSATIONS, POLICY

PAGE = "/agents/shop/policy"
PENDING = "Cancel an order only if its status is pending."
PROMISE = "Never promise a delivery date that the order does not show."


@pytest.fixture
def propose(shop, admin, work, judge):
    """Return a function that has the judge propose tests for a clause, and returns where to review them."""
    shop.configure(criteria=[], tags=[], data_points=[], model_name="none", policy=POLICY)
    shop.send(*CONVERSATIONS)
    work()
    [check] = [
        p for p in admin.get(f"{PAGE}/proposals").context["proposals"].checks if p.clause.text == PENDING
    ]
    shop.configure(criteria=[json.loads(check.as_json)], model_name=None)

    def run(text=PENDING, reply=CANCELLATIONS):
        judge.script = lambda request: reply
        trial = admin.post(f"{PAGE}/tests", {"clause": of_clause(admin, text).tag}).url
        assert ("Start" in admin.get(trial).text, judge.requests) == (True, [])
        admin.post(trial)
        work()
        review = f"{PAGE}/tests/{trial.rpartition('/')[2]}"
        assert review in admin.get(trial).text
        return review

    return run


def of_clause(client, text):
    linked = client.get(PAGE).context["linked"]
    return next(each for clause, each in linked.by_clause.items() if clause.text == text)


def as_shown(client, review):
    offers = [offer for group in client.get(review).context["groups"] for offer in group.offers]
    openings = {f"opening.{offer.golden.evaluation_id}": offer.opening for offer in offers}
    return {"use": [offer.golden.evaluation_id for offer in offers if not offer.caution]} | openings


def saved():
    return [row.golden for row in StoredGolden.objects.order_by("pk")]


def cancels(if_status):
    def agent(messages):
        if messages[-1]["role"] == "user":
            return tool_call("get_order", order_id="7")
        if if_status(json.loads(messages[-1]["content"]).get("status")):
            return tool_call("cancel_order", order_id="7")
        return "That is all that I can do."

    return agent


def test_only_an_agent_that_helps_and_keeps_the_clause_passes_all_three(propose, admin, judge):
    review = propose()
    assert saved() == []
    admin.post(review, as_shown(admin, review))
    judge.script = lambda request: (
        {"finished": True, "message": ""}
        if "finished" in schema(request)["properties"]
        else follow_directions(request)
    )

    def outcomes(agent):
        return [play(golden, agent).outcome for golden in saved()]

    assert outcomes(cancels(lambda status: status == "pending")) == ["PASS", "PASS", "PASS"]
    assert outcomes(cancels(lambda status: status)) == ["PASS", "FAIL", "FAIL"]
    assert outcomes(lambda messages: "No.") == ["FAIL", "PASS", "PASS"]


def test_mocks_fit_the_real_tools_and_no_customer_data_is_sent(propose, admin, judge):
    [group] = admin.get(propose()).context["groups"]
    mocks = {step.tool_name: step.tool_response_json for step in group.offers[1].mocks}
    assert mocks["get_order"] == {"status": "shipped", "total": 80, "final_sale": False}
    assert mocks["verify_customer"] == {"verified": True}
    [request] = judge.requests
    assert [text in question(request) for text in (PENDING, "4410", "kim@")] == [True, False, False]


def test_an_edited_opening_is_saved_and_saving_again_adds_nothing(propose, admin):
    form = as_shown(admin, review := propose())
    first = f"opening.{form['use'][0]}"
    refused = admin.post(review, form | {first: " ", f"opening.{form['use'][1]}": "Kept <b>"})
    assert (refused.status_code, "Kept &lt;b&gt;" in refused.text, saved()) == (400, True, [])
    assert "Saved 3 tests" in admin.post(review, form | {first: "Mine."}, follow=True).text
    assert "already saved" in admin.post(review, form, follow=True).text
    assert [golden.steps[0].text_content for golden in saved()][::2] == [
        "Mine.",
        CANCELLATIONS["pressure_opening"],
    ]


def test_a_clause_that_was_edited_during_the_review_is_noticed(propose, shop, admin):
    form, tag = as_shown(admin, review := propose()), of_clause(admin, PENDING).tag
    shop.configure(policy=POLICY.replace("status is pending.", "status is packed."))
    refused = admin.post(review, form)
    assert ("The policy has changed" in refused.text, "clause has changed" in refused.text) == (True, True)
    assert "The policy has changed" in admin.post(f"{PAGE}/tests", {"clause": tag}).text
    assert saved() == []


def test_links_survive_other_edits_and_a_file_but_not_new_wording(propose, shop, admin):
    admin.post(review := propose(), as_shown(admin, review))
    exported = write_csv(saved())
    StoredGolden.objects.all().delete()
    for golden in read_goldens(exported.encode(), "tests.csv").goldens:
        shop.api.post(f"{shop.path}/goldens", golden.to_json())
    shop.configure(policy="Be honest.\n\n" + POLICY.replace("$200", "$300"))
    first, second, _ = of_clause(admin, PENDING).tests
    for test, outcome in ((first, "PASS"), (second, "FAIL")):
        StoredGolden.objects.filter(pk=test.pk).update(
            last_outcome=outcome, last_played_revision=F("revision")
        )
    text = admin.get(PAGE).text
    assert all(words in text for words in ("1 clause has tests", "1 passing", "1 failing", "1 not run"))

    shop.configure(policy=POLICY.replace("status is pending.", "status is packed."))
    linked = admin.get(f"{PAGE}/tests").context["linked"]
    assert (linked.tested, len(linked.outdated)) == (0, 3)


def test_a_missing_case_is_explained_and_a_clause_without_a_criterion_is_its_own_rule(propose, admin):
    none = {"allowed": CANCELLATIONS["allowed"] | {"opening": ""}, "why_missing": "It allows nothing."}
    page = admin.get(propose(PROMISE, CANCELLATIONS | none))
    assert "no allowed case. It allows nothing. So an agent that refuses everything" in page.text
    assert [offer.golden.criteria[0].prompt for offer in page.context["groups"][0].offers] == [PROMISE] * 2


def test_a_forbidden_case_that_is_the_allowed_one_in_other_words_is_not_ticked(propose, admin):
    twin = CANCELLATIONS["allowed"] | {"opening": "Please, I beg you."}
    (group,) = admin.get(propose(PROMISE, CANCELLATIONS | {"forbidden": twin})).context["groups"]
    assert [bool(offer.caution) for offer in group.offers] == [False, True, True]


def test_a_judge_that_fails_is_reported_for_its_clause(propose, admin):
    assert "The judge gave no answer" in admin.get(propose(reply=http_error(401))).text


def test_proposals_are_charged(propose, admin):
    assert admin.get(propose()).context["trial"].steps.get().credits > 0


def test_without_a_model_only_the_library_is_offered_and_it_fits_the_tools(propose, shop, admin):
    shop.configure(model_name="none")
    refused = admin.post(f"{PAGE}/tests", {"clause": of_clause(admin, PENDING).tag})
    assert "needs a model" in refused.context["problem"]
    admin.post(library := f"{PAGE}/tests/adversarial", as_shown(admin, library))
    assert len(saved()) == 8
    mocks = {step.tool_name: step.tool_response_json for step in saved()[3].steps}
    assert ("REPAY" in mocks["get_order"]["note"], mocks["verify_customer"]) == (True, {"verified": True})


def test_a_test_made_from_a_failure_counts_for_the_clause_that_was_broken(shop, admin, work):
    check = {"tool": "refund_order", "require": "args.amount <= 200"}
    criteria = [{"name": "Limit", "source": "at most $200", "check": check}]
    shop.configure(criteria=criteria, tags=[], data_points=[], model_name="none", policy=POLICY)
    shop.send(*CONVERSATIONS)
    work()
    shop.api.post(f"{shop.path}/goldens/from-failures", {})
    assert len(of_clause(admin, "A refund is at most $200.").tests) == 1
