import html
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web.unsaved import VERSION_FIELD
from afterword.server.setup.usage import credits
from tests.support.judge import follow_directions, question
from tests.support.policy import CONVERSATIONS, POLICY, clauses_asked, proposal
from tests.support.samples import chat

PAGE = "/agents/shop/policy"
LIMIT = "A refund is at most $200."
PROMISE = "Never promise a delivery date that the order does not show."


@pytest.fixture
def traffic(shop, work):
    shop.configure(criteria=[], tags=[], data_points=[], model_name="none", policy=POLICY)
    shop.send(*CONVERSATIONS)
    work()


@pytest.fixture
def accepted(traffic, admin, work):
    admin.post(f"{PAGE}/proposals", form_for(proposals(admin).checks))
    work(waiting=8)


def proposals(client):
    return client.get(f"{PAGE}/proposals").context["proposals"]


def form_for(chosen, **more):
    return {"use": [p.number for p in chosen]} | {f"criterion.{p.number}": p.as_json for p in chosen} | more


def figures(client, text):
    blocks = client.get(PAGE).context["marked"].blocks
    return next(each.figures for _, clauses in blocks for each in clauses if each.clause.text == text)


def flagged(client):
    return [each for each, *_ in client.get(PAGE).context["flagged"]]


def guard(response):
    return {
        VERSION_FIELD: html.unescape(re.search(rf'name="{VERSION_FIELD}" value="(.*?)"', response.text)[1])
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_policy_is_uploaded_as_people_save_it(shop, admin, encoding):
    text = "# Café\n\nNever promise a “free” crème brûlée to a customer."
    upload = SimpleUploadedFile("policy.txt", text.replace("\n", "\r\n").encode(encoding))
    assert admin.post(f"{PAGE}/edit", {"file": upload}).url == f"{PAGE}/proposals"
    assert shop.configure()["policy"] == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7", "is a PDF"),
        (b"PK\x03\x04", "is a Word file"),
        (b" ", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not a text file"),
        (b"Be kind. " * 12_000, "the limit is 100,000"),
    ],
    ids=["pdf", "word", "empty", "image", "long"],
)
def test_a_file_that_is_no_policy_is_explained(shop, admin, data, message):
    response = admin.post(f"{PAGE}/edit", {"file": SimpleUploadedFile("policy", data)})
    assert (response.status_code, message in response.text) == (400, True)
    assert "policy" not in shop.configure()


def test_a_second_editor_is_warned_and_keeps_their_text(shop, admin):
    seen = guard(admin.get(f"{PAGE}/edit"))
    shop.configure(policy="Theirs.")
    response = admin.post(f"{PAGE}/edit", seen | {"policy": "Mine."})
    assert (response.status_code, "Mine." in response.text) == (409, True)
    assert shop.configure()["policy"] == "Theirs."


def test_the_instructions_are_the_policy_and_stay_text(shop, logged_in):
    shop.api.send(
        "PATCH", shop.path, {"instructions": "# <i>Rules</i> here\n- **Never** say <script>x</script>."}
    )
    text = logged_in(Role.VIEWER).get(PAGE).text
    assert "<strong>Never</strong> say &lt;script&gt;" in text
    assert "<i>" not in text
    assert "Propose criteria" not in text


def test_accepted_checks_show_their_violations_with_no_model(shop, accepted, admin, judge):
    [limit] = figures(admin, LIMIT)
    assert (limit.broken, limit.applied, limit.criterion.source) == (1, 3, LIMIT)
    [row] = admin.get(limit.broken_url).context["page"].rows
    assert 'Evaluate again <span class="muted">free' in admin.get(f"/conversations/{row.pk}").text
    assert (figures(admin, PROMISE), proposals(admin).checks, judge.requests) == ([], [], [])


def test_one_proposal_is_accepted_with_its_priority_and_only_once(shop, traffic, admin):
    checks = proposals(admin).checks
    [limit] = [p for p in checks if p.clause.text == LIMIT]
    assert (len(limit.tried.flagged), limit.tried.applied) == (1, 3)
    form = form_for(checks, only=limit.number, **{f"priority.{limit.number}": "critical"})
    for message in ("Added 1 criterion", "The rubric already has"):
        assert message in admin.post(f"{PAGE}/proposals", form, follow=True).text
    assert [(c["source"], c["priority"]) for c in shop.configure()["criteria"]] == [
        (LIMIT, "needs_attention")
    ]


def test_what_cannot_be_accepted_is_explained(shop, traffic, admin):
    found = proposals(admin)

    def refusal(chosen):
        return admin.post(f"{PAGE}/proposals", form_for(chosen)).context["problem"]

    assert "Tick at least one" in refusal([])
    assert "a model is needed" in refusal(found.rules)
    shop.configure(model_name=None, criteria=[{"name": f"C{n}", "prompt": f"Rule {n}."} for n in range(29)])
    assert "30 criteria for the judge, and this would make 32. Choose 2 fewer" in refusal(found.rules[:3])
    shop.configure(criteria=[{"name": f"C{n}", "words": [f"w{n}"]} for n in range(200)])
    assert "200 checks by code" in refusal(found.checks[:1])
    shop.configure(criteria=[], policy=POLICY.replace("$200", "$300"))
    assert "The policy has changed" in refusal(found.checks)
    assert shop.configure()["criteria"] == []


