"""The API's route that makes tests from failures."""

from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from afterword.core.errors import InputError
from afterword.core.text import Text
from afterword.server.grading.evaluations.api import Conditions
from afterword.server.improvement.goldens import failures
from afterword.server.improvement.goldens.api import GoldenList, GoldenReply
from afterword.server.monitoring.issues.triage import find_issue
from afterword.server.platform.accounts.key_auth import READER, key_author
from afterword.server.platform.web.forms import is_id, mark_unchanged
from afterword.server.platform.web.paging import Paging
from afterword.server.setup.agents.services import find_agent

router = Router(tags=["Golden tests"])


class FailureChoice(Conditions):
    model_config = ConfigDict(extra="forbid")  # A misspelled filter would choose every conversation.

    metadata: dict[Text, Text] = Field(default={}, description="The value that each key must have.")
    dry_run: bool = False
    cursor: str | None = None


class LeftOutReply(BaseModel):
    conversation_id: str
    reason: str


class FailureTests(BaseModel):
    dry_run: bool
    goldens: list[dict[str, Any]] = Field(description="The new tests.")
    left_out: list[LeftOutReply]
    cut_short: bool = Field(description="A limit was reached. The same request will make more.")
    next_cursor: str | None = Field(description="For older conversations.")


@router.post("/agents/{agent_id}/goldens/from-failures", response={200: FailureTests, 201: FailureTests})
def make_tests_from_failures(
    request: HttpRequest, agent_id: str, choice: FailureChoice
) -> Status[FailureTests]:
    """Makes a test for each distinct failure of an `issue`, or of the conversations that filters choose.

    The filters are those of the list of evaluations. Sending this again adds only what is new.
    """
    agent = find_agent(agent_id)
    selection = choice.selection(request, agent.id)
    if choice.issue:
        if not is_id(choice.issue):
            raise InputError.at("issue", "should be an issue's id, which is a number")
        selection.issue = find_issue(int(choice.issue), agent.id).key
    selection.metadata = choice.metadata
    plan = failures.plan_for(selection, choice.cursor)
    offers = plan.offers if choice.dry_run else failures.save(plan.offers, key_author(request))
    reply = FailureTests(
        dry_run=choice.dry_run,
        goldens=[offer.golden.to_json() for offer in offers],
        left_out=[LeftOutReply(conversation_id=e.source.external_id, reason=e.reason) for e in plan.left_out],
        cut_short=plan.is_cut_short,
        next_cursor=plan.next_cursor,
    )
    if choice.dry_run or not offers:
        mark_unchanged(request)
        return Status(200, reply)
    return Status(201, reply)


@router.get("/agents/{agent_id}/issues/{issue_id}/goldens", response=GoldenList, auth=READER)
def list_issue_goldens(
    request: HttpRequest, agent_id: str, issue_id: int, query: Query[Paging]
) -> GoldenList:
    """Lists the tests that were made from an issue, each with its latest outcome."""
    rows, cursor = query.of(failures.tests_of(find_issue(issue_id, find_agent(agent_id).id)).defer(None))
    return GoldenList(goldens=list(map(GoldenReply.of, rows)), next_cursor=cursor)
