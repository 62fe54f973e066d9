"""Every call from an app to a later one, which it may not import. Each list runs in order.

All of them run in the caller's transaction, so they only write rows and enqueue tasks.
"""

from functools import partial

from afterword.server.admin.operations import leftovers
from afterword.server.governance.compliance import erasure as compliance_erasure
from afterword.server.governance.compliance import issue_states
from afterword.server.governance.compliance import states as compliance_states
from afterword.server.governance.compliance.reports import generation as reports
from afterword.server.governance.request_audit import objects as audit_objects
from afterword.server.governance.retention import erasures, gone, limits, records, saved_filters
from afterword.server.governance.siem import delivery as siem
from afterword.server.governance.siem import gaps as siem_gaps
from afterword.server.grading.evaluations import (
    after_migration,
    batches,
    early_grades,
    idle,
    pipeline,
    queueing,
    screening,
    stoppage,
    summaries,
)
from afterword.server.grading.evaluations import erasure as evaluation_erasure
from afterword.server.grading.evaluations.query import names
from afterword.server.grading.evaluations.rollups.counts import RollupKind
from afterword.server.grading.evaluations.segments import replacement as segment_replacement
from afterword.server.grading.labels import labelled
from afterword.server.grading.reviews import label_changes
from afterword.server.grading.scorers import services as scorers
from afterword.server.grading.teaching import examples as taught_examples
from afterword.server.grading.teaching import handover
from afterword.server.grading.teaching import runner as teaching
from afterword.server.grading.trials import runner as trials
from afterword.server.improvement.comparisons import live as live_comparisons
from afterword.server.improvement.goldens import library as golden_library
from afterword.server.improvement.goldens import notices as golden_notices
from afterword.server.improvement.goldens import runs as golden_runs
from afterword.server.improvement.goldens import schedules as golden_schedules
from afterword.server.improvement.reflections import cleanup as reflection_cleanup
from afterword.server.improvement.reflections import erasure as reflection_erasure
from afterword.server.improvement.reflections import review as proposal_review
from afterword.server.improvement.reflections import runs as reflections
from afterword.server.improvement.reflections import verification
from afterword.server.ingest.conversations import erasure, scrub
from afterword.server.ingest.conversations import services as conversations
from afterword.server.ingest.traces import completion, threads
from afterword.server.ingest.traces import erasure as trace_erasure
from afterword.server.integrations.sources import storing, sync, unread, write_back
from afterword.server.monitoring.alerts import delivery as alerts
from afterword.server.monitoring.alerts import wording
from afterword.server.monitoring.analytics import drift, subscriptions
from afterword.server.monitoring.exports import counting
from afterword.server.monitoring.issues import alerting, matching, merging, notifications, regressions
from afterword.server.monitoring.issues import erasure as issue_erasure
from afterword.server.monitoring.issues import ranking as issue_ranking
from afterword.server.monitoring.issues import triage as issue_triage
from afterword.server.monitoring.topics import erasure as topic_erasure
from afterword.server.monitoring.topics import ranking as topic_ranking
from afterword.server.monitoring.topics import tagging as topic_tagging
from afterword.server.monitoring.topics import worker as topic_worker
from afterword.server.platform.accounts import views as account_views
from afterword.server.platform.audit import log as audit_log
from afterword.server.platform.audit import names as audit_names
from afterword.server.platform.sso import admission
from afterword.server.setup.agents import services as agents
from afterword.server.setup.agents import versions as agent_versions
from afterword.server.setup.gallery import catalogues
from afterword.server.setup.rubrics import versions as rubric_versions
from afterword.server.setup.rubrics import views as rubric_views
from afterword.server.setup.usage import credits
from afterword.server.setup.usage import views as usage_views

# Importing a module registers its background tasks and signal receivers. These are imported only for that.
_REGISTERED = [
    after_migration,
    idle,
    screening,
    segment_replacement,
    scorers,
    verification,
    completion,
    counting,
    catalogues,
    merging,
    teaching,
    topic_tagging,
    limits,
    siem_gaps,
]

# --- From a stored conversation to its alert

# Conversations are new or have changed. The last argument says to hold them until someone asks.
conversations.after_store.functions = [queueing.queue_runs, topic_worker.queue_for_topics]

# A conversation is known to be Critical, while its slow judge is still to answer.
early_grades.after_early_grade.functions = [
    regressions.after_grade,
    alerts.alert_on_critical,
    compliance_states.reopen_after_grade,
    write_back.after_grade,
]

# A run needs its answer. Some of its criteria may have been handed to the embedded judge.
pipeline.first_answer = handover.first_answer

# Conversations have got a new grade.
pipeline.after_grade.functions = [
    regressions.after_grade,
    alerts.alert_on_critical,
    drift.watch_for_drift,
    reflections.reflect_on_spike,
    reflection_cleanup.reconsider_after_grade,
    siem.export_evaluations,
    compliance_states.reopen_after_grade,
    write_back.after_grade,
]

# The last run of a batch has ended.
batches.after_batch.functions = [alerts.send_the_batch_digest]

# The digest about an agent's history waits while a source is still bringing more.
alerts.import_checks[:] = [sync.is_backfilling]

# --- Issues

