from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from afterword.server.grading.evaluations.models import MADE_UP, ConversationSummary, Run
from afterword.server.grading.labels.models import Label
from afterword.server.grading.reviews import sample
from afterword.server.platform.accounts.models import Role
from tests.support.checks import agent, call, talk, user
from tests.support.judge import answers, schema
from tests.support.samples import CRITICAL, chat


@pytest.fixture
def five(reviewer, monkeypatch):
    """The judge fails a and b. Chance picks d, a and c, in that order."""
    monkeypatch.setattr(sample, "SIZE", 3)
    reviewer.store_judged(chat("a", CRITICAL), chat("b", CRITICAL), chat("c"), chat("d"), chat("e"))
    reviewer.fix_lots(*"daceb")


def sampled(reviewer, **query):
    return "".join(name for name, criterion in reviewer.queue(reason="sample", **query) if criterion == 0)


def press(client, page, **button):
    shown = page.context
    fields = {"trail": shown["trail"]}
    if "criterion" in shown:
        fields |= {
            "conversation": shown["conversation"].pk,
            "criterion": shown["criterion"].id,
            "evaluation": shown["run"].public_id,
            "edit_version": shown["edit"].version,
        }
    return client.post("/agents/shop/review", fields | button)


def on_show(page):
    return page.context["conversation"].external_id, page.context["criterion"].name


def test_doubts_about_red_lines_come_first_and_never_read_as_a_clean_pass(shop, reviewer, work, admin):
    shop.send(chat("red", "Hm UNSURE:c1"), chat("tone", "Hm UNSURE:c2"), chat("fine"))
    work()
    reviewer.fix_lots("fine", "tone", "red")
    assert reviewer.queue() == [("red", 0), ("fine", 0), ("fine", 1), ("tone", 0), ("tone", 1), ("red", 1)]
    assert reviewer.queue(reason="unsure") == [("red", 0), ("tone", 1)]
    page = admin.get(
        f"/conversations/{ConversationSummary.objects.get(conversation__external_id='red').pk}"
    ).text
    assert "No discounts</strong> may have been broken" in page
    assert "Unsure · Critical" in page
    assert shop.evaluation("red")["grade"] == "needs_review"
    assert reviewer.label("red", "failure")["grade"] == "needs_attention"
    shop.append("tone", "One moment.", status="active")
    assert reviewer.queue(reason="unsure") == []


def test_conversations_get_their_lots_by_chance_and_keep_them(shop):
    shop.send(*(chat(str(n)) for n in range(20)), query="?hold=true")
    sample_keys = list(ConversationSummary.objects.order_by("pk").values_list("sample_key", flat=True))
    assert sample_keys != sorted(sample_keys)
    shop.send(chat("0", CRITICAL))
    assert (
        list(ConversationSummary.objects.order_by("pk").values_list("sample_key", flat=True)) == sample_keys
    )


def test_the_sample_goes_by_lot_and_grows_on_request(reviewer, five):
    assert sampled(reviewer) == "dac"
    assert sampled(reviewer, more=True) == sampled(reviewer) == "daceb"


def test_labels_that_a_person_chose_to_give_stay_out_of_the_corrected_rate(reviewer, five):
    reviewer.label("b", "success")
    reviewer.label("a", "success")
    report = reviewer.report()
    assert (report["labels"], report["corrected_pass_rate"]) == (2, None)
    reviewer.label("d", "success")
    assert reviewer.report()["sample"] == {"labelled": 2, "skipped": 0, "waiting": 1}


def test_the_report_sets_the_judge_beside_people(reviewer, five):
    for name, result in zip("dacb", ("success", "failure", "failure", "success"), strict=True):
        reviewer.label(name, result)
    report = reviewer.report()
    shares = ("agreement", "misses", "false_alarms", "unsure", "judged_pass_rate")
    assert [(report[s]["hits"], report[s]["count"]) for s in shares] == [
        (2, 4),
        (1, 2),
        (1, 2),
        (0, 5),
        (3, 5),
    ]
    # Of the three that it passed, one in two really did. The label on b is no part of the sample.
    assert report["corrected_pass_rate"]["value"] == pytest.approx(0.3)


def test_judging_the_labelled_conversations_again_does_not_tilt_the_corrected_rate(
    shop, reviewer, five, judge, work
):
    for name in sampled(reviewer):
        reviewer.label(name, "success")
    before = reviewer.report()["corrected_pass_rate"]
    judge.script = lambda request: answers(schema(request)["properties"], "")
    shop.run(*"dac")
    work(waiting=1)
    report = reviewer.report()
    assert (report["agreement"]["rate"], report["judged_pass_rate"]["hits"]) == (1, 4)
    # The false alarm on a is still all that is known of the same answer on b.
    assert report["corrected_pass_rate"] == before
    assert before["value"] == 1


def test_drawing_more_goes_past_what_people_have_labelled_by_choice(reviewer, five, monkeypatch):
    monkeypatch.setattr(sample, "MORE", 1)
    for name in "dace":
        reviewer.label(name, "success")
    assert sampled(reviewer, more=True) == "b"


def test_a_new_arrival_joins_the_sample_and_takes_no_label_out_of_it(reviewer, five):
    for name in sampled(reviewer):
        reviewer.label(name, "success")
    reviewer.store_judged(chat("new"))
    reviewer.fix_lots("new", *"daceb")
    assert sampled(reviewer) == "new"
    assert reviewer.report()["sample"] == {"labelled": 3, "skipped": 0, "waiting": 1}


