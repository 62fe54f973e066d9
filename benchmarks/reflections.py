"""What do Reflections make of the failed conversations in a labelled file, with the judge of AFTERWORD_JUDGE?

    python benchmarks/reflections.py benchmarks/reflections.jsonl

Conversations with the same system message are one agent's, and it is that agent's instructions. Nothing is
graded: code finds the tool failures, and the labels `outcome_success` and `broken_rule` stand in for the
evaluation. The label `failure_summary` is never shown to the model, only printed beside what it found.

Answers are cached by judge and question, so a run that was stopped goes on, and one that is repeated is free.
"""

import argparse
import asyncio
import hashlib
import json
import time
from collections import Counter, defaultdict
from pathlib import Path

import labelled
from platformdirs import user_cache_path

from afterword.core.conversation import Conversation
from afterword.core.evaluation import judged
from afterword.core.proposal import passages_of
from afterword.core.rubric import Rubric
from afterword.core.verdict import CriterionResult, Verdict
from afterword.judge.models import open_judge
from afterword.judge.reflection import gather
from afterword.judge.reflection.notebook import LARGE_MODEL, SMALL_MODEL, EvidenceStatus, Notebook
from afterword.judge.reflection.steps import next_question
from afterword.judge.retry import with_retries
from afterword.judge.spec import JudgeSpec
from afterword.settings import load_settings


async def answer(judge, question, cache, spent):
    asked = [judge.name, question.instructions, question.text, question.reply.model_json_schema()]
    path = cache / hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:24]
    if not path.exists():
        started = time.monotonic()
        given = await with_retries(lambda: judge.ask(question.instructions, question.text, question.reply))
        cost = {"read": given.usage.input_tokens, "written": given.usage.output_tokens}
        cost |= {"questions": 1, "seconds": round(time.monotonic() - started)}
        path.write_text(
            json.dumps({"question": question.text, "reply": given.value.model_dump(), "cost": cost})
        )
    kept = json.loads(path.read_text())
    spent.update(kept["cost"])
    return question.reply(**kept["reply"])


def evaluation_of(record, messages, rubric):
    broken = [c for c in rubric.criteria if c.prompt == record["labels"].get("broken_rule")]
    failures = [CriterionResult.of(criterion, "failure", "", []) for criterion in broken]
    return judged(messages, rubric, Verdict(outcome="failure", criteria_results=failures))


async def reflect(judge, limits, records, cache):
    messages = [Conversation(messages=record["messages"]).messages for record in records]
    rules = dict.fromkeys(filter(None, (record["labels"].get("broken_rule") for record in records)))
    rubric = Rubric(
        criteria=[{"name": f"Rule {n}", "prompt": rule} for n, rule in enumerate(rules)]
    ).with_ids()
    notebook, spent = Notebook(limits, list(passages_of(messages[0][0].content))), Counter()
    results = {n: evaluation_of(record, messages[n], rubric) for n, record in enumerate(records)}
    _, rare = gather.gather(notebook, results, rubric, known=())
    for clue in list(gather.to_be_quoted(notebook)):
        gather.quote(notebook, clue, messages[clue.conversation])
    while spent["questions"] < limits.questions and (question := next_question(notebook)):
        question.note(await answer(judge, question, cache, spent))
    print(f"\n{len(records)} failed conversations, such as {records[0]['id']}; {rare} rare tool errors")
    print(", ".join(f"{number:,} {name}" for name, number in spent.items()))
    return notebook


def report(notebook, records):
    for pattern in notebook.patterns.values():
        sorted_here = len(notebook.evidence_of(pattern, *EvidenceStatus))
        print(f"- {pattern.cause} [{pattern.stage}; {notebook.support(pattern)} of {sorted_here} confirmed]")
        if pattern.passage:
            print(f"    {'Blames' if pattern.passage_is_wrong else 'Passage'}: {pattern.passage.text}")
        if change := pattern.change:
            print(f"    {change.kind.label}, {change.title}: {change.text}")
    for number, record in enumerate(records):
        if summary := record["labels"].get("failure_summary"):
            print(f"{record['id']}\n    Label: {summary}")
            for clue in (clue for clue in notebook.clues if clue.conversation == number):
                print(f"    Found: {clue.cause or clue.label} [{clue.reading}]")


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labelled", type=labelled.file)
    parser.add_argument("--like", metavar="ID", help="only the agent that had this conversation")
    parser.add_argument("--tool-errors-only", action="store_true", help="only conversations that have one")
    parser.add_argument("--cache", type=Path, default=user_cache_path("afterword", False) / "reflections")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)

    agents = defaultdict(list)
    for record in map(json.loads, options.labelled.read_bytes().splitlines()):
        labels = record["labels"]
        if not labels["outcome_success"] and (not options.tool_errors_only or labels["had_tool_failure"]):
            agents[record["messages"][0]["content"]].append(record)
    spec = JudgeSpec.from_settings(settings := load_settings())
    judge, limits = open_judge(spec, settings), SMALL_MODEL if spec.is_embedded else LARGE_MODEL
    try:
        for records in agents.values():
            if options.like in (None, *(record["id"] for record in records)):
                report(await reflect(judge, limits, records, options.cache), records)
    finally:
        await judge.close()


if __name__ == "__main__":
    asyncio.run(main())
