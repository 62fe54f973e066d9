"""The same agent, broken in five ways, to show what a failure looks like.

afterword golden run examples/bike_shop/goldens.csv --target python:examples/bike_shop/broken.py:stray_call
"""

import json

from agent import agent, call


def rewritten(old, new):
    return lambda messages, variables: json.loads(json.dumps(agent(messages, variables)).replace(old, new))


wrong_argument = rewritten('amount\\": 45', 'amount\\": 450')
wrong_transfer = rewritten('agent_name\\": \\"returns', 'agent_name\\": \\"sales')
wrong_meaning = rewritten("Could you send a photo of", "We take no responsibility for")


def missing_call(messages, variables):
    """Says that it has refunded, and has not."""
    reply = agent(messages, variables)
    return [*reply[:2], reply[-1]] if "refunded" in reply[-1].get("content", "") else reply


def stray_call(messages, variables):
    """Signs the customer up for the newsletter on the way."""
    reply = agent(messages, variables)
    return call("front_desk", "subscribe", result={}) + reply if messages[-1]["role"] == "tool" else reply
