import pytest
from django.utils import timezone

from afterword.core.golden.result import Replay, ReplayCheck
from afterword.formats.goldens import template_csv
from afterword.server.improvement.goldens.models import GoldenRun, StoredGolden
from tests.server.goldens.bikes import WRONG_AMOUNT, BikeShop, Suite

OUTCOMES = {"P": "PASS", "F": "FAIL", "E": "ERROR", "S": "SKIPPED"}


@pytest.fixture
def compare(api):
    return lambda: api.get("/agents/shop/compare", by="runs", a=1, b=2).json()


@pytest.fixture
def played(shop):
    """Stores a run. Each golden is a word, with a letter for the outcome of each replay."""

    def store(*goldens, judge="local", edited=()):
        run = GoldenRun.objects.create(
            agent_id="shop",
            number=GoldenRun.objects.count() + 1,
            rules={},
            repeat=1,
            judge=judge,
            finished_at=timezone.now(),
        )
        for index, letters in enumerate(goldens):
            about = {"name": f"Case {index}", "revision": 1, "saved_at": timezone.now(), "turns": 1}
            golden, _ = StoredGolden.objects.get_or_create(
                agent_id="shop", evaluation_id=index, defaults=about
            )
            result = run.results.create(golden=golden, revision=1 + (index in edited))
            for outcome in map(OUTCOMES.get, letters):
                replay = Replay(
                    outcome=outcome, replay="stable", checks=[ReplayCheck(subject="text", outcome=outcome)]
                )
                result.stored_replays.create(data=replay.model_dump_json())

    return store


def test_two_real_runs_show_what_broke_and_where(shop, work, compare, admin):
    suite = Suite(shop)
    assert "It takes two test runs" in admin.get("/agents/shop/compare?by=runs").text
    with BikeShop() as bikes:
        suite.upload(template_csv().encode())
        suite.call("PUT", "golden-target", {"kind": "agui", "url": bikes.url})
        for bikes.rewrite in (("", ""), WRONG_AMOUNT):
            suite.start()
            work()
    reply = compare()
    assert (reply["a"]["pass_rate"], reply["b"]["pass_rate"], reply["verdict"]) == (1, 0.5, "too_early")
    differences = {measure["name"]: measure["difference"] for measure in reply["measures"]}
    assert (differences["Tool calls"], differences["Replies"]) == (1, 0)
    (broken,) = admin.get("/agents/shop/compare?by=runs").context["comparison"].moved
    assert (broken.name, broken.shares) == ("Cracked helmet", (1, 0))
    assert "amount is 450" in admin.get(broken.urls[1]).text


def test_main_runs_are_compared_by_default_however_many_branches_follow(played, admin, monkeypatch):
    for outcome in "FPFF":
        played(outcome)
    GoldenRun.objects.filter(number__gt=2).update(is_main=False)
    monkeypatch.setattr("afterword.server.improvement.comparisons.views.RUNS_OFFERED", 2)
    page = admin.get("/agents/shop/compare?by=runs")
    assert [case.shares for case in page.context["comparison"].moved] == [(0, 1)]
    assert "Run 4 · Branch" in page.text


def test_enough_fixed_cases_are_better(played, compare):
    played(*"FFFFFFFPPP")
    played(*"PPPPPPPPPP")
    assert compare()["summary"].startswith("Run 2 is better than Run 1: its pass rate is 70.0 points higher.")


def test_repeats_of_one_case_count_once(played, compare):
    played("F" * 30, "P" * 30)
    played("P" * 30, "P" * 30)
    reply = compare()
    assert (reply["b"]["count"], reply["verdict"]) == (2, "too_early")
    assert "more test cases" in reply["summary"]


def test_errors_skips_and_edited_cases_are_neither_passes_nor_fails(played, compare):
    played("PE", "F", "S", "PFS", "F", "P")
    played("P", "E", "P", "PP", "P", judge="another", edited=[4])
    reply = compare()
    assert (reply["a"]["count"], reply["a"]["pass_rate"], reply["b"]["pass_rate"]) == (2, 0.75, 1)
    said = {caveat["code"]: caveat["message"] for caveat in reply["caveats"]}
    assert (said["edited"][-2:], said["unpaired"][-2:]) == ("1.", "3.")
    assert "different judges" in said["judged_differently"]


def test_runs_with_nothing_in_common_have_no_verdict(played, compare, admin):
    played("P")
    played("E")
    assert (compare()["difference"], compare()["verdict"]) == (None, "too_early")
    assert "No test case has a pass or a fail in both" in admin.get("/agents/shop/compare?by=runs").text
