import html
import re
from datetime import timedelta
from itertools import count

import pytest
from django.http import QueryDict
from django.utils import timezone

from afterword.core.grade import Grade
from afterword.core.statistics.difference import newcombe
from afterword.core.statistics.rate import Rate
from afterword.server.grading.evaluations.models import Batch, ConversationSummary, Run
from afterword.server.grading.evaluations.views.filter_form import FilterForm
from afterword.server.improvement.comparisons.api import ComparisonOut
from afterword.server.platform.accounts.models import Role
from afterword.server.setup.usage import credits
from tests.support.samples import CRITICAL, RUBRIC, WARNING, broken_tool, chat


@pytest.fixture
def send(shop, work):
    ids = count()

    def graded(version, passes=0, warnings=0, criticals=0, **fields):
        answers = ["Fine."] * passes + [WARNING] * warnings + [CRITICAL] * criticals
        shop.send(*(chat(f"c-{next(ids)}", answer, agent_version=version, **fields) for answer in answers))
        work()

    return graded


@pytest.fixture
def compare(api):
    return lambda a="v1", b="v2", **more: api.get("/agents/shop/compare", a=a, b=b, **more).json()


def codes(reply):
    return [caveat["code"] for caveat in reply["caveats"]]


def test_a_fix_is_better_on_the_pass_rate_and_on_its_criterion_alone(send, compare, admin):
    send("v1", passes=2, criticals=12)
    send("v2", passes=13, warnings=1)
    reply = compare()
    assert [(reply[side]["count"], reply[side]["pass_rate"]) for side in "ab"] == [
        (14, 2 / 14),
        (14, 13 / 14),
    ]
    assert reply["difference"] == pytest.approx(11 / 14)
    assert reply["interval"] == pytest.approx(newcombe(Rate(2, 14), Rate(13, 14)))
    verdicts = {measure["name"]: measure["verdict"] for measure in reply["measures"]}
    assert (
        verdicts.items() >= {"Pass rate": "better", "No discounts": "better", "Polite": "too_early"}.items()
    )
    assert {"Negative sentiment", "Credits ($0.001) to evaluate one"} < set(verdicts)
    assert reply["summary"] == (
        "v2 is better than v1: its pass rate is 78.6 points higher. It is better on “No discounts”."
    )
    assert (compare("v2", "v1")["verdict"], reply["caveats"]) == ("worse", [])

    page = admin.get("/agents/shop/compare?a=v1&b=v2").text
    figures = re.findall(r'<a href="[^"?]*\?([^"]+)">[\d.]+%?<small>(?:mean of )?(\d+)', page)
    assert len(figures) == 2 * len(verdicts)
    for query, number in figures:
        assert FilterForm(QueryDict(html.unescape(query))).selection().rows().count() == int(number), query


def test_a_lead_that_is_not_sure_yet_says_so_and_how_many_more_it_takes(send, compare):
    send("v1", passes=3, warnings=5)
    send("v2", passes=8)
    reply = compare()
    assert reply["interval"][0] > 0 > reply["verdict_interval"][0]
    assert reply["verdict"] == "too_early"
    assert "leans better" in reply["summary"]
    assert f"about {reply['more_needed']['b']} more conversations on each side" in reply["summary"]


def test_a_version_that_is_no_longer_in_use_is_not_expected_to_grow(api, send, compare):
    send("v1", passes=1, warnings=1)
    api.send("PATCH", "/agents/shop", {"instructions": "New."})
    send("v2", passes=2, warnings=1)
    assert compare()["summary"].endswith("would settle it, but no more are expected of v1.")


def test_unknown_versions_and_empty_sides_get_clear_answers(api, shop, send, compare, admin):
    assert "only one version" in admin.get("/agents/shop/compare").text
    assert compare()["error"]["message"] == "The agent shop has no version called 'v2'. It has v1."
    assert "no version called" in admin.get("/agents/shop/compare?a=v1&b=v2").text
    send("v1", passes=1)
    api.send("PATCH", "/agents/shop", {"instructions": "New."})
    shop.send(chat("waits"))
    reply = compare()
    assert (reply["b"]["count"], reply["b"]["pass_rate"], reply["difference"], reply["interval"]) == (
        0,
        *[None] * 3,
    )
    assert (reply["verdict"], codes(reply)) == ("too_early", ["waiting"])
    assert "No conversation of v2 has a grade yet." in admin.get("/agents/shop/compare").text
    assert codes(compare("v1", "v1")) == ["overlap"]


def test_a_name_is_text_and_may_be_registered_later_but_is_flagged_when_reused(api, send, compare, admin):
    name = "<i>a&b=c#/</i>"
    send("v1", passes=1)
    send(name, passes=2)
    assert "<i>" not in admin.get("/agents/shop/compare").text
    api.send("PATCH", "/agents/shop", {"version": name, "instructions": "One."})
    assert (compare(b=name)["b"]["count"], compare(b=name)["caveats"]) == (2, [])
    api.send("PATCH", "/agents/shop", {"version": name, "instructions": "Two."})
    assert codes(compare(b=name)) == ["name_reused"]


