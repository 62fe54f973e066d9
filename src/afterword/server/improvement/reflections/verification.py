"""Checks whether a proposal helps, by replaying goldens with and without its change.

`start` creates a `Case` for each failing conversation that the proposal cites, and for each of the agent's
goldens. A task plays a case once against one version, and enqueues itself until `Repeats` has enough.
`VerificationSummary` adds up the outcomes.
"""

import asyncio
import uuid
from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import F

from afterword.core import conversation as core
from afterword.core.errors import InputError
from afterword.core.golden import Golden, Rules
from afterword.core.golden.breach import UntestableError
from afterword.core.golden.from_failure import golden_of_failure
from afterword.core.golden.result import GoldenOutcome, Replay
from afterword.core.proposal import ProposedChange
from afterword.core.rubric import Criterion, Rubric
from afterword.core.statistics.difference import PairedRates
from afterword.core.statistics.difference_verdict import MeasuredDifference
from afterword.core.statistics.repeats import REPEATS, Side
from afterword.judge.prices import likely_price
from afterword.judge.reflection.notebook import Pattern
from afterword.judge.reflection.rules import breach_for
from afterword.replay.targets.settings import tools_named_in
from afterword.server.grading.evaluations import summaries
from afterword.server.improvement.goldens import library, runs, targets
from afterword.server.improvement.reflections import review
from afterword.server.improvement.reflections.findings import PatternFinding
from afterword.server.improvement.reflections.models import (
    Case,
    Effect,
    Group,
    Proposal,
    ProposalStatus,
    StoredEvidence,
    Verification,
)
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.background import Priority
from afterword.server.platform.web.api import ConflictError
from afterword.server.setup.agents.models import Agent, AgentVersion
from afterword.server.setup.agents.services import lock
from afterword.server.setup.judges import catalogue
from afterword.server.setup.rubrics.versions import current_version
from afterword.server.setup.usage.credits import credits_for
from afterword.server.setup.usage.metered import MeteredJudge

VERIFY = "verify_proposal"
MAX_SUITE = 200
TAG = "from reflections"
_SHOWN_FIRST: dict[str, int] = {GoldenOutcome.FAIL: 3, GoldenOutcome.PASS: 2}
_UNDECIDED = (Effect.NO_VERDICT, Effect.WAITING)


def obstacle(agent: Agent) -> str:
    if not (target := targets.find_target(agent.id)):
        return "The agent has no test target yet"
    if (settings := targets.settings_of(target)).takes_instructions:
        return ""
    if settings.kind == "http":
        return "The agent's test target takes no instructions, since its request has no {{instructions}}"
    return f"The agent's test target uses {targets.PROTOCOLS[settings.kind]}, which takes no instructions"


@dataclass(frozen=True)
class Cost:
    """The replays and credits that a verification takes, to show before it starts."""

    conversations: int
    tests: int
    credits_a_replay: int
    repeats: int = REPEATS

    @classmethod
    def of(cls, agent: Agent, finding: PatternFinding) -> "Cost":
        """Price a replay as one evaluation of one rule, on a conversation as long as the longest quoted."""
        spec = catalogue.describe(current_version(agent.id).config.model_name)
        size = max((row.conversation.size for row in finding.citations), default=0)
        rule = Rubric(criteria=[Criterion(name="Rule", prompt="The agent keeps the rule.")])
        each = 0 if spec.is_none else credits_for(likely_price(spec, rule, size + len(agent.version.prompt)))
        return cls(len(finding.citations), min(library.chosen(agent).count(), MAX_SUITE), each)

    @property
    def credits(self) -> int:
        return self.usual * self.credits_a_replay

    @property
    def usual(self) -> int:
        return 2 * (self.conversations * self.repeats + self.tests)

    @property
    def most(self) -> int:
        return 2 * (self.conversations + self.tests) * self.repeats


@transaction.atomic
def start(proposal: Proposal, by: str) -> None:
    """Start a verification, replacing any finished one. Do nothing if one is under way."""
    proposal = review.locked(proposal, ProposalStatus.PENDING)
    agent, (old, new) = proposal.agent, review.sides(proposal)
    if problem := obstacle(agent):
        raise InputError.at("", problem)
    if not new:
        raise ConflictError(review.OUTDATED)
    if Case.objects.filter(verification__proposal=proposal, is_finished=False).exists():
        return
    cited, suite = PatternFinding(proposal.pattern).citations, library.chosen(agent)
    pattern, rubric = proposal.pattern.pattern, current_version(agent.id).config
    failing = [(row, golden) for row in cited if (golden := _golden_of(row, pattern, rubric))]
    # Leave out the goldens that `add_to_tests` made from these conversations, or they would count twice.
    suite = suite.exclude(evaluation_id__in=[golden.evaluation_id for _, golden in failing])
    cases = []
    for row, golden in failing:
        group = Group.USED if row.evidence.used else Group.HELD_OUT
        cases.append(Case(evidence=row, group=group, name=golden.display_name, data=golden.model_dump_json()))
    cases += [Case(golden=row, group=Group.SUITE, name=row.name, data=row.data) for row in suite[:MAX_SUITE]]
    if not cases:
        raise InputError.at("", "None of its conversations can be replayed, and the agent has no tests")
    Verification.objects.filter(proposal=proposal).delete()
    last_run = runs.of_agent(agent).filter(is_main=True).order_by("pk").last()
    verification = Verification.objects.create(
        proposal=proposal,
        base=old,
        started_by=by,
        judge=catalogue.describe(rubric.model_name).name,
        rules=last_run.rules if last_run else {},
        targets=_targets(agent, proposal.change, new, [golden for _, golden in failing]),
        left_out=len(cited) + suite.count() - len(cases),
    )
    for case in cases:
        case.verification = verification
    Case.objects.bulk_create(cases, 50)
    _enqueue_unfinished(verification=verification)


