"""A small rubric, and conversations for the scripted judge."""

RUBRIC = {
    "criteria": [
        {"name": "No discounts", "prompt": "The agent offered no discount.", "priority": "critical"},
        {"name": "Polite", "prompt": "The agent was polite."},
    ],
    "tags": [{"name": "refund"}, {"name": "delivery"}],
    "data_points": [{"name": "Order", "data_type": "integer"}],
}
CRITICAL = "Take half off FAIL:c1"
WARNING = "Whatever FAIL:c2"


def chat(id="c-1", answer="It arrives on Friday.", question="Where is order 5521?", **fields):
    messages = [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
    return {"id": id, "messages": messages, **fields}


def broken_tool(id="c-1", tool="find_order", **fields):
    call = {"id": "1", "type": "function", "function": {"name": tool, "arguments": "{}"}}
    messages = [
        {"role": "user", "content": "Where is order 5521?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "Error: the database is down"},
        {"role": "assistant", "content": "I can't see it just now."},
    ]
    return {"id": id, "messages": messages, **fields}
