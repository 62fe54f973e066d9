"""The result of replaying a golden."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from math import comb
from statistics import fmean
from typing import Annotated, Literal

from pydantic import BaseModel, Field, computed_field

from afterword.core.conversation import Conversation
from afterword.core.golden.events import Event
from afterword.core.golden.golden import ReplayMode
from afterword.core.text import Text

Subject = Literal["text", "agent", "tool_call", "tool_response", "transfer", "variables", "conversation"]


class GoldenOutcome(StrEnum):
    # These are in order of precedence: `of` returns the first one that any part has.
    ERROR = "ERROR"
    FAIL = "FAIL"
    PASS = "PASS"
    SKIPPED = "SKIPPED"

    @classmethod
    def of(cls, parts: Iterable["GoldenOutcome"]) -> "GoldenOutcome":
        return min(parts, key=list(cls).index, default=cls.SKIPPED)


class ReplayCheck(BaseModel):
    """One expectation and what actually happened. An unexpected call has an empty `expected`."""

    subject: Subject
    outcome: GoldenOutcome
    expected: Text = ""
    actual: Text = ""
    message: Text = ""
    note: Text = ""
    similarity: int | None = None


class TurnResult(BaseModel):
    turn_index: int
    outcome: GoldenOutcome = GoldenOutcome.SKIPPED
    events: list[Annotated[Event, Field(discriminator="kind")]] = []
    checks: list[ReplayCheck] = []


class JudgeUsage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: Decimal | None = None  # None until a model with a known price has answered.


class Replay(BaseModel):
    """One run of a golden. `checks` are those about the whole conversation."""

    outcome: GoldenOutcome = GoldenOutcome.SKIPPED
    replay: ReplayMode
    turns: list[TurnResult] = []
    checks: list[ReplayCheck] = []
    error: Text | None = None
    conversation: Conversation | None = None
    judge_usage: JudgeUsage = Field(default_factory=JudgeUsage)
    seconds: float = 0


class GoldenResult(BaseModel):
    """A golden passes when every one of its replays does."""

    display_name: str
    evaluation_id: str
    replays: list[Replay] = Field(min_length=1)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> GoldenOutcome:
        return GoldenOutcome.of(replay.outcome for replay in self.replays)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passes(self) -> int:
        return sum(replay.outcome is GoldenOutcome.PASS for replay in self.replays)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def flaky(self) -> bool:
        return {GoldenOutcome.PASS, GoldenOutcome.FAIL} <= {replay.outcome for replay in self.replays}

    @property
    def deciding(self) -> Replay:
        """Return the first replay whose outcome is the overall outcome."""
        return next(replay for replay in self.replays if replay.outcome is self.outcome)


def pass_hat_k(results: Sequence[GoldenResult], k: int) -> float | None:
    """Estimate pass^k, the probability that k replays of a golden all pass.

    It is the mean of the unbiased estimate C(passes, k) / C(n, k) over goldens with n >= k replays that
    passed or failed.
    """
    chances = []
    for result in results:
        verdicts = sum(
            replay.outcome in (GoldenOutcome.PASS, GoldenOutcome.FAIL) for replay in result.replays
        )
        if verdicts >= k:
            chances.append(comb(result.passes, k) / comb(verdicts, k))
    return fmean(chances) if chances else None
