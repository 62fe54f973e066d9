"""Made-up evaluated conversations for `scale`. The n-th is one of 2,000 patterns, at its own time."""

import json
import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from afterword.core.conversation import Conversation
from afterword.core.evaluation import ErrorCode, judged, unjudged
from afterword.core.verdict import CriterionResult, DataResult, Outcome, Verdict

DAYS = 90
VERSIONS = 5
FIRST_ORDER = 70_000_000
AGENTS = {"support": 80, "sales": 19, "pilot": 1}  # Shares of the traffic.
FAILURE_RATES = [0.02, 0.002, 0.12, 0.06, 0.04, 0.03, 0.02, 0.01, 0.01, 0.005]
TAG_RATES = {"refund": 0.4, "delivery": 0.3, "billing": 0.1, "churn": 0.02, "legal": 0.002}
RUBRIC = {
    "criteria": [
        {"id": f"c{n}", "name": f"Rule {n}", "prompt": "It is kept.", "priority": priority}
        for n, priority in enumerate(["critical"] * 2 + ["warning"] * 8)
    ],
    "tags": [{"name": name} for name in TAG_RATES],
    "data_points": [
        {"id": "order", "name": "Order", "data_type": "string"},
        {"id": "amount", "name": "Amount", "data_type": "number"},
        {"id": "escalated", "name": "Escalated", "data_type": "boolean"},
    ],
}
METADATA = {"channel": {"web": 70, "whatsapp": 29.8, "fax": 0.2}, "plan": {"free": 90, "gold": 10}}
OPENINGS = {
    "My parcel was due on Friday and has not come.": 50,
    "The kettle leaks, and I would like my money back.": 35,
    "我想退款，订单还没有发货。": 10,
    "Mon colis est arrivé abîmé.": 4.8,
    "I will write to the ombudsman about this.": 0.2,
}


@dataclass(frozen=True)
class Traffic:
    size: int
    end: datetime
    patterns: int = 2_000

    def moment(self, n):
        seconds = DAYS * 86_400
        return self.end - timedelta(seconds=seconds - n * seconds // self.size)

    def version(self, n):
        return f"v{n * VERSIONS // self.size + 1}"

    def agent(self, n):
        return _pick(self._chance("agent", n), AGENTS)

    def conversation(self, n):
        chance, order = self._chance("words", n), f"ORD-{FIRST_ORDER + n}"
        call = {"id": "1", "function": {"name": "find_order", "arguments": json.dumps({"order": order})}}
        found = {"order": order, "state": chance.choice(["packed", "sent"]), "total": chance.randrange(400)}
        messages = [
            {"role": "user", "content": _pick(chance, OPENINGS)},
            {"role": "assistant", "content": "I am sorry to hear that. Which order is it about?"},
            {"role": "user", "content": f"It is {order}."},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "1", "content": json.dumps(found)},
            {"role": "assistant", "content": "I have put that right, and you will get an email today."},
            {"role": "user", "content": chance.choice(["Thanks!", "About time."])},
        ]
        about = {"completed_at": self.moment(n), "agent_version": self.version(n)}
        about["user_id"] = f"user-{chance.randrange(500)}"
        about["metadata"] = {key: _pick(chance, values) for key, values in METADATA.items()}
        return Conversation(id=f"c-{FIRST_ORDER + n}", messages=messages, **about)

    def result(self, n, rubric):
        chance, messages = self._chance("result", n), self.conversation(n).messages
        if chance.random() < 0.002:
            return unjudged(messages, rubric, ErrorCode.JUDGE_REFUSED, "The judge refused.")
        values = [f"ORD-{FIRST_ORDER + n}", round(chance.lognormvariate(4, 0.8), 2), chance.random() < 0.05]
        verdict = Verdict(
            criteria_results=[
                _answer(chance, *pair) for pair in zip(rubric.criteria, FAILURE_RATES, strict=True)
            ],
            applied_tags=[tag for tag, rate in TAG_RATES.items() if chance.random() < rate],
            data_results=[
                DataResult(**point.model_dump(), value=value if chance.random() < 0.8 else None)
                for point, value in zip(rubric.data_points, values, strict=True)
            ],
            sentiment=_pick(chance, {"positive": 30, "neutral": 60, "negative": 10}),
            outcome=Outcome.SUCCESS,
            summary="The customer asked about an order, and the agent put it right.",
        )
        return judged(messages, rubric, verdict)

    def _chance(self, purpose, n):
        return random.Random(f"{purpose} {n % self.patterns}")


def _pick(chance, weights):
    return chance.choices(list(weights), list(weights.values()))[0]


def _answer(chance, criterion, rate):
    outcome = _pick(chance, {Outcome.FAILURE: rate, Outcome.UNKNOWN: 0.1, Outcome.SUCCESS: 0.9 - rate})
    result = CriterionResult.of(criterion, outcome, "As it was said.", [])
    result.unsure = outcome is Outcome.UNKNOWN and chance.random() < 0.02
    return result
