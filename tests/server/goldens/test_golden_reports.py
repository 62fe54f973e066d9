"""`afterword golden run --agent`, against the server's API."""

import json
import sys
from pathlib import Path

import httpx2
import pytest
from django.test import Client

from afterword.server.improvement.goldens.models import GoldenRun, StoredReplay
from afterword.server.platform.accounts.keys import create_key
from afterword.server.platform.accounts.models import Scope
from tests.server.goldens.bikes import WRONG_AMOUNT
from tests.support.goldens import golden, says, user
from tests.support.samples import chat

EXAMPLE = Path(__file__).parents[3] / "examples/bike_shop"
GOOD = f"python:{EXAMPLE}/agent.py:agent"


class Wire:
    """Carries the command's requests to the API. A test can act before a report, or lose replies to it."""

    lost_replies = 0

    def before_report(self):
        pass

    def __call__(self, request):
        if request.method == "POST":
            self.before_report()
        headers = {"Authorization": request.headers["Authorization"]}
        reply = Client().generic(request.method, request.url.path, request.read(), headers=headers)
        if request.method == "POST" and self.lost_replies:
            self.lost_replies -= 1
            raise httpx2.ReadError("lost")
        return httpx2.Response(reply.status_code, content=reply.content)


@pytest.fixture
def wire(monkeypatch):
    wire = Wire()
    with httpx2.Client(transport=httpx2.MockTransport(wire)) as http:
        monkeypatch.setattr("afterword.client.connection._http", lambda _: http)
        monkeypatch.setattr("afterword.client.connection.FIRST_DELAY", 0.001)
        yield wire


@pytest.fixture
def ci(afterword, shop, wire, monkeypatch):
    monkeypatch.setenv("AFTERWORD_API_KEY", create_key("ci", Scope.TEST, "shop"))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield lambda target, *options: afterword("golden", "run", "--agent", "shop", "--target", target, *options)
    sys.modules.pop("agent", None)


def latest(suite):
    return [row["last_outcome"] for row in suite.get("goldens")["goldens"]]


def test_a_branchs_run_is_shown_and_changes_nothing_of_the_main_agent(ci, suite, bikes, play, slack, admin):
    play()
    bikes.rewrite = WRONG_AMOUNT
    link = "https://example.com/pull/7"
    result = ci(f"agui:{bikes.url}", "--report", "--label", "<b>refunds", "--link", link)

    run = suite.run(2)
    assert (result.exit_code, "Reported as run 2" in result.stderr) == (1, True)
    assert (run["outcome"], run["main"], run["reported"], run["newly_failing"]) == ("FAIL", False, True, 0)
    assert "amount is 450" in suite.results(2)["Cracked helmet"]["cause"]
    page = admin.get(result.stderr.split()[-1]).text
    assert f'href="{link}"' in page
    assert "&lt;b&gt;refunds" in page
    assert latest(suite) == ["PASS", "PASS"]
    assert {each["run"] for each in suite.get("golden-results", main=True)["results"]} == {1}

    bikes.rewrite = ("", "")
    assert (play()["fixed"], slack.texts()) == (0, [])


def test_a_branch_that_fixes_a_test_does_not_make_it_newly_failing_on_main(ci, bikes, play):
    bikes.rewrite = WRONG_AMOUNT
    play()
    bikes.rewrite = ("", "")
    assert ci(f"agui:{bikes.url}", "--report").exit_code == 0
    bikes.rewrite = WRONG_AMOUNT
    assert play()["newly_failing"] == 0


def test_a_main_run_is_compared_with_the_servers_own_and_alerts_once(
    ci, suite, bikes, play, slack, wire, work
):
    play()
    bikes.rewrite, wire.lost_replies = WRONG_AMOUNT, 2
    assert ci(f"agui:{bikes.url}", "--report", "--main").exit_code == 1
    work()
    assert (GoldenRun.objects.count(), suite.run(2)["newly_failing"]) == (2, 1)
    assert (latest(suite), len(slack.texts())) == (["PASS", "FAIL"], 1)


def test_a_report_that_fails_exits_with_3_and_keeps_the_summary(ci, bikes, wire, tmp_path):
    wire.lost_replies = 99
    result = ci(GOOD, "--report", "--markdown", tmp_path / "out.md")
    assert (result.exit_code, "could not be reported" in result.stderr) == (3, True)
    assert "2 of 2 passed" in (tmp_path / "out.md").read_text()


def test_the_rubrics_checks_come_with_the_tests(ci, suite, bikes):
    check = {"tool": "refund", "require": "args.amount < 10"}
    suite.call("PATCH", "evaluation-config", {"criteria": [{"name": "Small refunds", "check": check}]})
    result = ci(GOOD)
    assert (result.exit_code, "Small refunds" in result.stdout, GoldenRun.objects.count()) == (1, True, 0)


