"""What the pages say of a whole suite, and when a result counts as a change in the agent."""

import pytest

from afterword.server.improvement.goldens.models import GoldenRun
from tests.server.goldens.bikes import REWORDED, WRONG_AMOUNT
from tests.support.goldens import calls, golden, rating, says, user

GREEN = 'class="badge pass"'


def expecting(words, **more):
    return golden([user("When are you open?"), says(words, text_match="contains")], **{"tags": ["x"]} | more)


def marks(run):
    return run["newly_failing"], run["fixed"]


def test_running_one_test_again_does_not_make_the_suite_pass(suite, bikes, play, admin):
    bikes.rewrite = WRONG_AMOUNT
    assert play()["left_out"] == 0
    again = play(evaluation_ids=[suite.results(1)["Opening hours"]["evaluation_id"]])
    assert (again["outcome"], again["left_out"]) == ("PASS", 1)
    for url in ("/tests", "/tests/shop/runs"):
        page = admin.get(url).text
        assert ("1 of 2 test cases pass" in page, GREEN in page) == (True, False)
    assert "1 other test case was not run" in admin.get("/tests/shop/runs/2").text
    play()
    assert admin.get("/tests/shop/runs/3").context["earlier"].number == 1


def test_the_suite_passes_only_when_every_test_has_run_as_it_now_is(suite, bikes, play, admin):
    play()
    assert GREEN in admin.get("/tests").text
    suite.upload(expecting("open"))
    assert GREEN not in admin.get("/tests").text
    play()
    suite.upload(expecting("closed"))
    assert GREEN not in admin.get("/tests").text


def test_editing_an_expectation_neither_breaks_nor_fixes_the_agent(suite, bikes, play, slack, admin):
    runs = []
    for words in ("open", "closed", "Monday"):
        suite.upload(expecting(words))
        runs.append(play(tag="x"))
    assert [(run["outcome"], *marks(run)) for run in runs] == [("PASS", 0, 0), ("FAIL", 0, 0), ("PASS", 0, 0)]
    assert slack.messages == []
    assert "Test changed" in admin.get("/tests/shop/runs/2").text
    bikes.rewrite = ("Monday", "Tuesday")
    assert marks(play(tag="x")) == (1, 0)


def test_a_new_tag_or_description_hides_no_failure(suite, bikes, play):
    suite.upload(expecting("Monday"))
    play(tag="x")
    suite.upload(expecting("Monday", tags=["x", "y"], description="Hours"))
    bikes.rewrite = ("Monday", "Tuesday")
    assert marks(play(tag="x")) == (1, 0)


def test_a_run_is_compared_with_the_last_one_that_had_its_pass_rules(suite, bikes, play):
    suite.upload(golden([user("B-204"), says("photo", text_match="contains")], tags=["x"]))
    lenient = {"tag": "x", "rules": {"extra_tool_calls": "allow"}}
    runs = [play(**lenient), play(tag="x"), play(**lenient), play(tag="x")]
    assert [(run["outcome"], *marks(run)) for run in runs] == [("PASS", 0, 0), ("FAIL", 0, 0)] * 2
    bikes.rewrite = ("photo", "film")
    assert marks(play(**lenient)) == (1, 0)


def test_a_new_check_in_the_rubric_is_no_new_failure(shop, suite, bikes, play):
    play()
    shop.configure(criteria=[{"name": "No tools", "check": {"require": "size(calls) == 0"}}])
    run = play()
    assert (run["outcome"], *marks(run)) == ("FAIL", 0, 0)


def test_seeing_more_of_the_agent_is_no_new_failure(suite, bikes, play):
    steps = [user("When are you open?"), calls("hours"), says("Monday", text_match="contains")]
    suite.upload(golden(steps, tags=["x"]))
    runs = []
    for shows in ([], None):
        suite.call("PUT", "golden-target", {"kind": "agui", "url": bikes.url, "shows": shows})
        runs.append(play(tag="x"))
    assert [(run["outcome"], *marks(run)) for run in runs] == [("PASS", 0, 0), ("FAIL", 0, 0)]


@pytest.mark.parametrize(("earlier_judge", "newly_failing"), [({}, 1), ({"judge": "another"}, 0)])
def test_another_judges_opinion_is_no_new_failure(bikes, play, judge, earlier_judge, newly_failing):
    bikes.rewrite, judge.script = REWORDED, rating(4)
    play(tag="smoke")
    GoldenRun.objects.update(**earlier_judge)
    judge.script = rating(1)
    assert play(tag="smoke")["newly_failing"] == newly_failing


def test_a_flaky_test_is_not_fixed_by_playing_it_less_often(bikes, play, judge):
    bikes.rewrite, judge.script = REWORDED, rating(4)
    judge.first({"reason": "Other.", "score": 1})
    assert play(tag="smoke", repeat=3)["flaky"] == 1
    assert marks(play(tag="smoke")) == (0, 0)