def test_a_rule_is_tried_and_its_evaluation_waits_for_consent_to_the_cost(shop, traffic, admin, work, judge):
    shop.configure(model_name=None)
    form = form_for([p for p in proposals(admin).rules if p.clause.text == PROMISE])
    trial = admin.post(f"{PAGE}/proposals/try", form).context["trial"]
    assert ([c.source for c in trial.rubric.criteria], trial.steps.count()) == ([PROMISE], 8)

    assert "That would cost 8 credits" in admin.post(f"{PAGE}/proposals", form, follow=True).text
    work(waiting=8)
    assert judge.requests == []
    assert "8 to go" in admin.post(f"{PAGE}/evaluate", follow=True).text
    work(waiting=8)
    assert (figures(admin, PROMISE)[0].applied, admin.get(PAGE).context["backlog"].ids) == (8, [])


def test_too_few_credits_start_no_evaluation(shop, traffic, admin, monkeypatch):
    shop.configure(model_name=None, criteria=[{"name": "Dates", "prompt": PROMISE, "source": PROMISE}])
    monkeypatch.setattr(credits, "remaining", lambda: 3)
    assert "and 3 are left" in admin.post(f"{PAGE}/evaluate", follow=True).text


def test_a_hosted_judge_proposes_and_a_check_that_cannot_run_becomes_a_rule(
    shop, traffic, admin, work, judge
):
    def script(request):
        number = next(c["clause"] for c in clauses_asked(request) if "never exceeds" in c["text"])
        total = 'before.exists(c, c.name == "get_order" && args.amount <= c.result.total)'
        return {
            "criteria": [
                proposal(number, "Total", "A.", form="expression", tool="refund_order", expression=total),
                proposal(number, "Sentence", "B.", form="confirmed", tool="refund_order"),
                proposal(number, "Broken", "C.", form="expression", tool="refund_order", expression="a +"),
                proposal(number, "Unknown", "D.", form="never", tool="pay_out"),
            ]
        }

    judge.script = script
    shop.configure(model_name=None)
    trial = admin.post(f"{PAGE}/proposals/ask").url
    admin.post(trial)
    work(waiting=8)
    assert "Review the proposals" in admin.get(trial).text
    found = proposals(admin)
    assert {"Total", "Sentence"} < {p.criterion.name for p in found.checks}
    assert [p.criterion.name for p in found.rules] == ["Broken", "Unknown"]
    asked = question(judge.requests[0])
    assert ("pending" in asked, "4410" in asked) == (True, False)  # Only values that the policy has are sent.


def test_an_edit_flags_the_criteria_of_changed_clauses_only(shop, accepted, admin):
    shop.configure(policy="\n\n".join(reversed(POLICY.replace(" an ", "  an ").splitlines())))
    assert flagged(admin) == []

    gold = "A refund is at most $200 unless the customer is Gold."
    shop.configure(
        policy=POLICY.replace(LIMIT, gold).replace(
            "- Verify the customer before you change an address.\n", ""
        )
    )
    removed, changed = flagged(admin)
    assert (removed.clause, changed.clause.text, figures(admin, gold)[0].is_outdated) == (None, gold, True)

    admin.post(f"{PAGE}/settle", {"criterion": changed.criterion.id, "clause": changed.clause.key})
    admin.post(f"{PAGE}/settle", {"criterion": removed.criterion.id, "remove": ""})
    assert (flagged(admin), figures(admin, gold)[0].broken, len(shop.configure()["criteria"])) == ([], 1, 11)


def test_a_new_limit_in_the_policy_offers_the_check_for_it(shop, accepted, admin, work):
    raised = LIMIT.replace("200", "9000")
    shop.configure(policy=POLICY.replace(LIMIT, raised).replace("Refund an order only", "Refund orders only"))
    page = admin.get(PAGE)
    assert "only when its amount is at most 9000." in page.text
    (changed, check, _), (_, for_same_meaning, _) = page.context["flagged"]
    assert for_same_meaning is None

    form = {"criterion": changed.criterion.id, "clause": changed.clause.key, "require": check.require}
    admin.post(f"{PAGE}/settle", form)
    admin.post(f"{PAGE}/evaluate")
    work(waiting=8)
    [limit] = figures(admin, raised)
    assert (limit.criterion.id, limit.broken, limit.applied) == (changed.criterion.id, 0, 3)