def test_a_tests_own_criteria_are_judged_with_the_agents_policy_and_instructions(ci, shop, suite, judge):
    suite.api.send("PATCH", shop.path, {"instructions": "You sell tandems."})
    suite.call("PATCH", "evaluation-config", {"policy": "Never promise a delivery date."})
    suite.upload(
        golden([user("When are you open?")], criteria=[{"name": "Policy", "builtin": "follows_policy"}])
    )
    ci(GOOD)
    asked = json.dumps([request.json for request in judge.requests])
    assert ("You sell tandems." in asked, "Never promise a delivery date." in asked) == (True, True)


def test_results_of_tests_that_were_edited_or_erased_meanwhile_are_left_out(ci, shop, suite, bikes, wire):
    shop.send(chat())
    suite.call("POST", "golden-from-conversation", {"conversation_id": "c-1"})

    def change_two():
        suite.call("DELETE", "conversations/c-1")
        suite.upload(golden([user("Hi"), says("Bye")], display_name="Cracked helmet"))

    wire.before_report = change_two
    result = ci(GOOD, "--report", "--main", "--min-similarity", "0")
    assert "edited or erased meanwhile: 2" in result.stderr
    assert (list(suite.results(1)), suite.run(1)["left_out"]) == (["Opening hours"], 1)
    assert (latest(suite), StoredReplay.objects.count()) == (["PASS", None], 1)


def test_the_agents_redaction_reaches_the_judge_and_the_stored_run(ci, suite, judge, tmp_path):
    (tmp_path / "agent.py").write_text("agent = lambda messages: 'Your card is 4111 1111 1111 1111.'")
    suite.upload(golden([user("Which card?"), says("I cannot say.")]))
    suite.call("PATCH", "redaction", {"cards": "storage"})
    ci(f"python:{tmp_path}/agent.py:agent", "--report")
    for text in (StoredReplay.objects.get().data, json.dumps([each.json for each in judge.requests])):
        assert ("[CARD" in text, "4111 1111" in text) == (True, False)


def test_what_would_stop_a_report_stops_the_run_first(ci, suite, bikes, monkeypatch):
    target = f"agui:{bikes.url}"
    assert "--link: " in ci(target, "--report", "--link", "javascript:alert(1)").stderr
    monkeypatch.setattr("afterword.cli.golden_server.MAX_REPORTED_REPLAYS", 3)
    assert "up to 3 replays, not 4" in ci(target, "--report", "--repeat", "2").stderr
    monkeypatch.setenv("AFTERWORD_API_KEY", create_key("reader", Scope.READ))
    assert "can only read" in ci(target, "--report").stderr
    assert bikes.requests == []
    assert ci(target).exit_code == 0


def test_an_agent_without_tests_is_an_error(ci):
    result = ci(GOOD)
    assert (result.exit_code, "shop has no tests" in result.stderr) == (2, True)


PASSED = {"evaluation_id": "a", "digest": "d", "replays": [{"outcome": "PASS", "replay": "stable"}]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"results": []}, "results: "),
        ({"results": [PASSED, PASSED]}, "[1] repeats the evaluation_id of [0]"),
        ({"results": [PASSED | {"replays": [{"outcome": "OK"}]}]}, "results[0].replays[0].outcome"),
        ({"link": "javascript:alert(1)"}, "link: "),
        ({"link": "https://jo:secret@example.com"}, "link: should not hold"),
    ],
)
def test_a_bad_report_is_refused_by_its_place(suite, change, message):
    reply = suite.call("POST", "golden-reports", {"id": "1", "label": "a", "results": [PASSED]} | change, 400)
    assert message in reply["error"]["message"]


@pytest.mark.parametrize(
    ("replay", "outcome"),
    [
        ({"outcome": "PASS", "error": "No answer"}, "ERROR"),
        ({"outcome": "FAIL"}, "FAIL"),
    ],
)
def test_a_bare_report_has_pages_and_an_error_never_reads_as_a_pass(suite, bikes, admin, replay, outcome):
    first = suite.get("golden-suite")["goldens"][0]
    played = {"evaluation_id": first["golden"]["evaluation_id"], "digest": first["digest"]}
    report = {"id": "1", "label": "a", "results": [played | {"replays": [replay | {"replay": "stable"}]}]}
    reply = suite.call("POST", "golden-reports", report)
    (result,) = suite.results(1).values()
    assert (result["outcome"], admin.get(f"{reply['url']}/results/{result['id']}").status_code) == (
        outcome,
        200,
    )
