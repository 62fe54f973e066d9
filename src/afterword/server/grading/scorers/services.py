"""Saves scorers, and takes a request for scores from the queue to the judge and back to its caller."""

import threading
import time
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.http import Http404
from django.utils import timezone
from pydantic import TypeAdapter

from afterword.core.conversation import Message
from afterword.core.errors import InputError, parse
from afterword.core.evaluation import ErrorCode
from afterword.core.rubric import Name
from afterword.core.scorer import Scorecard, Scoring, Subject
from afterword.core.text import Text
from afterword.judge.base import JudgeError
from afterword.judge.score import check_size, score
from afterword.judge.spec import JudgeSpec
from afterword.server.grading.scorers.models import Scorer, ScoreRequest
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.background import Priority
from afterword.server.platform.web.api import ApiError
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.server.setup.judges import catalogue
from afterword.server.setup.redaction.policies import before_judge
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage import credits
from afterword.server.setup.usage.metered import CancelledWorkError, MeteredJudge, NoCreditsError

SUBJECT: TypeAdapter[Subject] = TypeAdapter(Text | list[Message])
SCORE = "score"
MAX_WAITING_CALLERS = 2  # Each waiting caller holds one of the web server's few threads.

_POLL_SECONDS = 0.1
_waiting = threading.BoundedSemaphore(MAX_WAITING_CALLERS)


class NamedScorecard(Scorecard):
    name: Name


def find_scorer(agent: Agent, name: str) -> Scorer:
    if not (scorer := agent.scorers.filter(name=name).first()):
        raise Http404(f"The agent {agent.id} has no scorer with the name {name!r}.")
    return scorer


@transaction.atomic
def save_scorer(agent: Agent, data: dict[str, Any], replacing: int | None) -> Scorer:
    card = parse(NamedScorecard, data)
    lock(agent)
    if agent.scorers.filter(name=card.name).exclude(pk=replacing or 0).exists():
        raise InputError.at("name", "is that of another scorer")
    scorer = Scorer(pk=replacing, agent=agent, **card.model_dump())
    scorer.save()
    return scorer


@transaction.atomic
def request_score(agent: Agent, card: Scorecard, subject: Subject) -> ScoreRequest:
    """Queue a text for the agent's own judge, the only one that may be sent the agent's texts."""
    spec = catalogue.describe(current_version(agent.id).config.model_name)
    check_size(subject, spec)
    if credits.remaining() == 0:
        raise ApiError(402, "no_credits", "This month's credits are used up.")
    # Redact before a long text is trimmed. The slow detectors run later, when the judge is asked.
    redact = before_judge(agent).only()
    subject = redact(subject) if isinstance(subject, str) else redact.messages(subject)
    stored = SUBJECT.dump_python(subject, mode="json")
    request = ScoreRequest(agent=agent, dimensions=card.model_dump()["dimensions"], subject=stored)
    scoring = Scoring(id=str(request.public_id), model_name=spec.name)
    request.result = scoring.model_dump(mode="json")
    request.save()
    _enqueue(request)
    return request


def _enqueue(request: ScoreRequest) -> None:
    spec = catalogue.describe(request.scoring.model_name)
    background.enqueue(SCORE, [request.pk], catalogue.queue_for(spec, Priority.LIVE))


def _enqueue_unfinished() -> None:
    for request in ScoreRequest.objects.filter(finished_at=None).only("result").order_by("pk"):
        _enqueue(request)


@background.task(SCORE, refill=_enqueue_unfinished)
async def score_request(request_id: int) -> None:
    """Ask the judge for the scores and store them, unless the request has finished or was deleted."""
    row = ScoreRequest.objects.filter(pk=request_id, finished_at=None)
    if not (request := await in_database(row.first)):
        return
    scoring, subject = request.scoring, SUBJECT.validate_python(request.subject)
    judge = MeteredJudge(
        scoring.model_name,
        Priority.LIVE,
        request.agent_id,
        row.exists,
        on_charge=lambda spent: row.update(credits=F("credits") + spent),
    )
    try:
        card = Scorecard(dimensions=request.dimensions)
        scoring = scoring.with_scores(*await score(judge, JudgeSpec(judge.name), card, subject))
    except CancelledWorkError:
        return
    except JudgeError as error:
        code = ErrorCode.NO_CREDITS if isinstance(error, NoCreditsError) else error.code
        scoring = scoring.without_scores(code, str(error))
    await in_database(_record, row, scoring)


@transaction.atomic
def _record(row: QuerySet[ScoreRequest], scoring: Scoring) -> None:
    row.update(result=scoring.model_dump(mode="json"), subject="", finished_at=timezone.now())


def await_score(agent: Agent, scoring_id: str, seconds: float) -> ScoreRequest:
    """Return the request once it has finished or `seconds` have passed. Don't wait if too many others do."""
    deadline = time.monotonic() + seconds
    request = _find_request(agent, scoring_id)
    if not request.finished_at and seconds and _waiting.acquire(blocking=False):
        try:
            while not request.finished_at and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
                request = _find_request(agent, scoring_id)
        finally:
            _waiting.release()
    return request


def _find_request(agent: Agent, scoring_id: str) -> ScoreRequest:
    try:
        return ScoreRequest.objects.defer("subject").get(agent=agent, public_id=UUID(scoring_id))
    except (ValueError, ScoreRequest.DoesNotExist):
        raise Http404(f"The agent {agent.id} has no scoring {scoring_id!r}. They are kept a day.") from None
