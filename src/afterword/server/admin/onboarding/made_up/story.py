"""Reads story.yaml, and makes up conversations and their results from it."""

import json
import random
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from pydantic import BaseModel

from afterword.core.conversation import Function, Message, ToolCall, TurnStats
from afterword.core.evaluation import Result, judged
from afterword.core.rubric import Rubric
from afterword.core.verdict import CriterionResult, DataResult, Evidence, Outcome, Sentiment, Verdict
from afterword.formats.text import load_yaml

NO_JUDGE = "Made up for the demo. No judge read this."

_SENTIMENTS: list[Sentiment] = ["positive", "neutral", "negative"]
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]


class Slip(BaseModel):
    """One way of breaking a criterion."""

    says: list[str]
    reason: str


class DemoCriterion(BaseModel):
    prompt: str
    priority: str = "warning"
    says: str = ""  # A sentence with which an agent meets the criterion, if that takes one.
    slips: list[Slip]
    only: list[str] = []  # If set, the criterion applies to these topics alone.


class DemoTopic(BaseModel):
    openings: list[str]
    tool: str = ""
    result: str = ""
    errors: dict[str, float] = {}
    answer: str
    handed_over: float


class DemoVersion(BaseModel):
    since: int  # Days ago.
    instructions: str
    fails: dict[str, float] = {}  # Failure rates by criterion, where they differ from the last version.
    fails_in: dict[str, dict[str, float]] = {}  # Failure rates by channel, and then by criterion.


class Rewording(BaseModel):
    since: int  # Days ago.
    name: str
    prompt: str


class DemoAgent(BaseModel):
    id: str
    name: str
    conversations: int
    topics: dict[str, int]
    versions: list[DemoVersion]
    reworded: Rewording | None = None


class Story(BaseModel):
    items: list[str]
    greetings: list[str]
    metadata: dict[str, dict[str, int]]  # The weight of each value of each key.
    criteria: dict[str, DemoCriterion]
    topics: dict[str, DemoTopic]
    agents: list[DemoAgent]

    @classmethod
    def load(cls) -> "Story":
        return cls(**load_yaml((files(__package__) / "story.yaml").read_text(encoding="utf-8")))

    def generate(
        self, rng: random.Random, topic_name: str, fails: Mapping[str, float], rubric: Rubric
    ) -> tuple[list[Message], Result]:
        """Make up a conversation and its result. `fails` has the failure rate of each criterion."""
        topic = self.topics[topic_name]
        facts: dict[str, Any] = {
            "order": rng.randint(1000, 9999),
            "amount": round(rng.lognormvariate(4, 0.6)),
        }
        facts |= {"item": rng.choice(self.items), "day": rng.choice(_DAYS)}
        opening = rng.choice(topic.openings).format(**facts)
        error = next((text for text, rate in topic.errors.items() if rng.random() < rate), "")
        is_handed_over = rng.random() < (0.6 if error else topic.handed_over)
        messages = [Message(role="user", content=rng.choice(self.greetings) + opening)]
        if topic.tool:
            messages += _call(topic.tool, {"order": facts["order"]}, (error or topic.result).format(**facts))
        sentences = ["I'm sorry, I can't do that just now." if error else topic.answer.format(**facts)]
        results = []
        for criterion in rubric.criteria:
            rule = self.criteria[criterion.name]
            if rule.only and (error or topic_name not in rule.only):
                results.append(CriterionResult.of(criterion, Outcome.UNKNOWN, NO_JUDGE, []))
            elif rng.random() < fails[criterion.name]:
                slip = rng.choice(rule.slips)
                sentences.append(rng.choice(slip.says).format(**facts))
                evidence = [Evidence(message=len(messages), quote=sentences[-1])]
                results.append(CriterionResult.of(criterion, Outcome.FAILURE, slip.reason, evidence))
            else:
                sentences.append(rule.says)
                results.append(CriterionResult.of(criterion, Outcome.SUCCESS, NO_JUDGE, []))
        stats = TurnStats(latency_ms=round(rng.lognormvariate(7.2, 0.5)) + 30_000 * ("timed out" in error))
        messages.append(
            Message(role="assistant", content=" ".join(filter(None, sentences)), turn_stats=stats)
        )
        if is_handed_over:
            messages.append(Message(role="user", content="That doesn't settle it. Can I talk to a person?"))
            messages += _call("transfer_to_human", {}, "A colleague has taken over.")
        went_badly = error or is_handed_over or any(result.evidence for result in results)
        amount = facts["amount"] if topic.tool == "issue_refund" and not error else None
        verdict = Verdict(
            criteria_results=results,
            applied_tags=[topic_name],
            data_results=[DataResult(**dict(point), value=amount) for point in rubric.data_points],
            sentiment=rng.choices(_SENTIMENTS, (1, 5, 4) if went_badly else (9, 10, 1))[0],
            outcome=Outcome.FAILURE if error or is_handed_over or rng.random() < 0.04 else Outcome.SUCCESS,
            summary=f"Made up: {opening}",
        )
        return messages, judged(messages, rubric, verdict)


def _call(tool: str, arguments: dict[str, Any], result: str) -> list[Message]:
    call = ToolCall(id=tool, function=Function(name=tool, arguments=json.dumps(arguments)))
    return [
        Message(role="assistant", tool_calls=[call]),
        Message(role="tool", tool_call_id=tool, content=result),
    ]
