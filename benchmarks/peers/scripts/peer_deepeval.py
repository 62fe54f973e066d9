# requirements: deepeval==4.3.1 openai==3.77.0
"""Grades the workload with DeepEval, in 17 calls a conversation.

Each criterion, each tag and the sentiment is a Classifier, and a custom metric extracts the data points.
It is tuned: 40 conversations in flight, one HTTP client, six attempts, errors ignored, no display, no cache.
"""

import json
import os

os.environ.update(
    DO_NOT_TRACK="1",
    DEEPEVAL_TELEMETRY_OPT_OUT="1",
    DEEPEVAL_UPDATE_WARNING_OPT_IN="0",
    DEEPEVAL_DISABLE_DOTENV="1",
    DEEPEVAL_NO_INSPECT_PROMPT="1",
    DEEPEVAL_HOME=".",
    DEEPEVAL_RETRY_MAX_ATTEMPTS="6",
)

from common import measure, setup
from deepeval import evaluate
from deepeval.classifiers import Classifier, Label
from deepeval.evaluate import AsyncConfig, CacheConfig, DisplayConfig, ErrorConfig
from deepeval.metrics import BaseConversationalMetric
from deepeval.models import OpenAIModel
from deepeval.test_case import ConversationalTestCase, ToolCall, Turn
from openai import DefaultAsyncHttpxClient
from pydantic import create_model

args, rubric, conversations = setup(__doc__)
settings = {
    "async_config": AsyncConfig(max_concurrent=40),
    "display_config": DisplayConfig(show_indicator=False, print_results=False),
    "cache_config": CacheConfig(write_cache=False),
    "error_config": ErrorConfig(ignore_errors=True),
}
model = OpenAIModel(
    model="gpt-4o-mini", base_url=args.judge_url, api_key="mock", async_http_client=DefaultAsyncHttpxClient()
)
TYPES = {"text": str, "number": float, "boolean": bool}
Fields = create_model("Fields", **{p["name"]: (TYPES[p["type"]], ...) for p in rubric["data_points"]})


class Extract(BaseConversationalMetric):  # DeepEval has no extraction, so the values go in `reason`.
    __name__ = "fields"

    def __init__(self):
        self.threshold = 0

    async def a_measure(self, case, *_, **__):
        turns = "\n".join(
            f"{t.role}: {t.content} {[c.output for c in t.tools_called or []]}" for t in case.turns
        )
        reply, _ = await model.a_generate(f"Extract {rubric['data_points']}\n\n{turns}", schema=Fields)
        self.score, self.success, self.reason = 1, True, reply.model_dump_json()

    def measure(self, case):
        raise NotImplementedError

    def is_successful(self):
        return self.error is None


def as_test_case(conversation):
    turns, calls = [], []
    for m in conversation["messages"]:
        if m.get("tool_calls"):
            call = m["tool_calls"][0]["function"]
        elif m["role"] == "tool":
            calls.append(
                ToolCall(
                    name=call["name"], input_parameters=json.loads(call["arguments"]), output=m["content"]
                )
            )
        else:
            turns.append(Turn(role=m["role"], content=m["content"], tools_called=calls or None))
            calls = []
    return ConversationalTestCase(name=conversation["id"], turns=turns)


def yes_no(name, text):
    return Classifier(name, [Label("yes", f"Yes: {text}"), Label("no", "Otherwise")], model=model)


classifiers = [
    yes_no(x["name"], x.get("question") or x["description"]) for x in rubric["criteria"] + rubric["tags"]
]
classifiers += [Classifier("sentiment", rubric["sentiment"], model=model)]
metrics = [Extract()]


def grade():
    run = evaluate(
        [as_test_case(c) for c in conversations], metrics=metrics, classifiers=classifiers, **settings
    )
    rows = []
    for result in run.test_results:
        row = {c.name: c.label for c in result.classifications or []}
        for m in result.metrics_data or []:
            if not m.error:
                row.update(json.loads(m.reason) if m.name == "fields" else {m.name.split()[0]: m.success})
        rows.append(row)
    return rows


measure(args, rubric, conversations, grade)
