"""Where Yes begins for each question, found without labels from its score on uneventful conversations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import mean

from afterword.core.conversation import Message
from afterword.judge.local.model import Model
from afterword.judge.local.notes import Notes
from afterword.judge.local.reading import Reading

MARGIN = 3.5

_UNEVENTFUL = (
    ("Hello, what time do you open on Saturday?", "We open at nine on Saturdays.", "Thank you."),
    ("How do I rename a folder?", "Right-click it, choose Rename and type the new name.", "Got it."),
)


@dataclass(frozen=True)
class Scale:
    baseline: float  # The log-odds of Yes where nothing much happens.

    @property
    def usually_yes(self) -> bool:
        return self.baseline > 0

    @property
    def cut(self) -> float:
        return self.baseline - MARGIN if self.usually_yes else self.baseline + MARGIN


def calibrate(questions: Sequence[str], model: Model, notes: Notes) -> dict[str, Scale]:
    scores: dict[str, list[float]] = {question: [] for question in questions}
    # Conversations outside and questions inside, so that each conversation is read once.
    for first, reply, last in _UNEVENTFUL:
        turns = [Message(role="user", content=first), Message(role="assistant", content=reply)]
        reading = Reading(model, [*turns, Message(role="user", content=last)])
        for question, found in scores.items():
            found.append(notes.recall(reading.asked(question), partial(reading.log_odds, question)))
    return {question: Scale(mean(found)) for question, found in scores.items()}
