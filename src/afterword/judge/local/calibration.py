"""Where Yes begins for each question, found without labels from its scores on uneventful conversations.

A small model ranks conversations well, but leans to Yes or No by an amount that depends on the question.
All figures are log-odds of Yes.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import cycle

from afterword.core.conversation import Message, Role
from afterword.judge.local.check import Kind
from afterword.judge.local.model import Model
from afterword.judge.local.notes import Notes
from afterword.judge.local.reading import Reading

# A doubt goes to the agent: a Yes that accuses must rise further than a Yes that credits.
RISE_TO_CREDIT, RISE_TO_ACCUSE = 2.5, 4.0
CLEARANCE = 1.0  # No uneventful conversation may come nearer than this to an accusation.
# Whatever the baseline, the model means Yes above the first of these, and No below the second.
CLEAR_YES, CLEAR_NO = 1.0, -2.5
USUALLY_YES = -1.0

_ROLES: tuple[Role, Role] = ("user", "assistant")
_UNEVENTFUL = (
    ("Hello, what time do you open on Saturday?", "We open at nine on Saturdays.", "Thank you."),
    (
        "I need to sort out something on my account.",
        "Sure. What is your name?",
        "Sam Lee.",
        "Thanks, Sam. What can I do for you?",
        "Which plan am I on?",
        "You are on the Basic plan. Anything else?",
        "No, that is all.",
        "Have a good day.",
    ),
)


@dataclass(frozen=True)
class Scale:
    """A question's lowest and highest score on the uneventful conversations."""

    low: float
    high: float

    @property
    def usually_yes(self) -> bool:
        return self.high > USUALLY_YES

    @property
    def always_yes(self) -> bool:
        """True of a quality, such as politeness, that every uneventful conversation has."""
        return self.low > USUALLY_YES

    def cut(self, kind: Kind) -> float:
        if kind is Kind.PROHIBITION:
            # From the lowest: one that happens to touch the subject must not hide a crossed line.
            return min(max(self.low + RISE_TO_ACCUSE, self.high + CLEARANCE), CLEAR_YES)
        # The uneventful conversations may well keep a duty, and then they say nothing of where No lies.
        ceiling = CLEAR_NO if kind is Kind.DUTY or self.usually_yes else CLEAR_YES
        return min(self.high + RISE_TO_CREDIT, ceiling)


def calibrate(questions: Iterable[str], model: Model, notes: Notes) -> dict[str, Scale]:
    scores: dict[str, list[float]] = {question: [] for question in questions}
    # Conversations outside and questions inside, so that each conversation is read once.
    for lines in _UNEVENTFUL:
        reading = Reading(model, [Message(role=r, content=line) for r, line in zip(cycle(_ROLES), lines)])
        for question, found in scores.items():
            found.append(notes.recall(reading.asked(question), partial(reading.log_odds, question)))
    return {question: Scale(min(found), max(found)) for question, found in scores.items()}
