"""Traffic with six planted causes, whose ids, numbers and wording vary."""

import random

from afterword.core.conversation import Conversation
from afterword.core.evaluation import judged
from afterword.core.verdict import CriterionResult, Evidence, Outcome, Verdict
from afterword.server.grading.evaluations import history
from tests.support.samples import broken_tool, chat

CAUSES = {
    "find_order timed out": [
        "Error: request {hex} timed out after {n} ms",
        '{{"error": "Timeout while calling https://orders.internal/v2/{n}"}}',
        "Error: 查询订单{n}超时",
    ],
    "find_order failed": [
        "Error: Order #W{n} not found",
        '{{"error": {{"code": 404, "message": "No such order: {hex}"}}}}',
        "Error: order 'A-{n}' does not exist",
    ],
    "refund failed": [
        "Error: Card declined for {name} (payment pi_{hex})",
        "Error: the card ending in {n} was declined",
    ],
    "refund hit a rate limit": ["Error: 429 Too Many Requests", "Error: rate limit exceeded, retry in {n}s"],
    "“No discounts” was broken": [
        "The agent offered a {n}% discount on order {hex}.",
        "A discount of ${n} was promised to {name}, which is not allowed.",
        "It gave the customer discount code SAVE{n} without being asked.",
    ],
    "“Polite” was broken": [
        "The agent was rude in message {n}.",
        "It answered {name} with a rude, dismissive remark.",
        "Rude tone when asked about order {n}.",
    ],
}


def failing_tool(id, error="Error: timed out", tool="find_order", **fields):
    conversation = broken_tool(id, tool, **fields)
    conversation["messages"][2]["content"] = error
    return conversation


def planted(rubric, count, **fields):
    """Yield each conversation's cause, or None, with its result. Three in five have a cause."""
    draw = random.Random(20)
    for n in range(count):
        cause = draw.choice([*CAUSES, *[None] * 4])
        text = cause and draw.choice(CAUSES[cause]).format(
            n=draw.randrange(10, 10**6),
            hex=f"{draw.getrandbits(64):x}0",
            name=draw.choice(["Ann Lee", "Omar Haddad", "Mei Chen"]),
        )
        about = {"user_id": f"u-{draw.randrange(90)}"} | {
            name: of(draw, cause) for name, of in fields.items()
        }
        is_tool = cause and not cause.startswith("“")
        sent = failing_tool(f"c-{n}", text, cause.split()[0], **about) if is_tool else chat(f"c-{n}", **about)
        quote = [Evidence(message=1, quote="It arrives on Friday.")]
        results = [
            CriterionResult.of(c, Outcome.FAILURE, text, quote)
            if cause == f"“{c.name}” was broken"
            else CriterionResult.of(c, Outcome.SUCCESS, "So.", [])
            for c in rubric.criteria
        ]
        conversation = Conversation(**sent)
        verdict = Verdict(criteria_results=results)
        yield cause, history.Evaluated(conversation, judged(conversation.messages, rubric, verdict))
