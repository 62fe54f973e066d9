"""Chooses the conversations to teach from, and estimates how long the embedded judge will take over them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import F

from afterword.core.evaluation import Status
from afterword.core.rubric import Rubric
from afterword.core.verdict import CriterionResult, Outcome
from afterword.judge.spec import JudgeSpec
from afterword.server.grading.evaluations.models import MADE_UP, Run
from afterword.server.grading.labels.labelled import labels_of
from afterword.server.grading.teaching.examples import wordings_in
from afterword.server.grading.teaching.models import TaughtExample
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.setup.rubrics.models import RubricVersion

MAX_CONVERSATIONS = 200
RUNS_SEARCHED = 5_000
# The embedded judge's pace on two cores, roughly. It trims a transcript that is longer than `_BYTES_READ`.
_SECONDS_A_CRITERION, _SECONDS_A_KILOBYTE, _BYTES_READ = 0.1, 1.5, 24_000


@dataclass(frozen=True)
class KnownAnswer:
    hosted: str  # An `Outcome`. Empty if no hosted judge gave a sure one.
    is_failure: bool  # By a person's label if there is one.


@dataclass(frozen=True)
class Plan:
    conversations: list[int]
    seconds: int


def embedded_seconds(size: int, criteria: int) -> float:
    """Estimate how long the embedded judge takes over a conversation of this many bytes."""
    return criteria * _SECONDS_A_CRITERION + min(size, _BYTES_READ) / 1000 * _SECONDS_A_KILOBYTE


def plan_for(agent_id: str, rubric: Rubric) -> Plan:
    chosen = _balanced(known_answers(agent_id, rubric))
    wordings = wordings_in(rubric)
    taught = TaughtExample.objects.filter(agent_id=agent_id, wording__in=wordings)
    scored = Counter(taught.values_list("conversation", flat=True))
    sizes = list(Conversation.objects.filter(pk__in=chosen).values_list("size", flat=True))
    seconds = sum(embedded_seconds(size, len(wordings)) for size in sizes)
    # New conversations go first, so that teaching again after a Cancel goes on where it stopped.
    return Plan(sorted(chosen, key=scored.__getitem__), round(seconds))


def known_answers(
    agent_id: str, rubric: Rubric, conversation_id: int | None = None
) -> dict[int, dict[str, KnownAnswer]]:
    """Return the answers that may be taught, by conversation and wording, the newest conversation first.

    They are for the present messages and wording. The latest hosted answer counts, unless a person gave one.
    """
    present = wordings_in(rubric)
    runs = Run.objects.filter(
        conversation__agent=agent_id, revision=F("conversation__revision"), status=Status.COMPLETED
    )
    runs = runs.filter(error_code="").exclude(model_name__regex=f"^({MADE_UP}$|local(:|$))")
    labels = labels_of(agent_id, rubric).filter(revision=F("conversation__revision"))
    if conversation_id:
        runs, labels = runs.filter(conversation=conversation_id), labels.filter(conversation=conversation_id)
    columns = ("conversation", "rubric", "model_name", "details__criteria_results")
    rows = list(runs.order_by("-pk").values_list(*columns)[:RUNS_SEARCHED])
    unchanged = {
        version.pk: {id: wording for wording, id in wordings_in(version.config).items() if wording in present}
        for version in RubricVersion.objects.filter(pk__in={row[1] for row in rows})
    }
    hosted: dict[tuple[int, str], str] = {}
    evaluated: dict[tuple[int, str], None] = {}
    for pk, rubric_id, judge, results in rows:
        for result in map(CriterionResult.model_validate, results or []):
            if wording := unchanged.get(rubric_id, {}).get(result.id):
                evaluated[pk, wording] = None
                if not JudgeSpec(result.author(judge)).is_embedded:
                    is_doubtful = result.unsure or result.quote_not_found
                    hosted.setdefault((pk, wording), "" if is_doubtful else result.result)
    labelled = {(pk, w): value for pk, w, value in labels.values_list("conversation", "wording", "value")}
    found: dict[int, dict[str, KnownAnswer]] = defaultdict(dict)
    for place in evaluated:
        if answer := labelled.get(place) or hosted.get(place):
            found[place[0]][place[1]] = KnownAnswer(hosted.get(place, ""), answer == Outcome.FAILURE)
    return found


def _balanced(answers: dict[int, dict[str, KnownAnswer]]) -> list[int]:
    """Keep taking the newest conversation for whichever criterion and answer has the fewest so far.

    A random sample would hold hardly any of a rare failure, which is what the judge most needs to see.
    """
    groups = {pk: [(w, answer.is_failure) for w, answer in own.items()] for pk, own in answers.items()}
    candidates = defaultdict(list)
    for pk in reversed(groups):
        for group in groups[pk]:
            candidates[group].append(pk)
    chosen: list[int] = []
    counts = Counter[tuple[str, bool]]()
    while candidates and len(chosen) < MAX_CONVERSATIONS:
        rarest = min(candidates, key=counts.__getitem__)
        if (pk := candidates[rarest].pop()) not in chosen:
            chosen.append(pk)
            counts.update(groups[pk])
        if not candidates[rarest]:
            del candidates[rarest]
    return chosen
