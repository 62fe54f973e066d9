"""Offers tests for the failures in a list of conversations, and saves them.

A test is tied to its issue by a tag, so that the tie survives an export, and a run can choose by it.
"""

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from django.db import transaction
from django.db.models import QuerySet

from afterword.core import conversation as core
from afterword.core.golden import Golden
from afterword.core.golden.breach import UntestableError, breach_of
from afterword.core.golden.duplicates import Situation, rule_of
from afterword.core.golden.from_failure import golden_of_failure
from afterword.core.issues.failures import Failure, source_of
from afterword.core.policy import Policy
from afterword.core.policy_tests import clause_tags
from afterword.core.rubric import MAX_POLICY, Rubric
from afterword.server.grading.evaluations import summaries
from afterword.server.grading.evaluations.query.filters import Filter
from afterword.server.grading.evaluations.query.pagination import page_of
from afterword.server.improvement.goldens import library
from afterword.server.improvement.goldens.models import Label, LabelKind, StoredGolden
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.issues.matching import failures_by_summary
from afterword.server.monitoring.issues.models import Issue
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.server.setup.rubrics.versions import current_version

MAX_READ = 200  # Conversations, in one request.
MAX_OFFERED = 50
MAX_SECONDS = 10  # No further conversation is begun after this, since a user's check may be slow.
MAX_BYTES = 500_000  # Of one conversation.
MAX_FAILURES = 100  # Of one conversation.
MAX_COMPARED = 1_000  # The agent's newest tests of failures, among which duplicates are looked for.


@dataclass(frozen=True)
class Offer:
    source: Conversation
    golden: Golden


@dataclass(frozen=True)
class LeftOut:
    source: Conversation
    reason: str


@dataclass
class Plan:
    offers: list[Offer] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    read: int = 0
    is_cut_short: bool = False  # A limit was reached. Once these are saved, the same request offers more.
    next_cursor: str | None = None  # For the older conversations.


class _Maker:
    """Makes one agent's tests, and remembers them so as to refuse their duplicates."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._rubric: Rubric = current_version(agent.id).config
        self._policy = Policy((self._rubric.policy or agent.version.prompt)[:MAX_POLICY])
        self._instructions = cache(self._instructions_of)
        rows = library.chosen(agent).filter(data__contains='"recording": {').reverse()[:MAX_COMPARED]
        self._known = [(Situation.of(row.golden), f"the test “{row.name}”") for row in rows.iterator(50)]

    def golden(
        self, source: Conversation, messages: list[core.Message], failure: Failure, issue: Issue
    ) -> Golden:
        breach = breach_of(failure, messages, self._rubric)
        evaluation_id = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{source.pk} {rule_of(breach.criterion)}"))
        if row := library.chosen(self._agent).filter(evaluation_id=evaluation_id).only("name").first():
            raise UntestableError(f"It is covered by the test “{row.name}”")
        conversation = core.Conversation(id=source.external_id, messages=messages, metadata=source.metadata)
        instructions = self._instructions(source.agent_version)
        golden = golden_of_failure(conversation, breach, instructions, self._rubric.policy)
        situation = Situation.of(golden)
        if twin := next((name for known, name in self._known if situation.is_like(known)), ""):
            raise UntestableError(f"It is covered by {twin}")
        self._known.append((situation, f"the new test “{golden.display_name}”"))
        tags = [tag_of(issue), *clause_tags(self._policy, breach.criterion.source)]
        return golden.model_copy(update={"evaluation_id": evaluation_id, "tags": tags})

    def _instructions_of(self, label: str) -> str:
        return (
            self._agent.versions.filter(label=label).order_by("number").last() or self._agent.version
        ).prompt


def plan_for(selection: Filter, cursor: str | None = None) -> Plan:
    """Offer a test for each failure. A filter on an issue or a criterion chooses among the failures too."""
    page = page_of(selection, MAX_READ, cursor)
    plan, matches, maker_for = (
        Plan(next_cursor=page.next_cursor),
        failures_by_summary(page.rows),
        cache(_Maker),
    )
    deadline = time.monotonic() + MAX_SECONDS
    for summary in page.rows:
        if len(plan.offers) >= MAX_OFFERED or time.monotonic() > deadline:
            plan.is_cut_short = True
            break
        plan.read += 1
        source = summary.conversation
        failures = [
            (failure, issue)
            for failure, issue in matches[summary.pk]
            if selection.issue in ("", issue.key)
            and (not selection.criterion or failure.source == source_of(selection.criterion))
        ]
        if not failures:
            plan.left_out.append(LeftOut(source, "No criterion was broken, and no tool failed."))
        elif source.size > MAX_BYTES:
            plan.left_out.append(LeftOut(source, f"The conversation is larger than {MAX_BYTES // 1000} kB."))
        else:
            _add_offers(plan, maker_for(summary.agent), source, failures)
    return plan


def _add_offers(
    plan: Plan, maker: _Maker, source: Conversation, failures: list[tuple[Failure, Issue]]
) -> None:
    messages, reasons = source.messages(), []
    for failure, issue in failures[:MAX_FAILURES]:
        if len(plan.offers) >= MAX_OFFERED:
            plan.is_cut_short = True
            break
        try:
            plan.offers.append(Offer(source, maker.golden(source, messages, failure, issue)))
        except UntestableError as error:
            reasons.append(str(error))
    plan.left_out += [LeftOut(source, reason) for reason in dict.fromkeys(reasons)]


@transaction.atomic
def save(offers: Sequence[Offer], by: str) -> list[Offer]:
    """Save the offers that are still new and whose conversation is as it was read. Return them as saved."""
    for agent in Agent.objects.filter(pk__in={offer.source.agent_id for offer in offers}).order_by("pk"):
        lock(agent)
    now = {row.pk: row.conversation for row in summaries.locked({offer.source.pk for offer in offers})}
    saved = []
    for offer in offers:
        source = now.get(offer.source.pk)
        if not source or source.incognito or source.revision != offer.source.revision:
            continue
        if not library.chosen(source.agent).filter(evaluation_id=offer.golden.evaluation_id).exists():
            saved.append(Offer(source, library.add_made_from(source, offer.golden, by).golden))
    return saved


def tag_of(issue: Issue) -> str:
    return f"issue-{issue.pk}"


def tests_of(issue: Issue) -> QuerySet[StoredGolden]:
    """Return the tests of an issue, and of those that were merged into it."""
    tags = [tag_of(each) for each in (issue, *issue.merged.all())]
    tagged = Label.objects.filter(golden__agent=issue.agent_id, kind=LabelKind.TAG, folded__in=tags)
    return library.chosen(issue.agent).filter(pk__in=tagged.values("golden")).defer("data")
