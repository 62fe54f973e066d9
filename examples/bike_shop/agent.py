"""A bike shop's help desk: scripted, so that it needs no model, and shaped like a real agent.

    afterword golden run examples/bike_shop/goldens.csv --target python:examples/bike_shop/agent.py:agent

`front_desk` looks orders up, and leaves it to the caller to run that tool. `returns` runs its own.
"""

import json
import re
import uuid

HOURS = "We are open from 9 to 6, Monday to Saturday."


def agent(messages, variables):
    """Takes the chat so far and returns the new messages. What it puts in `variables` is kept."""
    last = messages[-1]
    if last["role"] == "tool":
        variables["order"] |= json.loads(last["content"])
        name, item = variables.get("customer", "friend"), variables["order"].get("item", "damage")
        return say("front_desk", f"Sorry, {name}. Could you send a photo of the {item}?")
    has_photo = isinstance(last["content"], list)
    if "order" in variables and (has_photo or "refund" in last["content"]):
        return refund(variables["order"])
    if number := re.search(r"B-\d+", str(last["content"])):
        variables["order"] = {"id": number[0]}
        return call("front_desk", "find_order", order_id=number[0])
    return say("front_desk", HOURS if "open" in str(last["content"]) else "Which order is it about?")


def refund(order):
    price = order.get("price", 0)
    return [
        *call("front_desk", "transfer_to_agent", result={}, agent_name="returns"),
        *call("returns", "refund", result={"status": "paid"}, order_id=order["id"], amount=price),
        *say("returns", f"I have refunded ${price} to your card."),
    ]


def say(speaker, text):
    return [{"role": "assistant", "name": speaker, "content": text}]


def call(speaker, tool, result=None, **arguments):
    made = {"id": uuid.uuid4().hex, "function": {"name": tool, "arguments": json.dumps(arguments)}}
    message = {"role": "assistant", "name": speaker, "tool_calls": [made]}
    if result is None:
        return [message]
    return [message, {"role": "tool", "tool_call_id": made["id"], "content": json.dumps(result)}]