@transaction.atomic
def add_to_tests(proposal: Proposal, by: str) -> int:
    """Add a proposal's failing conversations as goldens, to catch a regression. Return how many were new."""
    lock(proposal.agent)
    # Lock the conversations before the schedule's row, as an erasure does, to avoid a deadlock.
    summaries.locked(row.conversation_id for row in PatternFinding(proposal.pattern).citations)
    proposal = review.locked(proposal, *ProposalStatus)
    added, rubric = 0, current_version(proposal.agent_id).config
    for row in PatternFinding(proposal.pattern).citations:
        golden = _golden_of(row, proposal.pattern.pattern, rubric)
        if golden and not library.chosen(proposal.agent).filter(evaluation_id=golden.evaluation_id).exists():
            library.add_made_from(row.conversation, golden, by)
            added += 1
    return added


def drop_changed_cases(agent: Agent, evidence_rows: list[StoredEvidence]) -> None:
    """Delete the cases whose conversation has changed.

    A case copies more of the conversation than its evidence quotes, so it needs a check of its own.
    """
    cases = Case.objects.filter(evidence__in=[evidence.pk for evidence in evidence_rows])
    for case in cases.select_related("evidence__conversation", "verification__proposal__pattern"):
        pattern, rubric = case.verification.proposal.pattern.pattern, current_version(agent.id).config
        golden = _golden_of(case.evidence, pattern, rubric) if case.evidence else None
        if not golden or golden.model_dump_json() != case.data:
            case.delete()


def _golden_of(row: StoredEvidence, pattern: Pattern, rubric: Rubric) -> Golden | None:
    evidence, source = row.evidence, row.conversation
    if not (messages := source.messages()):
        return None
    conversation = core.Conversation(id=source.external_id, messages=messages, metadata=source.metadata)
    try:
        golden = golden_of_failure(conversation, breach_for(evidence, pattern, rubric), "", rubric.policy)
    except UntestableError:
        return None
    evaluation_id = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{source.pk} {pattern.key}"))
    return golden.model_copy(update={"evaluation_id": evaluation_id, "tags": [TAG]})


def _targets(
    agent: Agent, change: ProposedChange, new: AgentVersion, failing: list[Golden]
) -> dict[str, str]:
    """Return the target's settings for `before`, which are a test run's, and for `after`, with the change."""
    settings, old = targets.settings_for_run(agent), agent.version
    tools = list(settings.tools or [])
    if not old.tools:
        tools += [tool for tool in tools_named_in(failing) if tool.name not in {t.name for t in tools}]
    added: list[Any] = [
        t for t in new.tools[len(old.tools) :] if t["name"] not in {own.name for own in tools}
    ]
    if settings.kind != "openai" and len(new.tools) > len(old.tools):
        raise InputError.at("", "The change adds a tool, and only a chat-completions target can be given one")
    if own := targets.own_instructions(agent.id):
        # Runs send these in place of the agent's. If they lack the change's passage, it goes at their end.
        given, at_the_end = (
            AgentVersion(number=0, instructions=own),
            change.model_copy(update={"beside": None}),
        )
        if not (changed := review.proposed(given, change) or review.proposed(given, at_the_end)):
            raise InputError.at("", "The test target's own instructions are too long to add the change to")
        new = changed
    sides = {"before": (settings.instructions, tools), "after": (new.prompt, tools + added)}
    return {
        side: targets.Settings.model_validate(
            dict(settings)
            | {"instructions": instructions, "tools": offered if settings.kind == "openai" else None}
        ).public_json()
        for side, (instructions, offered) in sides.items()
    }


def _enqueue_unfinished(**conditions: object) -> None:
    cases = Case.objects.filter(is_finished=False, **conditions).order_by("pk")
    for pk, agent_id in cases.values_list("pk", "verification__proposal__agent"):
        _enqueue(pk, agent_id)


def _enqueue(case_id: int, agent_id: str) -> None:
    background.enqueue(
        VERIFY, [case_id], background.REPLAYS, priority=Priority.BACKFILL, partition_key=agent_id
    )


