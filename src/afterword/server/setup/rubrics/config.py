"""An agent's evaluation config: its rubric, when it is applied, and by which judge."""

from enum import StrEnum

from pydantic import Field

from afterword.core.conversation import Identifier
from afterword.core.rubric import Rubric
from afterword.core.sampling import Sampling

DEBOUNCE_SECONDS = 60


class Frequency(StrEnum):
    PER_TURN = "per_turn"
    DEBOUNCED = "debounced"
    MANUAL = "manual"


class EvaluationConfig(Rubric):
    enabled: bool = True
    model_name: Identifier | None = None  # None follows the installation's default judge.
    frequency: Frequency = Frequency.PER_TURN
    sampling: Sampling = Field(default=Sampling(), exclude_if=lambda sampling: sampling == Sampling())
