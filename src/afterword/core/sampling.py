"""Decide which conversations a judge reads, when it cannot read them all.

Each conversation has a fixed number between 0 and 1, and is drawn if that is below the probability in force.
The probability is the owner's rate, lowered as far as needed for the daily budget to last until midnight.
"""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from afterword.core.metadata import NOT_SEGMENTS, matching_pairs, value_as_text

MAX_BUDGET = 1_000_000
MAX_RULES = 50
MAX_RULE_TEXT = 200
MIN_PROBABILITY = 0.0001  # This bounds a conversation's weight.
# The share of the budget that the sample keeps when `always` needs it all. Without one there are no rates.
SAMPLE_SHARE = 0.05
# An hour with fewer conversations than this says too little about how today compares with yesterday.
_BUSY_HOUR = 20


class _Settings(BaseModel):
    # A key that was ignored could be meant as a limit or a condition.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class AlwaysRule(_Settings):
    """Matches the conversations whose metadata has all of these values, as a list's filters would."""

    metadata: dict[str, Any]

    @field_validator("metadata")
    @classmethod
    def _has_plain_values(cls, metadata: dict[str, Any]) -> dict[str, Any]:
        if not metadata:
            raise ValueError("should name a key and its value, such as {plan: gold}")
        for key, value in metadata.items():
            if key.partition(".")[0] in NOT_SEGMENTS:
                raise ValueError(f"{key!r:.60} only says where a conversation came from, and matches nothing")
            if not isinstance(value, str | int) and not (isinstance(value, float) and math.isfinite(value)):
                raise ValueError(f"the value of {key!r:.60} should be text, a number, true or false")
            if any(
                not 0 < len(t) <= MAX_RULE_TEXT or not t.isprintable() for t in (key, value_as_text(value))
            ):
                raise ValueError(
                    f"{key!r:.60} and its value should each be one line of 1 to {MAX_RULE_TEXT} characters"
                )
        return metadata

    def __str__(self) -> str:
        return " and ".join(f"{key} = {value_as_text(value)}" for key, value in self.metadata.items())

    @property
    def pairs(self) -> set[tuple[str, str]]:
        """Its values as text, so that the 3 typed into a page matches a number or a string."""
        return {(key, value_as_text(value)) for key, value in self.metadata.items()}


class Sampling(_Settings):
    """Which of an agent's conversations are judged. By default, all of them are."""

    rate: Annotated[float, Field(ge=0, le=1, strict=True)] = 1.0
    always: list[AlwaysRule] = Field(default=[], max_length=MAX_RULES)
    daily_budget_usd: Annotated[float, Field(ge=0, le=MAX_BUDGET, strict=True)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _null_is_the_default(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: v for key, v in data.items() if v is not None or key not in cls.model_fields}
        return {} if data is None else data

    @field_validator("rate")
    @classmethod
    def _can_be_weighted(cls, rate: float) -> float:
        if 0 < rate < MIN_PROBABILITY:
            raise ValueError(f"should be 0, or at least {MIN_PROBABILITY} ({MIN_PROBABILITY:.2%})")
        return rate

    @property
    def is_on(self) -> bool:
        return self.rate < 1 or self.daily_budget_usd is not None

    def always_judges(self, metadata: Mapping[str, Any]) -> bool:
        found = matching_pairs(metadata) if self.always else set()
        return any(rule.pairs <= found for rule in self.always)


def position_of(agent_id: str, conversation_id: str) -> float:
    """Return a conversation's number. It is a hash, so a resend and another worker get the same."""
    digest = hashlib.sha256(json.dumps([agent_id, conversation_id]).encode()).digest()
    return int.from_bytes(digest[:6]) / 2**48


def weight_of(probability: float | None, drawn: bool | None, is_critical_by_code: bool = False) -> float:
    """Return how many conversations one stands for in a rate.

    One that was not drawn stands for none, even if a person has it judged: the drawn ones stand for it.
    Pass `is_critical_by_code` for the rates of grades: such a grade needs no draw, so it stands for itself.
    With a probability of 0 it does not, since nothing would stand for the passes that came with it.
    """
    if probability is None or (probability and is_critical_by_code):
        return 1
    return 1 / probability if drawn else 0


@dataclass(frozen=True)
class Forecast:
    """What an agent's traffic is expected to ask of the rest of today's budget."""

    conversations: float  # Those that wait now, and those still to come.
    always_share: float  # The share of them that an `always` rule matches.
    cost: float  # Of judging one, with its later turns and rechecks.

    def probability(self, rate: float, left: float) -> float:
        """Return the highest probability, up to `rate`, at which the amount `left` lasts the day."""
        everything = max(self.conversations, 1) * self.cost
        for_sample = max(left - everything * self.always_share, left * SAMPLE_SHARE)
        if not (of_the_rest := everything * (1 - self.always_share)):
            return rate
        return min(rate, max(for_sample / of_the_rest, MIN_PROBABILITY))


def still_to_come(
    last_hour: int, hours_left: float, same_hour_yesterday: int, rest_of_yesterday: int
) -> float:
    """Forecast the rest of today's conversations: by yesterday's rhythm, or else at the present pace."""
    if same_hour_yesterday >= _BUSY_HOUR and rest_of_yesterday:
        return rest_of_yesterday * max(last_hour, _BUSY_HOUR) / same_hour_yesterday
    return max(last_hour * hours_left, rest_of_yesterday)