# A summary lists its conversation's issues, and lists show their titles.
summaries.find_issues = matching.find_issues
names.LOOKUPS[RollupKind.ISSUE] = issue_ranking.titles

# An alert leaves out ignored issues, and links to its issue.
wording.without_ignored = alerting.without_ignored
wording.issue_paths = alerting.issue_paths

# A person has set an issue's state.
issue_triage.after_state_change.functions = [issue_states.after_state_change]

# A comment on an issue is about to be erased.
issue_erasure.before_comment_erasure.functions = [issue_states.erase_copied_notes]

# --- Later changes to a result

# A conversation's labels have changed.
label_changes.after_label_change.functions = [reflection_cleanup.reconsider_soon]

# A person's label has changed a result.
label_changes.after_correction.functions = [
    compliance_states.reopen_after_label,
    siem.export_correction,
    write_back.after_correction,
]

# The time to undo that label has passed.
label_changes.after_undo_period.functions = [
    regressions.after_grade,
    partial(alerts.alert_on_critical, by_label=True),
]

# A conversation has lost its result.
summaries.after_withdrawal.functions = [siem.export_withdrawal, write_back.after_withdrawal]

# A Critical result has been acknowledged, resolved or reopened.
compliance_states.after_state_change.functions = [siem.export_state]

# Conversations have the same messages as before, but another agent version, user or metadata.
conversations.after_attribute_change.functions = [summaries.follow_attributes]

# Lists show a topic by its name.
names.LOOKUPS[RollupKind.TOPIC] = topic_ranking.topic_names

# --- Erasure

# Stored conversations are turning incognito, and still have their content.
erasure.before_incognito.functions = [
    saved_filters.erase_filters,
    issue_erasure.erase_comments,
    records.record_incognito,
    unread.erase_unread,
    leftovers.erase_leftover_copies,
]

# Conversations have turned incognito, system or empty, or were edited. Appending messages never calls this.
erasure.after_content_removal.functions = [
    labelled.erase_removed_content,
    trace_erasure.erase_removed_content,
    golden_library.erase_removed_content,
    taught_examples.erase_removed_content,
    trials.erase_removed_content,
    topic_erasure.erase_removed_content,
    reflection_erasure.erase_removed_content,
    compliance_erasure.erase_removed_content,
    issue_erasure.erase_removed_content,
    write_back.after_content_removal,
]

# Conversations are about to be deleted. The last argument says whether that is because they have expired.
erasure.before_erasure.functions = [
    evaluation_erasure.erase_results,
    topic_erasure.erase_from_topics,
    trace_erasure.erase_spans,
    golden_library.erase_goldens,
    reflection_erasure.erase_evidence,
    compliance_erasure.count_erased,
    issue_erasure.erase_conversations,
    saved_filters.erase_filters,
    records.record_erased,
    storing.erase_origins,
    leftovers.erase_leftover_copies,
]

# A source must not bring back what was erased or has expired.
storing.are_gone = gone.are_gone

# Spans are about to be deleted, or to lose their content if the last argument (incognito) is true.
threads.before_dropping_spans.functions = [records.record_threads]

# SQLite's files no longer hold anything that was erased before the given time.
scrub.after_scrub.functions = [erasures.mark_scrubbed]

# --- Setup

# An agent has been created.
agents.after_creation.functions = [rubric_versions.create_empty_rubric]

# An agent's rubric has a new version.
rubric_versions.after_change.functions = [handover.take_back_reworded, matching.follow_rubric]

# An agent is about to be deleted, with all its rows.
agents.before_deletion.functions = [erasure.erase_search_terms]

# People's accounts are about to be deleted.
account_views.before_removal.functions = [admission.remember_removed]

# An entry has been added to the audit log.
audit_log.after_entry.functions = [siem.export_audit_entry]

# How the audit log names the objects of its entries.
audit_names.OBJECT_TYPES.update(audit_objects.OBJECT_TYPES)

# The rubric editor shows news of imported templates, and offers to try its criteria.
rubric_views.EDITOR_PARTS |= {"above": "gallery/news.html", "below_criteria": "trials/in_editor.html"}

# A credit limit has changed, so runs that were skipped for lack of credits may now go ahead.
credits.after_limit_change.functions = [batches.resume_skipped]

# The Usage page says when grading has stopped for want of credits.
usage_views.find_stoppage = stoppage.find_stoppage

# These know of agent versions that were never saved.
agent_versions.label_sources[:] = [live_comparisons.labels_of_conversations]

# --- Alerts that are not about a Critical conversation

# The function that writes each topic's alert, when it is sent.
wording.WRITERS |= {
    drift.TOPIC: drift.drift_alert,
    subscriptions.DIGEST: subscriptions.weekly_digest,
    golden_runs.NEWLY_FAILING: golden_notices.newly_failing,
    golden_schedules.NOT_STARTED: golden_notices.not_started,
    proposal_review.ACCEPTED: proposal_review.accepted_notice,
    notifications.TOPIC: notifications.notice,
    reports.MONTHLY_TOPIC: reports.monthly_notice,
}

# The function that reads the transcripts that a topic's alert quotes, so that their secrets can be hidden.
wording.TRANSCRIPT_READERS[golden_runs.NEWLY_FAILING] = golden_notices.newly_failing_transcripts
