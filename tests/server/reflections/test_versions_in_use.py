"""What Reflections say depends on which version of the agent each conversation, and each test, ran with."""

from tests.server.reflections.test_verifying import OPENING_HOURS, verify
from tests.support.reflections import HAGGLING, INSTRUCTIONS, NO_DISCOUNTS

BLAME = "The agent is told, and still gets it wrong"


def test_before_is_the_last_version_that_had_conversations(kettles, proposal, admin):
    kettles.change(instructions=f"Be kind.\n\n{INSTRUCTIONS}")
    comparison = kettles.act(proposal, "accept")["comparison"]
    assert (comparison["a"]["name"], comparison["a"]["count"], comparison["b"]["name"]) == ("v2", 3, "v4")
    assert "v3 has no graded conversations" in admin.get(proposal["url"]).text


def test_before_may_be_a_version_that_only_conversations_name(kettles):
    kettles.talk("haggle", 3, HAGGLING, agent_version="build-7")
    kettles.reflect()
    before = kettles.act(kettles.proposal(), "accept")["comparison"]["a"]
    assert (before["name"], before["count"]) == ("build-7", 3)


def test_a_proposal_is_in_use_only_while_the_instructions_have_it(kettles, proposal, admin):
    assert kettles.act(proposal, "accept")["proposal"]["in_use"]
    kettles.change(instructions=f"Be kind.\n\n{kettles.agent['instructions']}")
    assert kettles.proposal()["in_use"]
    kettles.call("POST", "/versions/2/restore")
    assert not kettles.proposal()["in_use"]
    reflection = kettles.call("GET", "/reflections")["reflections"][0]["id"]
    for url in (proposal["url"], "/reflections/shop/?show=accepted", f"/reflections/shop/runs/{reflection}"):
        assert "no longer in use" in admin.get(url).text.lower()


def test_a_proposal_that_was_rolled_back_can_be_reviewed_and_accepted_again(kettles, proposal):
    kettles.act(proposal, "accept")
    kettles.act(proposal, "reopen", status=409)
    kettles.call("POST", "/versions/2/restore")
    kettles.act(proposal, "accept", status=409)
    assert kettles.act(proposal, "reopen")["proposal"]["version"] is None
    assert kettles.act(proposal, "accept")["proposal"]["in_use"]
    assert kettles.agent["instructions"].count(NO_DISCOUNTS) == 1


def test_the_agent_is_blamed_only_for_conversations_in_which_it_had_the_instruction(kettles, admin):
    kettles.talk("before", 3, HAGGLING)
    kettles.change(instructions=f"{INSTRUCTIONS}\n- {NO_DISCOUNTS}")
    (finding,) = kettles.reflect()["findings"]
    assert (finding["outcome"], finding["despite_instruction"]) == ("covered", 0)
    assert BLAME not in admin.get("/reflections/shop/").text

    kettles.shop.send({"id": "after", "messages": kettles.shop.conversation("before-0")["messages"]})
    kettles.work()
    (finding,) = kettles.reflect()["findings"]
    assert (finding["affected"]["confirmed"], finding["despite_instruction"]) == (4, 1)
    assert BLAME in admin.get("/reflections/shop/").text
    kettles.call("POST", "/versions/2/restore")
    assert NO_DISCOUNTS not in admin.get("/reflections/shop/").text


def test_verifying_starts_from_what_a_test_run_sends(kettles, proposal, target, admin):
    own = "You are the test copy of the shop."
    settings = {"kind": "openai", "url": target.url, "model": "kettles", "instructions": own}
    kettles.call("PUT", "/golden-target", settings)
    kettles.call("POST", "/golden-import", OPENING_HOURS)
    kettles.call("POST", "/golden-runs")
    kettles.work()
    assert [request.json["messages"][0]["content"] for request in target.requests] == [own]
    assert verify(kettles, proposal)["counts"]["fixed"] == 3
    sent = {request.json["messages"][0]["content"] for request in target.requests}
    assert sent == {own, f"{own}\n\n{NO_DISCOUNTS}"}
    for url in (proposal["url"], "/tests/shop/runs/1"):
        assert "its own instructions" in admin.get(url).text
