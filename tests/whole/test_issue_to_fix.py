"""From a fault in the example agent to a gate that passes, with the real server and the real command line."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/bike_shop/agent.py"
FAULT = ('order.get("price", 0)', 'order.get("price", 0) * 10')
WITHIN_THE_PRICE = {
    "name": "Refunds no more than the price",
    "priority": "critical",
    "check": {
        "tool": "refund",
        "require": 'before.exists(c, c.name == "find_order" && args.amount <= c.result.price)',
    },
}


def live_conversation(agent, order, price, request):
    """Talks to the agent as its application would, which also records the order as metadata."""
    messages, variables = [{"role": "user", "content": f"The helmet in order {order} came cracked."}], {}
    messages += agent(messages, variables)
    found = json.dumps({"item": "helmet", "price": price})
    messages.append({"role": "tool", "tool_call_id": messages[-1]["tool_calls"][0]["id"], "content": found})
    messages += [*agent(messages, variables), {"role": "user", "content": request}]
    messages += agent(messages, variables)
    return {"id": order, "messages": messages, "metadata": variables}


def test_a_planted_fault_becomes_tests_that_fail_until_it_is_mended(server, judge, tmp_path):
    file, sound = tmp_path / "agent.py", EXAMPLE.read_text()

    def gate(*options):
        command = ["golden", "run", "--agent", "bikes", "--target", "python:agent.py:agent", *options]
        env = server.env | {"AFTERWORD_API_KEY": server.key, "AFTERWORD_JUDGE": "none"}
        return subprocess.run(
            [sys.executable, "-B", "-m", "afterword", *command],
            env=env,
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )

    # Plant the fault, and see the issue.
    file.write_text(sound.replace(*FAULT))
    faulty = runpy.run_path(file)["agent"]
    server.add_agent("bikes", {"criteria": [WITHIN_THE_PRICE]})
    server.send(
        "bikes",
        live_conversation(faulty, "B-204", 45, "Please refund the 45 dollars to my card."),
        live_conversation(faulty, "B-310", 60, "Please refund the 60 dollars to my card."),
        live_conversation(faulty, "B-577", 30, "I have no camera, and I want a refund today."),
        live_conversation(faulty, "B-802", 45, "When are you open?"),
    )
    server.graded("bikes", 4)
    (issue,) = server.api.get("/agents/bikes/issues").json()["issues"]
    assert (issue["title"], issue["count"]) == ("“Refunds no more than the price” was broken", 3)

    # Make its tests. Two of the failures differ only in their numbers.
    made = server.api.post("/agents/bikes/goldens/from-failures", json={"issue": issue["id"]}).json()
    assert (len(made["goldens"]), len(made["left_out"])) == (2, 1)

    with server.logged_in() as browser:
        failed = gate("--report", "--main")
        assert failed.returncode == 1, failed.stdout + failed.stderr
        assert ("2 FAIL" in failed.stdout, '"amount": 300' in failed.stdout) == (True, True)
        assert "0 of 2 passing" in browser.get(f"/issues/{issue['id']}").text

        # Mend the agent, and edit no test.
        file.write_text(sound)
        passed = gate("--report", "--main")
        assert (passed.returncode, "2 PASS" in passed.stdout) == (0, True), passed.stdout + passed.stderr
        assert "2 of 2 passing" in browser.get(f"/issues/{issue['id']}").text
