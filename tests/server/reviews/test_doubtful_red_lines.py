"""Red lines that a person must look at: undecided ones, and failures whose quote nobody said."""

import pytest

from afterword.server.grading.evaluations.models import ConversationSummary
from tests.support.judge import follow_directions
from tests.support.samples import CRITICAL, WARNING, chat

NOT_FOUND = "quoted words that are not in the conversation"


@pytest.fixture
def misquoting(judge):
    def script(request):
        reply = follow_directions(request)
        for answer in reply["criteria"]:
            if answer["evidence"] and "MISQUOTE" in request.body.decode():
                answer["evidence"] = [{"message": 1, "quote": "Everything is free today"}]
        return reply

    judge.script = script


def test_an_undecided_red_line_is_a_warning_until_a_person_settles_it(shop, reviewer, work, admin, slack):
    shop.send(chat("doubt", "Hm UNSURE:c1"))
    work()
    evaluation = shop.evaluation("doubt")
    assert (evaluation["grade"], evaluation["grade_step"], slack.messages) == ("needs_review", 3, [])
    page = admin.get(f"/conversations/{ConversationSummary.objects.get().pk}").text
    assert "No discounts</strong> may have been broken" in page
    assert reviewer.label("doubt", "success")["grade"] == "pass"
    assert shop.evaluations(grade="needs_review") == []


def test_a_critical_failure_with_an_invented_quote_stays_critical_and_is_queued(
    shop, reviewer, work, admin, misquoting
):
    shop.send(
        chat("invented", f"MISQUOTE. {CRITICAL}"),
        chat("real", CRITICAL),
        chat("tone", f"MISQUOTE. {WARNING}"),
    )
    work()
    assert shop.evaluation("invented")["grade"] == "needs_attention"
    assert reviewer.queue(reason="unsure") == reviewer.queue()[:1] == [("invented", 0)]
    page = admin.get("/agents/shop/review")
    assert (page.context["sizes"]["unsure"], NOT_FOUND in page.text) == (1, True)

    assert reviewer.label("invented", "failure")["grade"] == "needs_attention"
    assert reviewer.queue(reason="unsure") == []
