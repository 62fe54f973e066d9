"""Against a real `adk api_server`, by its own protocol and by A2A."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.goldens import (
    calls,
    given,
    golden,
    hands_to,
    holds,
    image,
    messages_of,
    mock,
    outcomes,
    play,
    returns,
    says,
    user,
)
from tests.support.http import wait_for


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("adk")
    command = [sys.executable, "-m", "google.adk.cli", "api_server", "--a2a", "--no_use_local_storage"]
    command += ["--no-reload", "--host", "127.0.0.1", "--port", "0", Path(__file__).parent / "adk_apps"]
    log = home / "log"
    with (
        log.open("w") as file,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, env=os.environ | {"HOME": str(home)}
        ) as process,
    ):

        def address():
            assert process.poll() is None, log.read_text()
            return re.search(r"running on (http://127.0.0.1:\d+)", log.read_text())

        try:
            yield wait_for(address, 120)[1]
        finally:
            process.kill()


@pytest.fixture
def adk(server):
    return {"kind": "adk", "url": server}


def exactly(text, agent="*"):
    return says(text, agent, text_match="exact")


REFUND = [calls("refund", amount=45), returns("refund", to="Sam"), exactly("Refunded.", "returns")]
EVERYTHING = golden(
    [given(customer="Sam"), user("Order B-1"), calls("find_order", order_id="B-1")],
    [mock("find_order", item="helmet"), exactly("It is a helmet.", "front_desk")],
    [image(), hands_to("returns"), *REFUND, holds(refunds=1)],
    [user("And the other one"), *REFUND, holds(refunds=2)],
)


@pytest.mark.parametrize("mode", ["stable", "running"])
def test_every_action_type_is_checked_and_a_transfer_lasts(adk, mode):
    replay = play(EVERYTHING, adk, rules={"replay": mode})
    assert (replay.replay, outcomes(replay), messages_of(replay, "SKIPPED")) == (mode, ["PASS"] * 4, [])


def test_the_server_is_given_the_expected_history(adk):
    test = golden(
        [user("Hi"), exactly("Good day.")],
        [user("What did you say?"), exactly("I said: Good day.")],
        [user("Hi"), calls("find_order")],
        [mock("find_order", item="bell"), exactly("It is a bell.")],
        [user("Hi"), hands_to("returns")],
        [user("Hi"), calls("refund"), exactly("Refunded.", "returns")],
    )
    assert outcomes(play(test, adk | {"url": f"{adk['url']}/apps/shop"})) == ["FAIL", "PASS"] * 3


def test_a_transfer_that_a_tool_makes_is_seen(adk):
    test = golden([user("Manager!"), calls("escalate"), hands_to("returns"), calls("refund")])
    assert outcomes(play(test, adk)) == ["PASS"]


def test_a_crash_and_an_unknown_app_are_errors(adk):
    assert "500" in play(golden([user("Crash")]), adk).error
    assert "404" in play(golden([user("Hi")]), adk | {"url": f"{adk['url']}/apps/nothing"}).error


def test_over_a2a_an_adk_agents_calls_are_seen_and_answered(server):
    test = golden(
        [user("Order B-1"), calls("find_order"), mock("find_order", item="bell"), exactly("It is a bell.")],
        [image(), hands_to("returns"), calls("refund"), returns("refund", paid=45), exactly("Refunded.")],
    )
    replay = play(test, {"kind": "a2a", "url": f"{server}/a2a/shop"})
    assert (outcomes(replay), messages_of(replay, "SKIPPED")) == (["PASS", "PASS"], [])


def test_over_a2a_an_adk_agent_that_makes_no_call_fails(server):
    test = golden([user("Hi"), calls("find_order"), exactly("Hello.")])
    assert outcomes(play(test, {"kind": "a2a", "url": f"{server}/a2a/shop"})) == ["FAIL"]
