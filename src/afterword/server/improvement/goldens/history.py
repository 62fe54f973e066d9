"""Compares a test's result with its earlier ones, to mark it as newly failing or fixed.

Both marks say that the agent has changed. So only results of the same test, held to the same standard, count.
"""

import hashlib
import json
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from afterword.core.golden import Golden, Rules
from afterword.core.rubric import Rubric
from afterword.replay.targets.settings import shows_set_by
from afterword.server.improvement.goldens.models import GoldenRun, Result, State
from afterword.server.improvement.goldens.targets import Settings
from afterword.server.monitoring.alerts.models import Delivery
from afterword.server.setup.rubrics.versions import current_version

NEWLY_FAILING = "newly failing tests"  # The topic of the alert.

_VERDICTS = [State.PASS, State.FAIL]
_OUTCOMES = [*_VERDICTS, State.ERROR, State.SKIPPED]


def standard_of(golden: Golden, run: GoldenRun) -> str:
    target, rubric = Settings.model_validate_json(run.target), current_version(run.agent_id).config
    shows = shows_set_by(target.shows, target.tool_calls_path)
    return standard(golden, Rules(**run.rules), rubric, target.kind, shows)


def standard(golden: Golden, rules: Rules, rubric: Rubric, kind: str, shows: Sequence[str] | None) -> str:
    """Return a digest of what the agent is asked, and of what it must do to pass.

    The target's address, model, instructions and tools are left out: they are the agent that is being tested.
    """
    parts: list[object] = [
        [step.to_json() | {"expectation_note": ""} for step in golden.steps],
        golden.scenario and golden.scenario.model_dump(),
        golden.rules.over(rules).model_dump(exclude_none=True),
        sorted(c.check.model_dump_json(exclude_defaults=True) for c in rubric.criteria if c.check),
        [kind, shows],  # These decide which expectations can be checked at all.
    ]
    if golden.criteria or golden.recording:
        parts.append(golden.model_dump_json(include={"criteria", "recording"}))
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def mark(result: Result) -> None:
    """Set the marks of a result that has its outcome and its standard. Branches' results are ignored."""
    # Compare an error with the last outcome, so that an outage alerts once. Compare a pass or a failure with
    # the last verdict, so that an outage in between hides no change.
    states = _OUTCOMES if result.state == State.ERROR else _VERDICTS
    earlier = Result.objects.filter(golden=result.golden_id, state__in=states, run__is_main=True)
    earlier = earlier.exclude(pk=result.pk).order_by("pk")
    # Results from before standards were recorded have only their golden's revision.
    alike = Q(standard=result.standard) | Q(standard="", revision=result.revision)
    if not (last := earlier.filter(alike).select_related("run").defer("run__target").last()):
        result.test_changed = earlier.exists()
    elif last.state != result.state and _were_judged_alike(last, result):
        result.newly_failing = last.state == State.PASS and result.state in (State.FAIL, State.ERROR)
        result.fixed = last.state == State.FAIL and result.state == State.PASS


def _were_judged_alike(one: Result, other: Result) -> bool:
    """Return False if another judge, or another number of tries at a flaky test, may explain a difference."""
    if one.played != other.played and (one.flaky or other.flaky):
        return False
    if one.run.judge == other.run.judge:
        return True
    return not all(any(replay.judge_usage.calls for replay in each.replays()) for each in (one, other))


def superseded_runs() -> QuerySet[GoldenRun]:
    """Return the runs that nothing rests on. Only whole runs may go, since half of one could read as a Pass.

    A run stays while `mark` may compare a result with it, or a test's newest mark came from that comparison.
    An agent's last run stays too, so that its number is not used again, and so does one that awaits an alert.
    """
    later = Result.objects.filter(
        Q(revision=OuterRef("revision")) | ~Q(standard=""),
        golden=OuterRef("golden"),
        standard=OuterRef("standard"),
        pk__gt=OuterRef("pk"),
        run__is_main=True,
    )
    needed = Result.objects.filter(run=OuterRef("pk")).filter(
        Q(~Exists(later.filter(state__in=_VERDICTS, newly_failing=False, fixed=False)), state__in=_VERDICTS)
        | Q(~Exists(later.filter(state__in=_OUTCOMES)), state__in=_OUTCOMES)
    )
    unsent = Delivery.objects.filter(
        state__in=[Delivery.State.SENDING, Delivery.State.FAILED], topic=NEWLY_FAILING, subject=OuterRef("pk")
    )
    return GoldenRun.objects.filter(
        Q(is_main=False) | ~Exists(needed),
        ~Exists(unsent),
        Exists(GoldenRun.objects.filter(agent=OuterRef("agent"), number__gt=OuterRef("number"))),
    )