def test_a_ban_that_was_kept_says_so(shop, admin):
    ban = {"name": "No wipes", "source": "Never wipe.", "check": {"tool": "wipe", "require": "false"}}
    shop.configure(policy="Never wipe.", criteria=[ban])
    assert "No call found" in admin.get(PAGE).text


@pytest.mark.parametrize("source", ["at most $200", "at most $200. Refund an order", LIMIT])
@pytest.mark.parametrize("kept_as", ["policy", "instructions"])
def test_a_quote_of_any_length_is_flagged_only_once_its_clause_is_edited(shop, admin, source, kept_as):
    def flags_after_saving(text):
        if kept_as == "policy":
            shop.configure(policy=text)
        else:
            shop.api.send("PATCH", shop.path, {"instructions": text})
        return len(flagged(admin)), admin.get("/agents/shop/rubric").text.count("This passage has changed")

    flags_after_saving(POLICY.replace("A refund is", "Before the criterion came, a refund was"))
    flags_after_saving(POLICY)
    shop.configure(criteria=[{"name": "Limit", "prompt": "Refunds are small.", "source": source}])
    assert flags_after_saving(POLICY.replace("friendly", "kind")) == (0, 0)
    assert len(figures(admin, LIMIT)) == 1
    assert flags_after_saving(POLICY.replace("A refund is", "Unless the customer is Gold, a refund is")) == (
        1,
        1,
    )


def test_a_rubric_that_came_before_its_policy_is_not_flagged(shop, admin):
    shop.configure(criteria=[{"name": "Limit", "prompt": "Refunds are small.", "source": "at most $200"}])
    assert flagged(admin) == []
    shop.configure(policy=POLICY)
    assert flagged(admin) == []


def test_a_rule_in_the_words_of_the_instructions_takes_their_new_wording(shop, admin):
    shop.configure(criteria=[{"name": "Dates", "prompt": PROMISE, "source": PROMISE}])
    new = PROMISE.replace("delivery", "refund")
    shop.api.send("PATCH", shop.path, {"instructions": new})
    [changed] = flagged(admin)
    admin.post(f"{PAGE}/settle", {"criterion": changed.criterion.id, "clause": changed.clause.key})
    assert [(c["prompt"], c["source"]) for c in shop.configure()["criteria"]] == [(new, new)]


def test_a_criterion_that_someone_has_mended_is_not_removed_unseen(shop, admin):
    shop.configure(policy="Be kind.", criteria=[{"name": "Dates", "prompt": PROMISE, "source": PROMISE}])
    seen, key = guard(admin.get(PAGE)), flagged(admin)[0].criterion.id
    shop.configure(criteria=[{"name": "Dates", "prompt": "The agent gives no date."}])
    assert admin.post(f"{PAGE}/settle", seen | {"criterion": key, "remove": ""}).status_code == 409
    assert len(shop.configure()["criteria"]) == 1


def test_a_violation_of_the_remaining_clauses_counts_for_the_quoted_one(shop, admin, judge, work):
    def script(request):
        reply = follow_directions(request)
        reply["criteria"][0]["passage"] = "never promise a delivery date"
        return reply

    judge.script = script
    shop.configure(criteria=[], policy=POLICY)
    admin.post(f"{PAGE}/remaining", {"on": ""})
    shop.send(chat("bad", "It comes on Friday FAIL:c1"), chat("good"))
    work()
    [quoted] = figures(admin, PROMISE)
    assert (quoted.broken, figures(admin, LIMIT), admin.get(PAGE).context["marked"].remaining.applied) == (
        1,
        [],
        2,
    )
    assert [
        row.conversation.external_id for row, _ in admin.get(quoted.broken_url).context["violations"]
    ] == ["bad"]

    assert shop.api.send("DELETE", f"{shop.path}/conversations/bad").status_code < 300
    work(waiting=8)
    assert figures(admin, PROMISE) == []
    admin.post(f"{PAGE}/remaining", {"off": ""})
    assert shop.configure()["criteria"] == []


def test_the_embedded_judge_cannot_take_the_remaining_clauses(shop, admin):
    shop.configure(criteria=[], policy=POLICY, model_name="local")
    assert "not available with the embedded judge" in admin.get(PAGE).text
    admin.post(f"{PAGE}/remaining", {"on": ""})
    assert shop.configure()["criteria"] == []


def test_the_page_takes_as_many_queries_for_200_criteria_as_for_two(shop, traffic, admin, work):
    def queries(count):
        clauses = [f"A refund is at most ${n}." for n in range(count)]
        check = {"tool": "refund_order", "require": "args.amount < 50"}
        shop.configure(
            policy="\n".join(clauses), criteria=[{"name": c, "source": c, "check": check} for c in clauses]
        )
        admin.post(f"{PAGE}/evaluate")
        work(waiting=8)
        with CaptureQueriesContext(connection) as captured:
            assert admin.get(PAGE).context["marked"].broken_clauses == count
        return len(captured)

    assert queries(2) == queries(200)
