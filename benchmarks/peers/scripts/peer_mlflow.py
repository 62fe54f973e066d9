# requirements: mlflow==3.19.0 openai==3.77.0
"""Grades the workload with MLflow on a SQLite store: a judge for each item, so 19 calls a conversation.

It is tuned: 20 conversations in flight, a larger pool of SQL connections, and no rate limit.
"""

import os
from typing import Literal

os.environ.update(
    DO_NOT_TRACK="1",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_MODEL_CATALOG_URI="",
    MLFLOW_GENAI_EVAL_MAX_WORKERS="20",
    MLFLOW_GENAI_EVAL_MAX_SCORER_WORKERS="19",
    MLFLOW_GENAI_EVAL_PREDICT_RATE_LIMIT="0",
    MLFLOW_GENAI_EVAL_SCORER_RATE_LIMIT="0",
    MLFLOW_SQLALCHEMYSTORE_POOL_SIZE="100",
    MLFLOW_SQLALCHEMYSTORE_MAX_OVERFLOW="100",
)

import mlflow
from common import measure, setup
from mlflow.genai.judges import make_judge

args, rubric, conversations = setup(__doc__)
mlflow.set_tracking_uri("sqlite:///mlflow.db")
mlflow.set_experiment("support")
TYPES = {"text": str, "number": float, "boolean": bool}


def judge(name, question, kind=Literal["yes", "no"]):
    return make_judge(
        name,
        "Read the conversation in {{ inputs }}. " + question,
        model="openai:/gpt-4o-mini",
        feedback_value_type=kind,
        base_url=args.judge_url + "/chat/completions",
    )


judges = [judge(c["name"], c["question"]) for c in rubric["criteria"]]
judges += [judge(t["name"], f"Does this apply? {t['description']}") for t in rubric["tags"]]
judges += [judge("sentiment", "What is the customer's sentiment?", Literal[tuple(rubric["sentiment"])])]
judges += [judge(p["name"], f"Extract: {p['description']}", TYPES[p["type"]]) for p in rubric["data_points"]]
data = [
    {"inputs": {"messages": c["messages"]}, "outputs": c["messages"][-1]["content"]} for c in conversations
]


def grade():
    frame = mlflow.genai.evaluate(data=data, scorers=judges).result_df
    return [
        {k.removesuffix("/value"): v for k, v in row.items() if k.endswith("/value") and v == v}
        for row in frame.to_dict("records")
    ]


measure(args, rubric, conversations, grade)
