from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel

from afterword.core.errors import InputError, parse
from afterword.core.evaluation import ErrorCode, reason_not_to_score
from afterword.core.scorer import Dimension, Scorecard, Scoring, Subject
from afterword.formats.conversations import conversations_in
from afterword.server.grading.scorers import services
from afterword.server.grading.scorers.models import Scorer, ScoreRequest
from afterword.server.platform.accounts.key_auth import READER
from afterword.server.platform.web.api import ApiError, documented_body
from afterword.server.platform.web.parameters import read_body
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Scorer"])

Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the scores, at most.")]
_DIMENSIONS = [{"name": "Tone", "description": "Polite and warm.", "weight": 2}, {"name": "Brevity"}]


class ScoringReply(BaseModel):
    scoring: Scoring
    credit_cost: int


class ScorerOut(BaseModel):
    name: str
    dimensions: list[Dimension]

    @classmethod
    def of(cls, scorer: Scorer) -> "ScorerOut":
        return cls(name=scorer.name, dimensions=scorer.dimensions)


class ScorerReply(BaseModel):
    scorer: ScorerOut


class ScorerList(BaseModel):
    scorers: list[ScorerOut]


_REPLIES = {200: ScoringReply, 202: ScoringReply}


@router.post(
    "/agents/{agent_id}/score",
    response=_REPLIES,
    openapi_extra=documented_body({"text": "It arrives on Friday.", "dimensions": _DIMENSIONS}),
)
def score(request: HttpRequest, agent_id: str, wait: Wait = 30) -> Status[ScoringReply]:
    """Scores a `text` or `messages`, on `dimensions` or by the name of a saved `scorer`.

    A 200 has the scores. A 202 has the scoring's `id`, for fetching them later. A 502 means the judge failed.
    """
    agent, body = find_agent(agent_id), read_body(request, Scorecard, "text", "messages", "scorer")
    card, (field, subject) = _card(agent, body), _subject(body)
    try:
        queued = services.request_score(agent, card, subject)
    except InputError as error:
        raise error.within(field) from None
    return _reply(services.await_score(agent, str(queued.public_id), wait))


@router.get("/agents/{agent_id}/scorings/{scoring_id}", response=_REPLIES, auth=READER)
def get_scoring(request: HttpRequest, agent_id: str, scoring_id: str, wait: Wait = 0) -> Status[ScoringReply]:
    """Returns the same reply as the request to score. A finished scoring is kept for a day."""
    return _reply(services.await_score(find_agent(agent_id), scoring_id, wait))


@router.get("/agents/{agent_id}/scorers", response=ScorerList, auth=READER)
def list_scorers(request: HttpRequest, agent_id: str) -> ScorerList:
    """Lists the agent's scorers, which are saved sets of dimensions for scoring a text."""
    return ScorerList(scorers=[ScorerOut.of(scorer) for scorer in find_agent(agent_id).scorers.all()])


@router.get("/agents/{agent_id}/scorers/{path:name}", response=ScorerReply, auth=READER)
def get_scorer(request: HttpRequest, agent_id: str, name: str) -> ScorerReply:
    """The reply can be saved as a file for `afterword score --dimensions`."""
    return ScorerReply(scorer=ScorerOut.of(services.find_scorer(find_agent(agent_id), name)))


@router.put(
    "/agents/{agent_id}/scorers/{path:name}",
    response=ScorerReply,
    openapi_extra=documented_body({"dimensions": _DIMENSIONS}),
)
def save_scorer(request: HttpRequest, agent_id: str, name: str) -> ScorerReply:
    """Saves a set of dimensions under this name, replacing any scorer that has the name."""
    agent = find_agent(agent_id)
    old = agent.scorers.filter(name=name.strip()).values_list("pk", flat=True).first()
    saved = services.save_scorer(agent, read_body(request, Scorecard, "name") | {"name": name}, old)
    return ScorerReply(scorer=ScorerOut.of(saved))


@router.delete("/agents/{agent_id}/scorers/{path:name}", response={204: None})
def delete_scorer(request: HttpRequest, agent_id: str, name: str) -> Status[None]:
    """Deletes the scorer that has this name."""
    services.find_scorer(find_agent(agent_id), name).delete()
    return Status(204, None)


def _one_of(body: dict[str, Any], first: str, second: str) -> str:
    given = [field for field in (first, second) if body.get(field) is not None]
    if len(given) != 1:
        raise InputError.at("body", f"should have either {first} or {second}")
    return given[0]


def _card(agent: Agent, body: dict[str, Any]) -> Scorecard:
    if _one_of(body, "dimensions", "scorer") == "scorer":
        return services.find_scorer(agent, str(body["scorer"])).card
    return parse(Scorecard, {"dimensions": body["dimensions"]})


def _subject(body: dict[str, Any]) -> tuple[str, Subject]:
    if _one_of(body, "text", "messages") == "messages":
        conversation = conversations_in({"messages": body["messages"]})[0]
        if code := reason_not_to_score(conversation):
            raise InputError.at("messages", f"are not scored. {code.explanation}")
        return "messages", conversation.messages
    if not isinstance(body["text"], str):
        raise InputError.at("text", "should be a string")
    return "text", body["text"]


def _reply(request: ScoreRequest) -> Status[ScoringReply]:
    scoring = request.scoring
    if code := scoring.error_code:
        raise ApiError(402 if code is ErrorCode.NO_CREDITS else 502, code, str(scoring.error_message))
    return Status(
        200 if request.finished_at else 202, ScoringReply(scoring=scoring, credit_cost=request.credits)
    )
