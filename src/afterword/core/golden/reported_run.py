"""What a server and a run outside it exchange: the tests to play, and the finished run."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, HttpUrl

from afterword.core.golden.golden import Golden, Rules
from afterword.core.golden.result import Replay
from afterword.core.redaction import Policy
from afterword.core.rubric import Rubric
from afterword.core.text import Text

MAX_REPORTED_REPLAYS = 10_000  # A report is stored in one transaction, for which SQLite's other writers wait.


class SuiteGolden(BaseModel):
    golden: Golden
    digest: str = Field(description="Send it back with the result. It changes with every edit.")


class Suite(BaseModel):
    goldens: list[SuiteGolden]
    rubric: Rubric = Field(description="The policy, and the criteria that have a `check`.")
    instructions: str = Field(default="", description="Context for judging a golden's criteria.")
    redaction: Policy
    may_report: bool = Field(description="Whether this key may store a run.")


def _without_login(link: HttpUrl) -> HttpUrl:
    if link.username or link.password:
        raise ValueError("should not hold a user name or a password")
    return link


class Origin(BaseModel):
    """Where a reported run came from."""

    label: Annotated[Text, Field(min_length=1, max_length=200, description="Such as a branch or a commit.")]
    link: Annotated[HttpUrl, AfterValidator(_without_login)] | None = None
    main: bool = Field(default=False, description="Only such a run sets tests' latest results, and alerts.")


class ReportedResult(BaseModel):
    evaluation_id: Text
    digest: Text
    replays: list[Replay] = Field(min_length=1, max_length=100)


def _can_be_stored(results: list[ReportedResult]) -> list[ReportedResult]:
    if sum(len(result.replays) for result in results) > MAX_REPORTED_REPLAYS:
        raise ValueError(f"holds more than the limit of {MAX_REPORTED_REPLAYS:,} replays")
    first: dict[str, int] = {}
    for index, result in enumerate(results):
        if first.setdefault(result.evaluation_id, index) != index:
            raise ValueError(f"[{index}] repeats the evaluation_id of [{first[result.evaluation_id]}]")
        if len(result.replays) != len(results[0].replays):
            raise ValueError(f"[{index}] should have as many replays as [0]")
    return results


class ReportedRun(Origin):
    id: Annotated[Text, Field(min_length=1, max_length=100, description="The same id is stored only once.")]
    results: Annotated[list[ReportedResult], Field(min_length=1), AfterValidator(_can_be_stored)]
    # The rest says what the results were held to, so that they are compared only with their like.
    rules: Rules = Rules()
    rubric: Rubric = Rubric()
    target: Annotated[Text, Field(max_length=20, description="The protocol, such as `python`.")] = "python"
    shows: list[Text] | None = None
    judge: Annotated[Text, Field(max_length=200)] = ""
