"""Measure how well a judge's answers agree with people's labels."""

from collections import Counter
from dataclasses import dataclass, field

from afterword.core.statistics.rate import Rate
from afterword.core.verdict import Outcome

MIN_LABELS = 10  # A percentage of fewer labels than this misleads, so pages show only the counts.


def agrees(one: Outcome | None, other: Outcome | None) -> bool:
    """Tell whether two answers have the same effect on a grade, as "passed" and "doesn't apply" do.

    None is an unsure answer, which is like no sure one.
    """
    return (one is None, one is Outcome.FAILURE) == (other is None, other is Outcome.FAILURE)


@dataclass(frozen=True)
class Agreement:
    """A confusion matrix of people's labels and the judge's answers, with None for an unsure answer."""

    pairs: Counter[tuple[Outcome, Outcome | None]] = field(default_factory=Counter)

    def add(self, label: Outcome, judged: Outcome | None, number: int = 1) -> None:
        self.pairs[label, judged] += number

    def __add__(self, other: "Agreement") -> "Agreement":
        return Agreement(self.pairs + other.pairs)

    @property
    def labels(self) -> int:
        return self.pairs.total()

    @property
    def unsure(self) -> Rate:
        return Rate(self.labels - self.agreed.count, self.labels)

    @property
    def agreed(self) -> Rate:
        """Return the agreement rate.

        Like the error rates, it counts only answers that the judge was sure of.
        """
        sure = [(agrees(label, judged), number) for (label, judged), number in self.pairs.items() if judged]
        return _share(sure)

    @property
    def misses(self) -> Rate:
        """Return the false negative rate: the share of labelled failures that the judge missed."""
        return self._errors(failed=True)

    @property
    def false_alarms(self) -> Rate:
        """Return the false positive rate: the share of other labels that the judge failed."""
        return self._errors(failed=False)

    def _errors(self, failed: bool) -> Rate:
        return _share(
            [
                ((judged is Outcome.FAILURE) != failed, number)
                for (label, judged), number in self.pairs.items()
                if judged and (label is Outcome.FAILURE) == failed
            ]
        )


def _share(groups: list[tuple[bool, int]]) -> Rate:
    return Rate(sum(number for hit, number in groups if hit), sum(number for _, number in groups))
