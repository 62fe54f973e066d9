"""How often is the judge that AFTERWORD_JUDGE names right, on labelled conversations?

    python benchmarks/accuracy.py labelled.jsonl rubric.json --first 20 --criteria-only

Each line of the first file is a conversation with `labels`. A criterion's `label_key` (else its name) names
the label that is true when the criterion holds. `outcome_success` is true or false, and `sentiment` is
positive, neutral, negative or not_negative. A label that is absent is not scored.

The answers come from the real `afterword grade --json`. They are cached by judge, rubric, conversation and
Afterword's source, so a run that was stopped goes on, and one that is repeated is free.
"""

import argparse
import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median, quantiles

import yaml
from platformdirs import user_cache_path

import afterword

RESAMPLES = 2_000
SAYS = {"success": True, "failure": False}


def balanced_accuracy(decisions):
    """The mean of the two classes' recall, over the (label, answer) pairs that have an answer."""
    hits = [
        [a == label for label, a in decisions if label is side and a is not None] for side in (True, False)
    ]
    return mean(map(mean, hits)) if all(hits) else None


def interval(groups):
    """95%, by resampling whole conversations: the decisions about one are not independent."""
    chance = random.Random(0)
    samples = (chance.choices(groups, k=len(groups)) for _ in range(RESAMPLES))
    scores = (balanced_accuracy([pair for group in sample for pair in group]) for sample in samples)
    cuts = quantiles([score for score in scores if score is not None], n=40)
    return cuts[0], cuts[-1]


def describe(groups):
    """`groups` holds a list of (label, answer) pairs for each conversation."""
    decisions = [pair for group in groups for pair in group]
    answered = sum(answer is not None for _, answer in decisions)
    right = sum(label == answer for label, answer in decisions)
    true = sum(label for label, _ in decisions)
    counts = f"{len(decisions)} labels ({true} true), {answered / len(decisions):.0%} answered, {right} right"
    if (score := balanced_accuracy(decisions)) is None:
        return counts
    low, high = interval(groups)
    return f"balanced accuracy {score:.2f} ({low:.2f}-{high:.2f}); {counts}"


def decisions_by_topic(records, evaluations, criteria):
    keys = {criterion["name"]: criterion.get("label_key", criterion["name"]) for criterion in criteria}
    topics = defaultdict(list)
    for record, evaluation in zip(records, evaluations, strict=True):
        labels = record["labels"]
        results = {result["name"]: result["result"] for result in evaluation["criteria_results"]}
        pairs = {
            name: (bool(labels[key]), SAYS.get(results.get(name)))
            for name, key in keys.items()
            if labels.get(key) is not None
        }
        if pairs:
            topics["All criteria"].append(list(pairs.values()))
        for name, pair in pairs.items():
            topics[f"  {name}"].append([pair])
        if (succeeded := labels.get("outcome_success")) is not None:
            topics["Outcome"].append([(bool(succeeded), SAYS.get(evaluation["call_successful"]))])
        if felt := labels.get("sentiment"):
            said = evaluation["sentiment"]
            topics["Negative sentiment"].append([(felt == "negative", said and said == "negative")])
    return topics


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def cache_for(rubric, root):
    package = Path(afterword.__file__).parent
    files = sorted(f for part in ("core", "judge") for f in (package / part).rglob("*.*"))
    source = [file.read_text(encoding="utf-8") for file in files if file.suffix in (".py", ".txt")]
    judge = [os.environ.get(name) for name in ("AFTERWORD_JUDGE", "AFTERWORD_JUDGE_URL")]
    folder = root / digest([judge, rubric, source])
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def grade(records, rubric, cache):
    """The records' evaluations, each with the `seconds` since the one before it."""
    paths = [cache / digest(record["messages"]) for record in records]
    missing = {path.name: r["messages"] for path, r in zip(paths, records, strict=True) if not path.exists()}
    answers = {}
    if missing:
        for evaluation in run_afterword(missing, rubric):
            answers[key := evaluation["interaction_id"]] = evaluation
            print(f"{len(answers)} of {len(missing)}: {evaluation['seconds']:.1f} s", file=sys.stderr)
            if not evaluation["error_code"]:
                (cache / key).write_text(json.dumps(evaluation))
    if len(answers) < len(missing):
        sys.exit("afterword grade stopped early.")
    return [answers.get(path.name) or json.loads(path.read_text()) for path in paths]


def run_afterword(conversations, rubric):
    with tempfile.TemporaryDirectory() as folder:
        rubric_file, file = Path(folder, "rubric.json"), Path(folder, "conversations.jsonl")
        rubric_file.write_text(json.dumps(rubric))
        file.write_text(
            "".join(json.dumps({"id": k, "messages": m}) + "\n" for k, m in conversations.items())
        )
        command = [sys.executable, "-m", "afterword", "grade", file, "--rubric", rubric_file, "--json"]
        last = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            for line in process.stdout:
                seconds, last = time.monotonic() - last, time.monotonic()
                yield json.loads(line) | {"seconds": seconds}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("rubric", type=Path)
    parser.add_argument("--first", type=int, help="take only this many conversations")
    parser.add_argument("--max-characters", type=int, help="leave out conversations with more text")
    parser.add_argument("--leave-out", nargs="+", default=[], metavar="ID", help="such as those tuned on")
    parser.add_argument("--criteria-only", action="store_true", help="save time on tags and data points")
    parser.add_argument("--cache", type=Path, default=user_cache_path("afterword", False) / "accuracy")
    options = parser.parse_args()

    records = [json.loads(line) for line in options.labelled.read_bytes().splitlines() if line.strip()]
    if limit := options.max_characters:
        records = [r for r in records if sum(len(m.get("content") or "") for m in r["messages"]) <= limit]
    records = [record for record in records if record.get("id") not in options.leave_out][: options.first]
    rubric = yaml.safe_load(options.rubric.read_bytes())
    if options.criteria_only:
        rubric |= {"tags": [], "data_points": [], "include_auto_tags": False}

    evaluations = grade(records, rubric, cache_for(rubric, options.cache))
    print(f"{evaluations[0]['model_name']} on {len(records)} conversations of {options.labelled.name}")
    for topic, groups in decisions_by_topic(records, evaluations, rubric.get("criteria", [])).items():
        print(f"{topic}: {describe(groups)}")
    seconds = [evaluation["seconds"] for evaluation in evaluations]
    print(f"Time: {sum(seconds):.0f} s, loading included; median {median(seconds):.1f} s a conversation")
    if used := (times := os.times()).children_user + times.children_system:
        print(f"CPU in this run: {used:.0f} s")


if __name__ == "__main__":
    main()
