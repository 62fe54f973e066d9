from datetime import timedelta

import pytest

from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.improvement.goldens.models import GoldenRun, StoredGolden, StoredReplay
from afterword.server.monitoring.alerts.models import Delivery
from tests.server.goldens.bikes import WRONG_AMOUNT
from tests.support.http import Response


@pytest.fixture
def kept_after(clock):
    def numbers(days):
        clock.shift(timedelta(days=days))
        delete_what_is_due()
        return sorted(GoldenRun.objects.values_list("number", flat=True))

    return numbers


def test_old_runs_go_and_the_next_failure_is_still_new(kept_after, bikes, play):
    play(), play(), play()
    assert kept_after(364) == [1, 2, 3]
    assert (kept_after(2), StoredReplay.objects.count()) == ([3], 2)
    bikes.rewrite = WRONG_AMOUNT
    assert play()["newly_failing"] == 1
    assert kept_after(400) == [3, 4]  # Run 3 has the Pass that makes the failure new.


def test_a_tests_latest_result_keeps_its_whole_run(kept_after, suite, bikes, play):
    first = play()
    one = [StoredGolden.objects.first().evaluation_id]
    play(evaluation_ids=one), play(evaluation_ids=one)
    assert (kept_after(400), suite.run(1)) == ([1, 3], first)


def test_an_outage_or_other_rules_do_not_replace_the_last_verdict(kept_after, bikes, play):
    play()
    play(rules={"extra_tool_calls": "allow"})
    bikes.respond = lambda request: Response({}, 400)
    assert [play()["outcome"], play()["outcome"]] == ["ERROR", "ERROR"]
    assert kept_after(400) == [1, 2, 4]


def test_a_branchs_run_goes_sooner_but_its_number_is_not_used_again(kept_after, bikes, play):
    play(), play(), play()
    GoldenRun.objects.exclude(number=1).update(is_main=False)
    assert kept_after(89) == [1, 2, 3]
    assert kept_after(2) == [1, 3]
    assert kept_after(400) == [1, 3]


def test_a_run_stays_while_its_alert_is_undelivered(kept_after, bikes, play, slack):
    play()
    bikes.rewrite = WRONG_AMOUNT
    play(), play()
    Delivery.objects.update(state=Delivery.State.FAILED)
    assert kept_after(400) == [2, 3]
    Delivery.objects.update(state=Delivery.State.DISMISSED)
    assert kept_after(0) == [3]
