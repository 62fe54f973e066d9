"""Hands an agent's tests to a run outside the server, such as one in CI, and stores that run when it ends."""

from django.db import transaction
from django.utils import timezone

from afterword.core.golden.redaction import redact_result
from afterword.core.golden.reported_run import ReportedRun, Suite, SuiteGolden
from afterword.core.golden.result import GoldenOutcome, GoldenResult
from afterword.server.improvement.goldens import history, library, runs
from afterword.server.improvement.goldens.models import GoldenRun, Result, StoredGolden, StoredReplay
from afterword.server.ingest.conversations.redaction import before_storage
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import lock
from afterword.server.setup.redaction.policies import policy_of
from afterword.server.setup.rubrics.versions import current_version

_BATCH_SIZE = 500


def suite_of(agent: Agent, may_report: bool) -> Suite:
    rubric = current_version(agent.id).config
    return Suite(
        goldens=[SuiteGolden(golden=row.golden, digest=row.digest) for row in library.chosen(agent)],
        rubric=rubric.only([criterion for criterion in rubric.criteria if criterion.check]),
        instructions=agent.version.prompt,
        redaction=policy_of(agent),
        may_report=may_report,
    )


def store(agent: Agent, report: ReportedRun, by: str) -> GoldenRun:
    """Store a finished run, or return the one that already has the report's id.

    A result is left out if its golden was edited or erased since it was fetched. It says nothing about the
    golden as it is now, and it may quote the very words that were removed.
    """
    prepared = _prepare(agent, report)  # Redaction is slow, so do it before taking the lock.
    with transaction.atomic():
        lock(agent)
        if stored := runs.of_agent(agent).filter(report_id=report.id).first():
            return stored
        # Lock the goldens, so that none is erased while its result is stored.
        goldens = library.chosen(agent).select_for_update(no_key=True)
        revisions = dict(goldens.values_list("pk", "revision"))
        kept = [pair for pair in prepared if revisions.get(pair[0].golden_id) == pair[0].revision]
        run = GoldenRun.objects.create(
            agent=agent,
            number=runs.next_number(agent),
            started_by=by,
            finished_at=timezone.now(),
            left_out=len(revisions) - len(kept),
            rules=report.rules.model_dump(exclude_none=True),
            repeat=len(report.results[0].replays),
            agent_version=report.label,
            judge=report.judge,
            target_label=f"its own {report.target} target",
            report_id=report.id,
            link=str(report.link or ""),
            is_main=report.main,
        )
        results = [result for result, _ in kept]
        for result in results:
            result.run = run
        Result.objects.bulk_create(results, _BATCH_SIZE)
        replays = (StoredReplay(result=result, data=data) for result, own in kept for data in own)
        StoredReplay.objects.bulk_create(replays, _BATCH_SIZE)
        if run.is_main:
            _count_as_latest(run, results)
    return run


def _prepare(agent: Agent, report: ReportedRun) -> list[tuple[Result, list[str]]]:
    """Return an unsaved result, and its replays as JSON, for each golden that is still as it was played."""
    reported = {(r.evaluation_id, r.digest): r for r in report.results}
    redactor, prepared = before_storage(agent), []
    for row in library.chosen(agent).iterator(_BATCH_SIZE):
        if not (played := reported.get((row.evaluation_id, row.digest))):
            continue
        for replay in played.replays:
            if replay.error:  # An error never reads as Pass, whatever the sender made of it.
                replay.outcome = GoldenOutcome.ERROR
        golden = row.golden
        whole = GoldenResult(display_name="", evaluation_id=row.evaluation_id, replays=played.replays)
        whole = redact_result(whole, golden, redactor)
        result = Result(golden_id=row.pk, revision=row.revision, played=len(whole.replays))
        runs.set_outcome(result, whole)
        result.standard = history.standard(golden, report.rules, report.rubric, report.target, report.shows)
        prepared.append((result, [each.model_dump_json(exclude={"conversation"}) for each in whole.replays]))
    return prepared


def _count_as_latest(run: GoldenRun, results: list[Result]) -> None:
    """Do what the end of the server's own run does: mark changes, update the goldens, and alert."""
    for result in results:
        history.mark(result)
        if result.newly_failing or result.fixed or result.test_changed:
            result.save(update_fields=["newly_failing", "fixed", "test_changed"])
    for state, revision in {(result.state, result.revision) for result in results}:
        alike = run.results.filter(state=state, revision=revision).values("golden")
        StoredGolden.objects.filter(pk__in=alike).update(last_outcome=state, last_played_revision=revision)
    runs.announce_new_failures(run)
