import pytest

from afterword.server.improvement.goldens.models import GoldenRun, Target
from afterword.server.platform.accounts.models import Role, Scope
from tests.server.goldens.bikes import BikeShop
from tests.support.goldens import calls, golden, says, user
from tests.support.http import LoopbackServer, Response
from tests.support.judge import completion

KEY, HEADER = "sk-never-shown", "team-never-shown"
PAGE = "/tests/shop/target"


@pytest.fixture
def guarded(suite, bikes):
    target = {"kind": "agui", "url": bikes.url}
    suite.call("PUT", "golden-target", target | {"key": KEY, "headers": {"X-Team": HEADER}})
    return target


def test_credentials_reach_the_agent_and_are_never_shown_or_stored_in_the_clear(
    suite, bikes, guarded, admin, work
):
    suite.call("PUT", "golden-target", guarded | {"timeout": 30})
    bikes.fault = Response({"error": f"Bad key {KEY}"}, 401)
    number = suite.start(tag="smoke")
    stored = str([*Target.objects.values(), *GoldenRun.objects.values()])
    work()
    sent = bikes.requests[0].headers
    assert (sent["Authorization"], sent["X-Team"]) == (f"Bearer {KEY}", HEADER)
    refused = admin.post(
        PAGE, {"kind": "agui", "url": "nowhere", "timeout": 1, "key": KEY, "headers": f"A: {HEADER}"}
    )
    assert "Enter the key and the headers again" in refused.text
    result = suite.get(f"golden-results/{suite.results(number)['Opening hours']['id']}")
    assert "Bad key [hidden]" in result["replays"][0]["error"]
    assert "never-shown" not in str(
        [stored, admin.get(PAGE).text, refused.text, suite.get("golden-target"), result]
    )


def test_credentials_never_follow_a_changed_address(suite, guarded, admin, play):
    with BikeShop() as other:
        moved = guarded | {"url": other.url}
        suite.call("PUT", "golden-target", moved, 400)
        suite.call("PUT", "golden-target", moved | {"key": "new"}, 400)
        assert "must be entered again" in admin.post(PAGE, moved | {"timeout": 5}).text
        admin.post(PAGE, moved | {"timeout": 5, "remove_key": "on", "remove_headers": "on"})
        assert play()["outcome"] == "PASS"
    assert "never-shown" not in str([request.headers.items() for request in other.requests])


def test_a_run_does_not_send_new_credentials_to_its_old_address(suite, bikes, work):
    number = suite.start()
    suite.call("PUT", "golden-target", {"kind": "agui", "url": f"{bikes.url}/other", "key": KEY})
    work()
    assert (suite.run(number)["outcome"], bikes.requests) == ("ERROR", [])


def test_only_an_admin_of_every_agent_sets_a_target_or_sees_its_query(suite, bikes, api_with, logged_in):
    target = {"kind": "agui", "url": f"{bikes.url}/run?code={KEY}"}
    suite.call("PUT", "golden-target", target)
    narrow, route = api_with(Scope.ADMIN, "shop"), f"{suite.path}/golden-target"
    assert [narrow.send(method, route, target).status_code for method in ("PUT", "DELETE")] == [403, 403]
    assert narrow.get(route).json()["target"]["url"] == f"{bikes.url}/run"
    assert KEY not in logged_in(Role.EDITOR).get(PAGE).text


def test_the_python_target_cannot_be_named(suite, admin):
    target = {"kind": "python", "url": "examples/bike_shop/agent.py:agent"}
    assert suite.call("PUT", "golden-target", target, 400)["error"]["message"].startswith("kind")
    admin.post(PAGE, target | {"timeout": 5})
    assert suite.get("golden-target")["target"] is None
    assert "no target" in suite.call("POST", "golden-runs", {}, 400)["error"]["message"]


def test_a_bare_model_gets_the_agents_instructions_and_tools(suite, play):
    suite.upload(
        golden([user("Hi"), says("Hello")], tags=["hi"]), golden([user("?"), calls("find")], display_name="B")
    )
    with LoopbackServer(lambda request: completion("Hello")) as model:
        target = {"kind": "openai", "url": model.url, "model": "m"}

        def offered():
            assert play(tag="hi")["outcome"] == "PASS"
            sent = model.requests[-1].json
            return sent["messages"][0]["content"], [tool["function"]["name"] for tool in sent["tools"]]

        suite.call("PUT", "golden-target", target)
        assert offered() == ("Hi", ["find"])
        suite.api.send("PATCH", suite.path, {"instructions": "Be kind.", "tools": [{"name": "refund"}]})
        assert offered() == ("Be kind.", ["refund"])
        suite.call("PUT", "golden-target", target | {"instructions": "Be brief.", "tools": [{"name": "own"}]})
        assert offered() == ("Be brief.", ["own"])


def test_the_test_button_shows_the_exchange_with_unsaved_settings_and_no_secret(suite, admin):
    with LoopbackServer(
        lambda r: Response({"said": "<b>Hi</b>", "seen": r.headers["Authorization"]})
    ) as agent:
        form = {
            "kind": "http",
            "url": f"{agent.url}/?token={HEADER}",
            "timeout": 5,
            "key": KEY,
            "test_message": "Yo",
        }
        stored = list(Target.objects.values())
        lost, read = (admin.post(f"{PAGE}/test", form | more).text for more in ({}, {"reply_path": "said"}))
        refused = admin.post(f"{PAGE}/test", form | {"request": '{"q":\n{{message}}}'}).text
    assert "There is text at: said, seen" in lost
    assert all(
        part in read for part in ("The agent answered", "&lt;b&gt;Hi", "Yo", "200 OK", "Bearer [hidden]")
    )
    assert "never-shown" not in lost + read
    assert "line 2, column 2" in refused
    assert (len(agent.requests), list(Target.objects.values())) == (2, stored)


def test_the_test_button_sends_stored_credentials_only_to_their_address(bikes, guarded, admin):
    assert "The agent answered" in admin.post(f"{PAGE}/test", guarded | {"timeout": 5}).text
    assert bikes.requests[0].headers["X-Team"] == HEADER
    with LoopbackServer() as other:
        refused = admin.post(f"{PAGE}/test", guarded | {"url": other.url, "timeout": 5})
    assert ("must be entered again" in refused.text, other.requests) == (True, [])
