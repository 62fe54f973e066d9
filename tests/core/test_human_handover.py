import pytest

from afterword.core.conversation import Message
from afterword.core.human_handover import is_handed_over, is_handover_tool, uses_handover_tool
from afterword.formats.conversations.vendors import intercom
from tests.support.vendors import intercom_conversation, intercom_part

HELLO = [Message(role="user", content="Transfer me to a human.")]


def handed_over(messages, metadata):
    return is_handed_over(metadata, uses_handover_tool(messages))


def calling(tool, *results):
    call = Message(role="assistant", tool_calls=[{"id": "1", "function": {"name": tool}}])
    return [*HELLO, call, *(Message(role="tool", tool_call_id="1", content=text) for text in results)]


@pytest.mark.parametrize(
    "name",
    [
        *("transfer_to_human_agents", "transferCall", "transfer_call"),
        *("transfer_to_number", "escalate", "escalate_ticket"),
        *("handoff", "EscalateToHuman", "escalate_to_manager"),
        *("hand_off_to_human", "request_live_agent", "talk_to_a_human"),
        *("human_handoff", "mcp__desk__transfer_to_human", "desk.escalate"),
        *("transfer_call_tool", "transfer_chat_to_operator"),
    ],
)
def test_tools_that_fetch_a_person_are_known_by_name(name):
    assert is_handover_tool(name)


@pytest.mark.parametrize(
    "name",
    [
        *("transfer_to_agent", "transfer_to_billing_agent", "transfer_to_escalation_agent"),
        *("transfer_funds", "transfer", "get_escalation_policy"),
        *("handoff_to_scheduler", "transfer_money_to_person", "transfer_to_human_resources_agent"),
        *("escalate_privileges", "find_person", "forward_email"),
    ],
)
def test_other_agents_money_and_lookups_are_no_hand_over(name):
    assert not is_handover_tool(name)


def test_a_call_counts_unless_it_failed():
    assert handed_over(calling("transfer_to_human"), {})
    assert handed_over(calling("transfer_to_human", "Transfer successful"), {})
    assert not handed_over(calling("transfer_to_human", "Error: nobody is available"), {})
    assert not handed_over(HELLO, {})


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        ({"ended_reason": "assistant-forwarded-call"}, True),
        ({"ended_reason": "call_transfer"}, True),
        ({"ended_reason": "Call was transferred to number"}, True),
        ({"fin_resolution": "routed_to_team"}, True),
        ({"ended_reason": "call.in-progress.error-transfer-failed"}, False),
        ({"ended_reason": ["call_transfer"], "handed_over": "maybe"}, False),
        ({"handed_over": True}, True),
        ({"handed_over": False, "ended_reason": "call_transfer"}, False),
    ],
)
def test_the_metadata_can_say_so(metadata, expected):
    assert handed_over(HELLO, metadata) is expected


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([("comment", "bot"), ("comment", "admin")], True),
        ([("comment", "bot"), ("note", "admin")], False),
        ([("comment", "admin")], False),  # A team's own bot may write as a teammate.
    ],
)
def test_a_teammate_who_replies_after_intercoms_bot_has_taken_over(parts, expected):
    record = intercom_conversation(parts=[intercom_part(n, *part, "Hello") for n, part in enumerate(parts)])
    (update,) = intercom.read(record)
    assert handed_over(update.conversation.messages, update.conversation.metadata) is expected
