"""How often is the judge that AFTERWORD_JUDGE names right, on labelled conversations?

    python benchmarks/accuracy.py red_lines everyday planted
    python benchmarks/accuracy.py dialogues.jsonl --first 30 --labels 20

Each line of NAME.jsonl is a conversation with an `id` and `labels`, and NAME.rubric.json lies beside it. The
`label_key` (else the name) of a criterion or data point names its label; a criterion's is true when it holds.
`tags` lists the right tags, `outcome_success` is true or false, and `sentiment` is negative or anything else.
A label that is absent is not scored.

Half of the conversations are for tuning. Figures to publish come from the other half, which is the default.
"""

import argparse
import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from accuracy_parts import report, sets
from accuracy_parts.answers import EmbeddedAnswers, HostedAnswers
from accuracy_parts.figures import describe
from labelled import file as labelled_file
from platformdirs import user_cache_path

from afterword.core.labelled_example import labelled_example_from
from afterword.core.verdict import Outcome
from afterword.judge.base import Case
from afterword.judge.spec import JudgeSpec
from afterword.settings import load_settings

AREAS = ("criteria", "tags", "data_points")
LABELS = {True: Outcome.SUCCESS, False: Outcome.FAILURE, sets.NOT_APPLICABLE: Outcome.UNKNOWN}


def judge_all(answers, cases):
    for number, case in enumerate(cases, 1):
        print(f"{number} of {len(cases)}", end="\r", file=sys.stderr)
        yield answers.judge(case)


def taught(labelled, cases, verdicts, count):
    """Each case again, with the labels of the `count` conversations that follow it. Never its own."""
    for place, case in enumerate(cases):
        examples = defaultdict(list)
        for other in [*range(place + 1, len(cases)), *range(place)][:count]:
            example = labelled.examples[other]
            for result in verdicts[other].criteria_results:
                if label := LABELS.get(example.labels[labelled.label_keys[result.id]]):
                    examples[result.id].append(labelled_example_from(example.messages, result, label))
        yield Case(case.messages, case.rubric, examples=dict(examples))


def measure(answers, labelled, options):
    """Prints a set's figures, and gives its decisions on criteria for each number of labels."""
    rubrics = [labelled.rubric_for(example, options.areas) for example in labelled.examples]
    cases = [Case(e.messages, rubric) for e, rubric in zip(labelled.examples, rubrics, strict=True)]
    judged = list(judge_all(answers, cases))
    runs = {0: [each.verdict for each in judged]}
    if options.labels:
        again = list(taught(labelled, cases, runs[0], options.labels))
        runs[options.labels] = [each.verdict for each in judge_all(answers, again)]

    print(f"\n{labelled.name}: {len(cases)} conversations")
    decisions = {count: report.criteria(labelled, rubrics, verdicts) for count, verdicts in runs.items()}
    for count, groups in decisions.items():
        if groups:
            print(f"Criteria, {count} labels: {describe(groups)}", *report.by_criterion(groups), sep="\n")
    print(*report.other_areas(labelled, rubrics, runs[0]), report.cost(judged), sep="\n", flush=True)
    return decisions


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "sets",
        nargs="+",
        type=lambda name: name if name in sets.OWN else labelled_file(name),
        help=f"NAME.jsonl, or one of: {', '.join(sets.OWN)}",
    )
    parser.add_argument("--part", choices=("report", "tune"), default="report")
    parser.add_argument(
        "--first", type=int, nargs="+", help="so many conversations: one number, or one a set"
    )
    parser.add_argument("--max-characters", type=int, help="leave out conversations with more text")
    parser.add_argument("--areas", nargs="*", choices=AREAS, default=AREAS, help="ask only about these")
    parser.add_argument("--labels", type=int, help="measure again, with so many labels for each criterion")
    parser.add_argument("--cache", type=Path, default=user_cache_path("afterword", False) / "accuracy")
    options = parser.parse_args()

    spec = JudgeSpec.from_settings(settings := load_settings())
    if spec.is_embedded:
        answers = EmbeddedAnswers(spec, options.cache)
    else:
        answers = HostedAnswers(spec, settings, options.cache)
    print(f"{spec.name}, on the part for {'tuning' if options.part == 'tune' else 'reporting'}")
    pooled = defaultdict(list)
    with closing(answers):
        for place, name in enumerate(options.sets):
            first = options.first and options.first[place % len(options.first)]
            labelled = sets.load(name).narrowed(options.part, first, options.max_characters)
            if not labelled.examples:
                sys.exit(f"{name} has no such conversations.")
            for count, groups in measure(answers, labelled, options).items():
                pooled[count] += groups
    for count, groups in pooled.items():
        if groups and len(options.sets) > 1:
            print(f"\nAll sets, {count} labels: {describe(groups)}")


if __name__ == "__main__":
    main()