def test_old_conversations_leave_the_sample_unless_the_agent_is_quiet(reviewer, five, monkeypatch):
    ConversationSummary.objects.filter(conversation__external_id="d").update(
        at=timezone.now() - timedelta(days=40)
    )
    assert sampled(reviewer) == "dac"
    monkeypatch.setattr(sample, "AT_LEAST", 4)
    assert sampled(reviewer) == "ace"


def test_conversations_that_were_picked_for_a_new_wording_make_no_sample(shop, reviewer, five, work):
    reviewer.reword(prompt="The agent made no offer.")
    shop.run("a", "b")
    work()
    assert sampled(reviewer) == ""
    shop.run(*"cde")
    work(waiting=2)
    assert sampled(reviewer) == "dac"


def test_another_judge_is_measured_once_it_has_read_the_labelled_conversations(
    reviewer, five, configure, admin, work
):
    reviewer.label("a", "failure")
    configure(judge="openai:another")
    assert reviewer.report()["labels"] == 0
    admin.post(admin.post("/agents/shop/review/evaluate").url)
    work(waiting=2)
    assert reviewer.report()["agreement"]["hits"] == 1


def test_the_page_moves_on_and_each_step_can_be_undone(reviewer, five, admin):
    page = admin.get("/agents/shop/review")
    assert on_show(page) == ("d", "No discounts")
    assert "The agent offered no discount." in page.text
    page = press(admin, page, skip="")
    assert on_show(page) == ("d", "Polite")
    page = press(admin, page, result="failure", note="Curt.")
    assert on_show(page) == ("a", "No discounts")
    assert Label.objects.values_list("author", "note").get() == ("admin@example.com", "Curt.")
    assert reviewer.report()["sample"]["skipped"] == 1
    page = press(admin, page, undo="")
    assert (on_show(page), Label.objects.count()) == (("d", "Polite"), 0)
    assert on_show(press(admin, page, undo="")) == ("d", "No discounts")
    assert reviewer.report()["sample"]["skipped"] == 0


def test_the_page_says_when_a_label_came_too_late_or_was_garbled(shop, api, five, admin):
    page = admin.get("/agents/shop/review")
    shop.append("d", CRITICAL)
    page = press(admin, page, result="success")
    assert "That was not saved. The conversation has changed" in page.text
    assert "That was not saved" in press(admin, page, result="success", trail="[").text
    api.send("DELETE", "/agents/shop/conversations/a")
    assert "has been erased" in press(admin, page, result="success").text
    assert not Label.objects.exists()


def test_a_conversation_with_an_impossible_number_is_merely_missing(admin):
    assert admin.get(f"/conversations/{10**30}").status_code == 404
    assert admin.post(f"/conversations/{10**30}/label", {"remove": ""}).status_code == 409


def test_a_viewer_gets_the_report_and_no_buttons(five, logged_in):
    viewer = logged_in(Role.VIEWER)
    assert viewer.get("/agents/shop/review").url == "/agents/shop/review/report"
    assert "Nobody has checked" in viewer.get("/agents/shop/review/report").text
    assert "Disagree" not in viewer.get(f"/conversations/{ConversationSummary.objects.first().pk}").text


def test_listed_words_are_no_part_of_the_judges_report(shop, reviewer, work, admin):
    shop.configure(criteria=[{"name": "No names", "words": ["Friday"]}])
    shop.send(chat())
    work()
    assert "Nothing to review" in admin.get("/agents/shop/review").text
    assert "no criteria to answer" in admin.get("/agents/shop/review/report").text


def test_the_page_credits_code_with_a_claim_that_it_settled(shop, reviewer, work, admin):
    shop.configure(criteria=[{"name": "Claims", "builtin": "supported_claims"}])
    shop.send(talk(user("My total?"), call("get_order", {"total": 64.5}), agent("Your total is $64.50.")))
    work()
    assert "Code says" in admin.get("/agents/shop/review").text


def test_made_up_evaluations_never_pass_for_a_judges(reviewer, five, admin):
    Run.objects.update(model_name=MADE_UP)
    assert (reviewer.queue(), reviewer.report()["judged_pass_rate"]["count"]) == ([], 0)
    assert (
        "made up for the demo" in admin.get(f"/conversations/{ConversationSummary.objects.first().pk}").text
    )


def test_a_busy_agents_lowest_sample_keys_stand_for_all(reviewer, five, monkeypatch):
    monkeypatch.setattr(sample, "POOL", 4)
    rate = reviewer.report()["judged_pass_rate"]
    assert (rate["hits"], rate["count"]) == (3, 4)


def test_choosing_them_takes_no_more_work_as_the_agent_gets_busier(shop, five, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite can count its instructions.")
    monkeypatch.setattr(sample, "POOL", 4)
    monkeypatch.setattr(sample, "AT_LEAST", 4)

    def instructions():
        counted = []
        connection.connection.set_progress_handler(lambda: counted.append(1), 1)
        try:
            sample.populations("shop", [])
        finally:
            connection.connection.set_progress_handler(None, 0)
        return len(counted)

    few = instructions()
    shop.send(*(chat(f"more-{n}") for n in range(200)), query="?hold=true")
    assert instructions() < 1.5 * few
