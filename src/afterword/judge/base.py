"""The interface that hosted and embedded judges share."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Generic, Protocol, TypeVar

from pydantic import BaseModel

from afterword.core.conversation import ORIGIN_KEYS, OTHER_FIELDS, Message
from afterword.core.evaluation import ErrorCode
from afterword.core.labelled_example import LabelledExample
from afterword.core.redaction import NOTHING, Redactor
from afterword.core.rubric import Rubric
from afterword.core.text import storable, truncate
from afterword.core.verdict import Verdict
from afterword.judge.limits import MAX_REPLY_TEXT

Value = TypeVar("Value")
Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True)
class Case:
    """A conversation to grade, with everything that the judge is told about it."""

    messages: Sequence[Message]
    rubric: Rubric
    agent_name: str = ""
    agent_description: str = ""
    agent_instructions: str = ""  # Shown only if the conversation has no system message.
    examples: Mapping[str, Sequence[LabelledExample]] = field(
        default_factory=dict
    )  # By criterion id, newest first.
    redactor: Redactor = NOTHING  # Applied to what a model is shown. Code reads the original messages.
    legend: str = ""  # Explains the redaction placeholders in the messages.
    # A judge that decides first and writes afterwards calls this in between, from any thread, with what its
    # model has decided. That verdict is in English, and lacks code's results, data points and suggested tags.
    on_decided: Callable[[Verdict], object] | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)  # For checks and for a hosted judge.
    checked_passages: Sequence[str] = ()  # The passages of the policy that have criteria of their own.
    # The rubric's written policy, as a source for claims. A model is not shown the whole of it for that.
    policy_for_claims: str = ""

    def __post_init__(self) -> None:
        """Leave out a record's unknown text. It may be private, and must not count as support for a claim."""
        if OTHER_FIELDS in self.metadata:
            stated = {key: value for key, value in self.metadata.items() if key != OTHER_FIELDS}
            object.__setattr__(self, "metadata", stated)

    @property
    def metadata_without_links(self) -> dict[str, Any]:
        """The metadata that a judge is shown, and that may support a claim.

        Trace ids mean nothing to a judge, and a link to a recording may be enough to open it.
        """
        return {key: value for key, value in self.metadata.items() if key not in ORIGIN_KEYS}

    @property
    def own_instructions(self) -> str:
        """Return the conversation's system messages."""
        return "\n\n".join(
            dict.fromkeys(m.content for m in self.messages if m.role == "system" and m.content)
        )

    @property
    def policy(self) -> str:
        return self.rubric.policy or self.own_instructions or self.agent_instructions


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: Decimal | None = None  # None for a model with no known price.
    calls: int = 1  # 0 if no model was asked, which costs nothing.


@dataclass(frozen=True)
class Answer(Generic[Value]):
    value: Value
    usage: Usage


class JudgeError(Exception):
    """An attempt to ask the judge gave no usable answer."""

    def __init__(self, code: ErrorCode, message: str, retry_after: float | None = None) -> None:
        super().__init__(truncate(storable(message), MAX_REPLY_TEXT))  # The message may quote a server.
        self.code = code
        self.retry_after = retry_after


class JudgeSetupError(JudgeError):
    """The key, model name or model file is wrong, so retrying cannot help until someone fixes it."""

    def __init__(self, message: str) -> None:
        super().__init__(ErrorCode.JUDGE_UNAVAILABLE, message)


class Judge(Protocol):
    """A model that answers questions.

    Each call is one attempt and raises only `JudgeError`; see `retry.py`.
    """

    name: str
    concurrency: int

    async def evaluate(self, case: Case) -> Answer[Verdict]:
        """Answer the whole rubric for one conversation."""

    async def ask(self, instructions: str, question: str, reply: type[Reply]) -> Answer[Reply]:
        """Answer any other question with an instance of `reply`."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Caller:
    """Tells a shared judge how to treat one caller's requests."""

    is_live: bool = True  # Live requests get a slot before bulk ones.
    # Awaited once a request has its slot. It raises to stop text that was erased meanwhile from being sent.
    before_send: Callable[[], Awaitable[None]] | None = None


DEFAULT_CALLER = Caller()


class SharedJudge(Judge, Protocol):
    """A judge that limits its own calls in flight, so that many callers can use it at once."""

    async def evaluate(self, case: Case, caller: Caller = DEFAULT_CALLER) -> Answer[Verdict]: ...

    async def ask(
        self, instructions: str, question: str, reply: type[Reply], caller: Caller = DEFAULT_CALLER
    ) -> Answer[Reply]: ...


class JudgeWrapper:
    """Base class for a judge that changes `evaluate` and passes everything else on."""

    def __init__(self, judge: SharedJudge) -> None:
        self._judge = judge
        self.name, self.concurrency = judge.name, judge.concurrency

    async def ask(
        self, instructions: str, question: str, reply: type[Reply], caller: Caller = DEFAULT_CALLER
    ) -> Answer[Reply]:
        return await self._judge.ask(instructions, question, reply, caller)

    async def close(self) -> None:
        await self._judge.close()


class Progress(Protocol):
    """A callback for the progress of slow preparation, such as a download. `done` and `total` are bytes."""

    def __call__(self, task: str, done: int, total: int) -> None: ...
