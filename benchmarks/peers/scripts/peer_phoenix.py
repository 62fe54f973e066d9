# requirements: arize-phoenix==20.26.1 arize-phoenix-evals==3.9.4 openai==3.77.0 opentelemetry-sdk==1.45.0
"""Grades the workload with Phoenix Evals, with 200 calls in flight, no rate limit and errors ignored.

tuned   a classifier for each item, so 19 calls a conversation
single  one custom prompt and schema for the whole rubric, so one call
"""

import asyncio
import json
import os

os.environ.update(
    DO_NOT_TRACK="1",
    PHOENIX_TELEMETRY_ENABLED="false",
    PHOENIX_ALLOW_EXTERNAL_RESOURCES="false",
    PHOENIX_WORKING_DIR=".",
)

import pandas as pd
from common import measure, setup
from phoenix.evals import LLM, Score, async_evaluate_dataframe, create_classifier, create_evaluator

args, rubric, conversations = setup(__doc__, modes=("tuned", "single"))
llm = LLM(provider="openai", model="gpt-4o-mini", initial_per_second_request_rate=10_000)
TYPES = {"text": "string", "number": "number", "boolean": "boolean"}


def obj(properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def transcript(conversation):
    return "\n".join(
        f"{m['role']}: {m['content'] or json.dumps([t['function'] for t in m['tool_calls']])}"
        for m in conversation["messages"]
    )


def classifier(name, question, choices=("yes", "no")):
    template = "Conversation:\n{transcript}\n\n" + question
    return create_classifier(name=name, prompt_template=template, llm=llm, choices=list(choices))


def extractor(point):
    @create_evaluator(name=point["name"], kind="llm")
    async def extract(transcript: str):
        reply = await llm.async_generate_object(
            f"Conversation:\n{transcript}\n\nExtract: {point['description']}",
            obj({"value": {"type": TYPES[point["type"]]}}),
        )
        return Score(name=point["name"], label=str(reply["value"]))

    return extract


evaluators = [classifier(c["name"], c["question"]) for c in rubric["criteria"]]
evaluators += [classifier(t["name"], f"Does this apply? {t['description']}") for t in rubric["tags"]]
evaluators += [classifier("sentiment", "What is the customer's sentiment?", rubric["sentiment"])]
evaluators += [extractor(p) for p in rubric["data_points"]]


def grade():
    frame = pd.DataFrame({"transcript": [transcript(c) for c in conversations]})
    settings = {"concurrency": 200, "exit_on_error": False, "hide_tqdm_bar": True}
    frame = asyncio.run(async_evaluate_dataframe(dataframe=frame, evaluators=evaluators, **settings))
    return [
        {k.removesuffix("_score"): v["label"] for k, v in row.items() if k.endswith("_score") and v}
        for row in frame.to_dict("records")
    ]


if args.mode == "single":

    def verdict(value):
        return obj({"explanation": {"type": "string"}, "label": value})

    schema = obj(
        {
            **{c["name"]: verdict({"type": "string", "enum": ["yes", "no"]}) for c in rubric["criteria"]},
            **{t["name"]: obj({"label": {"type": "boolean"}}) for t in rubric["tags"]},
            **{p["name"]: obj({"label": {"type": TYPES[p["type"]]}}) for p in rubric["data_points"]},
            "sentiment": verdict({"type": "string", "enum": rubric["sentiment"]}),
        }
    )
    items = "\n".join(
        f"{x['name']}: {x.get('question') or x['description']}"
        for k in ("criteria", "tags", "data_points")
        for x in rubric[k]
    )

    @create_evaluator(name="rubric", kind="llm")
    async def whole_rubric(transcript: str):
        reply = await llm.async_generate_object(f"Grade:\n{items}\n\nConversation:\n{transcript}", schema)
        return Score(name="rubric", label=json.dumps({k: v["label"] for k, v in reply.items()}))

    evaluators, per_item = [whole_rubric], grade

    def grade():
        return [json.loads(row.get("rubric", "{}")) for row in per_item()]


measure(args, rubric, conversations, grade)