def test_a_conversation_counts_once_on_the_side_that_it_last_named(shop, send, compare, work):
    send("v1", passes=2)
    send("v2", passes=1)
    shop.send(chat("c-0", WARNING), chat("c-1", "Fine.", agent_version="v2"))
    shop.run("c-2")
    work()
    reply = compare()
    assert [(reply[side]["count"], reply[side]["pass_rate"]) for side in "ab"] == [(1, 0), (2, 1)]


def test_sides_judged_by_other_rules_can_be_judged_alike_after_seeing_the_cost(
    shop, send, compare, admin, logged_in, work
):
    send("v1", passes=2)
    send("elsewhere", passes=1)
    shop.configure(tags=[])
    send("v2", passes=1)
    assert (compare()["caveats"], compare()["b"]["judged_by"][:16]) == ([], "rubric version 3")
    shop.configure(criteria=[*RUBRIC["criteria"], {"name": "Brief", "prompt": "The agent was brief."}])
    send("v2", passes=1)
    assert "different rubric versions," in compare()["caveats"][0]["message"]
    path = "/agents/shop/compare?a=v1&b=v2"
    assert "Judge them alike" not in logged_in(Role.VIEWER).get(path).text

    (action,) = re.findall(r'formaction="([^"]*alike[^"]*)"', admin.get(path).text)
    cost = admin.post(html.unescape(action), follow=True)
    assert (cost.context["cost"].conversations, Batch.objects.get().started_at) == (3, None)
    admin.post(cost.request["PATH_INFO"])
    work(waiting=3)
    assert compare()["caveats"] == []


def test_a_side_that_ran_out_of_credits_is_said_to_look_worse_than_it_is(shop, send, compare, admin):
    send("v1", passes=1)
    credits.set_monthly_limit(0)
    shop.send(broken_tool("broken", agent_version="v2"))
    send("v2", passes=2)
    reply = compare()
    assert (reply["b"]["pass_rate"], codes(reply)) == (0, ["no_credits"])
    (caveat,) = admin.get("/agents/shop/compare?a=v1&b=v2").context["comparison"].caveats
    assert "may be too low" in caveat.message
    assert FilterForm(QueryDict(caveat.url.partition("?")[2])).selection().rows().count() == 2


def test_another_judge_is_named_too(send, compare, configure):
    send("v1", passes=1)
    configure(judge="openai:another")
    send("v2", passes=1)
    assert "different judges," in compare()["caveats"][0]["message"]


def test_periods_take_whole_days(send, compare, admin):
    send("v1", warnings=1, completed_at="2026-06-07T23:59:59Z")
    send("v1", passes=2, completed_at="2026-06-08T00:00:00Z")
    send("v1", passes=1, completed_at=(timezone.now() - timedelta(days=8)).isoformat())
    reply = compare("2026-06-01..2026-06-07", "2026-06-08..2026-06-08", by="periods")
    assert (reply["a"]["count"], reply["b"]["count"], reply["difference"], reply["caveats"]) == (1, 2, 1, [])
    assert codes(compare("2026-06-01..2026-06-08", "2026-06-08..2026-06-09", by="periods")) == ["overlap"]
    usual = admin.get("/agents/shop/compare?by=periods").context["comparison"]
    assert (usual.a.count, usual.b.count) == (1, 0)
    assert admin.get(usual.url).context["comparison"].a == usual.a


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"by": "periods", "a": "June"}, "a: should be a first and a last day"),
        ({"by": "periods", "a": "2026-06-02..2026-06-01"}, "a: ends before it starts"),
        ({"by": "periods", "a": "0001-01-01..9999-12-31"}, "a: should be between"),
        ({"by": "runs", "a": "9" * 30}, "a: should be the number of a run"),
        ({"by": "runs", "a": "1"}, "has no run 1"),
        ({"by": "moons"}, "by: "),
    ],
)
def test_a_bad_side_is_refused_by_name(shop, compare, query, said):
    assert said in compare(**query)["error"]["message"]


def test_a_comparison_reads_rollups_and_not_the_conversations(send, admin):
    def figures():
        pages = (admin.get(f"/agents/shop/compare?by={by}") for by in ("versions", "periods"))
        return [ComparisonOut.of(page.context["comparison"]) for page in pages]

    send("v1", passes=1)
    send("v2", passes=1)
    before = figures()
    ConversationSummary.objects.update(grade=Grade.CRITICAL, version="other", current=None)
    Run.objects.update(details={}, credits=99)
    assert (figures(), before[0].b.pass_rate) == (before, 1)
