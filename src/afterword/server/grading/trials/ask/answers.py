"""Sorts the judge's answers to a question, and estimates the count for all matching conversations."""

import math
from dataclasses import dataclass, field

from afterword.core.statistics.rate import Rate
from afterword.core.verdict import Outcome
from afterword.server.grading.trials.models import Question, TrialStep


@dataclass(frozen=True)
class Count:
    value: int
    low: int
    high: int


def estimate_count(yes: int, no: int, drawn: int, total: int) -> Count | None:
    """Estimate the number of Yes among `total`, from a random sample. Return None without a sure answer.

    The 95% interval is Wilson's, with the finite population correction. A drawn conversation without a sure
    answer counts as No for the lower end and as Yes for the upper.
    """
    if not yes + no:
        return None
    if drawn == total:
        return Count(yes, yes, total - no)
    gain = (total - 1) / (total - drawn)  # The sample is as precise as one this many times its size.
    low = Rate(math.floor(yes * gain), math.ceil(drawn * gain)).interval()[0]
    high = 1 - Rate(math.floor(no * gain), math.ceil(drawn * gain)).interval()[0]
    value = round(total * yes / (yes + no))
    return Count(value, max(round(low * total), yes), min(round(high * total), total - no))


@dataclass
class Answers:
    total: int  # The conversations that match, read or not.
    drawn: int = 0  # Those in the samples that were started.
    yes: list[TrialStep] = field(default_factory=list)
    unsure: list[TrialStep] = field(default_factory=list)
    no: int = 0
    errors: dict[str, int] = field(default_factory=dict)  # Each error, with its number of conversations.
    waiting: int = 0  # Drawn but not read: still queued, or stopped.
    credits: int = 0

    @property
    def done(self) -> int:
        return self.drawn - self.waiting

    @property
    def failed(self) -> int:
        return sum(self.errors.values())

    @property
    def unanswered(self) -> int:
        """The number of conversations that another sample could read."""
        return self.total - len(self.yes) - len(self.unsure) - self.no

    @property
    def count(self) -> Count | None:
        return estimate_count(len(self.yes), self.no, self.drawn, self.total)


def answers_to(question: Question) -> Answers:
    rows = TrialStep.objects.filter(trial__question=question)
    answers = Answers(question.undrawn + rows.values("conversation").distinct().count())
    steps = list(rows.exclude(trial__started_at=None).select_related("conversation").order_by("pk"))
    answers.credits = sum(step.credits for step in steps)
    for step in {step.conversation_id: step for step in steps}.values():  # A retry replaces a failure.
        answers.drawn += 1
        if not step.done:
            answers.waiting += 1
        elif step.error:
            answers.errors[step.error] = answers.errors.get(step.error, 0) + 1
        elif (result := step.result.results[0]).unsure or result.quote_not_found:
            answers.unsure.append(step)
        elif result.result is Outcome.FAILURE:  # See `criterion_for`.
            answers.yes.append(step)
        else:
            answers.no += 1
    return answers