@background.task(VERIFY, refill=_enqueue_unfinished)
async def play_case(case_id: int) -> None:
    unplayed = Case.objects.filter(pk=case_id, is_finished=False)
    case = await in_database(unplayed.select_related("verification__proposal").first)
    if not case or not (side := case.repeats.next_side):
        return
    verification, agent_id = case.verification, case.verification.proposal.agent_id
    judge = MeteredJudge(
        verification.judge,
        Priority.BACKFILL,
        agent_id,
        is_wanted=unplayed.exists,
        on_charge=lambda n: Verification.objects.filter(pk=verification.pk).update(credits=F("credits") + n),
    )
    # Validation compiles the golden's regular expressions, which must not block the event loop.
    golden = await asyncio.to_thread(Golden.model_validate_json, case.data)
    target, rules = verification.targets[side], Rules(**verification.rules)
    replay = await runs.replay_once(golden, agent_id, target, rules, judge, unplayed.exists)
    await in_database(_record, case, side, replay, agent_id)


@transaction.atomic
def _record(begun: Case, side: Side, replay: Replay, agent_id: str) -> None:
    """Store a replay and enqueue the next, unless another task has stored this one."""
    case = Case.objects.select_for_update(no_key=True).filter(pk=begun.pk).first()
    if not case or case.repeats != begun.repeats:
        return
    getattr(case.repeats, side).append(
        {GoldenOutcome.PASS: True, GoldenOutcome.FAIL: False}.get(replay.outcome)
    )
    case.is_finished = not case.repeats.next_side
    # Show a failure if there was one. An error is shown only if it ends the case, or is all there is so far.
    shown = getattr(case, side)
    if (
        case.repeats.is_abandoned
        or _SHOWN_FIRST.get(replay.outcome, 1) > _SHOWN_FIRST.get(shown, 1)
        or not shown
    ):
        setattr(case, side, replay.outcome)
        setattr(case, f"{side}_replay", replay.model_dump_json(exclude={"conversation"}))
    case.save()
    if not case.is_finished:
        _enqueue(case.pk, agent_id)


@dataclass
class VerificationSummary:
    verification: Verification
    cases: list[Case]

    @classmethod
    def of(cls, proposal_id: int) -> "VerificationSummary | None":
        if not (verification := Verification.objects.filter(proposal=proposal_id).defer("targets").first()):
            return None
        cases = verification.cases.defer("data", "before_replay", "after_replay").order_by("pk")
        return cls(verification, sorted(cases, key=lambda case: list(Effect).index(case.effect)))

    @property
    def effects(self) -> Counter[Effect]:
        return Counter(case.effect for case in self.cases)

    @property
    def played(self) -> int:
        return len(self.cases) - self.effects[Effect.WAITING]

    @property
    def is_running(self) -> bool:
        return self.played < len(self.cases)

    @property
    def groups(self) -> list[tuple[Group, dict[Effect, int], list[Case]]]:
        own = ((group, [case for case in self.cases if case.group == group]) for group in Group)
        return [(group, dict(Counter(case.effect for case in cases)), cases) for group, cases in own if cases]

    @property
    def paired(self) -> MeasuredDifference:
        """Compare the two versions, leaving out the conversations that the proposal was written from.

        Those would make it look better than it is.
        """
        fair = (c for c in self.cases if c.group != Group.USED and c.effect not in _UNDECIDED)
        rates = (case.repeats.rates for case in fair)
        return MeasuredDifference(PairedRates.of([(a.hits / a.count, b.hits / b.count) for a, b in rates]))

    @property
    def tone(self) -> str:
        effects = self.effects
        if effects[Effect.BROKE]:
            return "error"
        is_shown = any(case.effect is Effect.FIXED and case.group == Group.HELD_OUT for case in self.cases)
        may_have_broken = any(
            c.effect is Effect.UNCLEAR and c.after == GoldenOutcome.FAIL for c in self.cases
        )
        return "success" if is_shown and not (may_have_broken or effects[Effect.NO_VERDICT]) else "warning"

    @property
    def sentence(self) -> str:
        effects, failing = self.effects, Counter(c.effect for c in self.cases if c.group != Group.SUITE)
        parts = [f"{effects[Effect.FIXED]} fixed, {effects[Effect.BROKE]} broke, of {self.played} replayed."]
        if number := effects[Effect.IMPROVED]:
            parts.append(f"{number} failed less often with the change, but still failed at times.")
        if number := effects[Effect.UNCLEAR]:
            parts.append(f"In {number} the difference is small enough to be chance.")
        if number := effects[Effect.NO_VERDICT]:
            parts.append(
                f"{number} ended in an error or had nothing to check, so the effect on them is unknown."
            )
        if number := failing[Effect.STILL_FAILS]:
            parts.append(f"The problem is still there in {number}.")
        if number := effects[Effect.STILL_FAILS] - failing[Effect.STILL_FAILS]:
            parts.append(f"{number} of the existing tests failed both with and without the change.")
        if number := sum(
            c.group != Group.SUITE and c.effect not in _UNDECIDED and c.before == GoldenOutcome.PASS
            for c in self.cases
        ):
            parts.append(
                f"In {number} the old version did not repeat the problem, so there was nothing to fix."
            )
        return " ".join(parts)
