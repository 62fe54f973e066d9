from typing import Any

from django.http import Http404, HttpRequest
from ninja import Router, Status
from pydantic import BaseModel, Field

from afterword.server.grading.trials import plans, runner
from afterword.server.grading.trials.models import Trial
from afterword.server.grading.trials.report import TrialReport, report_of
from afterword.server.platform.accounts.key_auth import READER
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.rubrics.versions import current_version

router = Router(tags=["Trials"])


class TrialRequest(BaseModel):
    dry_run: bool = Field(
        default=False, description="Only plan the trial and return its cost. You can start it later."
    )


class CriteriaTrialRequest(TrialRequest):
    criteria: list[Any] = Field(description="The whole list, as it would be sent to the evaluation config.")
    conversations: int = Field(default=20, ge=1, le=plans.MAX_CONVERSATIONS)


class JudgesTrialRequest(TrialRequest):
    judges: list[str] = Field(description="Two of the `models` in the evaluation options.")
    conversations: int = Field(default=plans.MAX_CONVERSATIONS, ge=1, le=plans.MAX_CONVERSATIONS)


class DraftTrialRequest(TrialRequest):
    instructions: str | None = Field(default=None, description="By default, the agent's policy.")


class TrialReply(BaseModel):
    trial: TrialReport


@router.post("/agents/{agent_id}/trials/criteria", response={202: TrialReply})
def try_criteria(request: HttpRequest, agent_id: str, body: CriteriaTrialRequest) -> Status[TrialReply]:
    """Shows which recent grades a change to the criteria would flip. It saves nothing and alerts no one."""
    return _start_and_report(
        plans.try_criteria(find_agent(agent_id), body.criteria, body.conversations), body
    )


@router.post("/agents/{agent_id}/trials/judges", response={202: TrialReply})
def compare_judges(request: HttpRequest, agent_id: str, body: JudgesTrialRequest) -> Status[TrialReply]:
    """Compares two judges on the labelled conversations, by agreement, cost and time."""
    return _start_and_report(
        plans.compare_judges(find_agent(agent_id), body.judges, body.conversations), body
    )


@router.post("/agents/{agent_id}/trials/draft", response={202: TrialReply})
def draft_rubric(request: HttpRequest, agent_id: str, body: DraftTrialRequest) -> Status[TrialReply]:
    """Proposes criteria for the clauses of a policy. To use them, send them to the evaluation config."""
    agent = find_agent(agent_id)
    own = current_version(agent.id).config.policy or agent.version.prompt
    return _start_and_report(
        plans.draft_rubric(agent, own if body.instructions is None else body.instructions), body
    )


@router.get("/agents/{agent_id}/trials/{int:trial_id}", response=TrialReply, auth=READER)
def get_trial(request: HttpRequest, agent_id: str, trial_id: int) -> TrialReply:
    """Returns the trial's progress and its results so far."""
    return TrialReply(trial=report_of(_find(agent_id, trial_id)))


@router.post("/agents/{agent_id}/trials/{int:trial_id}/start", response={202: TrialReply})
def start_trial(request: HttpRequest, agent_id: str, trial_id: int) -> Status[TrialReply]:
    """Starts a planned trial. This is safe to retry. Answers 402 without credits, and 409 if outdated."""
    return _start_and_report(_find(agent_id, trial_id), TrialRequest())


@router.post("/agents/{agent_id}/trials/{int:trial_id}/stop", response=TrialReply)
def stop_trial(request: HttpRequest, agent_id: str, trial_id: int) -> TrialReply:
    """Stops a trial, and returns its results so far."""
    runner.stop(trial := _find(agent_id, trial_id))
    return TrialReply(trial=report_of(trial))


def _start_and_report(trial: Trial, body: TrialRequest) -> Status[TrialReply]:
    if not body.dry_run:
        runner.start(trial)
    return Status(202, TrialReply(trial=report_of(trial)))


def _find(agent_id: str, trial_id: int) -> Trial:
    if not (trial := Trial.objects.filter(agent=find_agent(agent_id), pk=trial_id, question=None).first()):
        raise Http404(f"The agent {agent_id} has no trial with the id {trial_id}.")
    return trial
