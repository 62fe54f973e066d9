"""The kind and the wording of each route's audit entry.

A page is listed by its URL name, and an API route by `api:` and its function's name.
A route that is missing here is recorded all the same, under its bare name, and fails a test.
"""

from afterword.server.platform.audit.models import EntryKind

# Recorded unless the request is refused, or its view calls `mark_unchanged`.
CHANGES = {
    **dict.fromkeys(["save_redaction", "api:change_redaction"], "Changed what is redacted"),
    **dict.fromkeys(["add_siem_destination", "api:add_destination"], "Added a SIEM destination"),
    **dict.fromkeys(["siem_destination", "api:change_destination"], "Changed a SIEM destination"),
    "pause_siem_destination": "Paused a SIEM destination",
    **dict.fromkeys(["remove_siem_destination", "api:remove_destination"], "Removed a SIEM destination"),
    "add_source": "Added a source",
    "source": "Changed a source",
    "pause_source": "Paused a source",
    "sync_source": "Asked for a sync of a source",
    "remove_source": "Removed a source",
    "account": "Changed their account",
    "join_link": "Chose a password by a one-time link",
    "people": "Invited someone",
    "change_person": "Changed a person's access",
    "withdraw_invitation": "Withdrew an invitation",
    **dict.fromkeys(["keys", "snippet_key"], "Created an API key"),
    "revoke_key": "Revoked an API key",
    "sign_on": "Changed single sign-on",
    "usage": "Changed the monthly limit",
    "judges": "Saved a judge",
    "change_judge": "Changed the judges",
    "alerts": "Changed the address in links",
    "save_channel": "Changed where alerts go",
    "undelivered_alerts": "Retried undelivered alerts",
    **dict.fromkeys(["new_agent", "api:create_agent"], "Created an agent"),
    **dict.fromkeys(["agent_details", "api:change_agent"], "Changed an agent"),
    "agent_instructions": "Changed an agent's instructions",
    **dict.fromkeys(["agent_version", "api:restore_version"], "Restored an agent's version"),
    **dict.fromkeys(["rubric", "api:change_config"], "Changed the rubric"),
    "sampling": "Changed the sampling",
    "api:apply_settings": "Applied settings from files",
    **dict.fromkeys(["import_template", "api:import_template"], "Imported a template"),
    "publish_template": "Published a template",
    "withdraw_template": "Withdrew a template",
    "catalogues": "Added a catalogue of templates",
    "change_catalogue": "Had a catalogue read again",
    "dismiss_suggestion": "Dismissed a suggested tag",
    "upload": "Uploaded conversations",
    **dict.fromkeys(["new_mapping", "mapping", "api:save_mapping"], "Saved a JSON mapping"),
    "delete_mapping": "Deleted a JSON mapping",
    **dict.fromkeys(["evaluate_selection", "api:draft_backfill"], "Planned a batch of evaluations"),
    **dict.fromkeys(["batch", "api:start_backfill"], "Started a batch of evaluations"),
    "api:run_evaluations": "Asked for evaluations",
    "evaluate_conversation": "Asked for an evaluation",
    "evaluate_labelled": "Asked for evaluations of the labelled conversations",
    "judge_alike": "Asked for two versions to be judged alike",
    "edit_tags": "Changed a conversation's tags",
    "tag_topic": "Made a topic a tag",
    "save_view": "Saved a view",
    "delete_view": "Deleted a saved view",
    "review": "Worked on the review queue",
    **dict.fromkeys(["label", "api:set_label"], "Labelled a conversation"),
    "api:remove_label": "Removed a label",
    "keep_labels": "Kept labels for a reworded criterion",
    **dict.fromkeys(["try_criteria", "api:try_criteria"], "Tried criteria"),
    **dict.fromkeys(["compare_judges", "api:compare_judges"], "Compared judges"),
    **dict.fromkeys(["policy:ask_judge", "api:draft_rubric"], "Asked for proposals for the policy"),
    "policy:edit": "Changed the policy",
    "policy:proposals": "Accepted criteria for the policy",
    "policy:tests": "Asked for tests of the policy",
    **dict.fromkeys(["policy:review_tests", "policy:adversarial"], "Saved tests of the policy"),
    "policy:try_rules": "Tried criteria",
    "policy:settle": "Confirmed or removed the criterion of a changed clause",
    "policy:remaining": "Switched judging by the rest of the policy",
    "policy:evaluate": "Started a batch of evaluations",
    **dict.fromkeys(["teaching", "api:start_teaching"], "Started teaching the embedded judge"),
    "api:cancel_teaching": "Cancelled teaching the embedded judge",
    **dict.fromkeys(["handover", "api:set_handover"], "Changed which judge decides a criterion"),
    "use_embedded_judge": "Made the embedded judge an agent's judge",
    "ask": "Asked a question of the conversations",
    "question": "Planned to read more conversations for a question",
    "keep_watching": "Added a question to the rubric",
    **dict.fromkeys(["trial", "api:start_trial"], "Started a trial"),
    "api:stop_trial": "Stopped a trial",
    **dict.fromkeys(["save_subscription", "api:change_subscription"], "Changed drift alerts or the digest"),
    **dict.fromkeys(["new_test", "api:add_golden"], "Added a test"),
    **dict.fromkeys(["test_from_conversation", "api:make_golden"], "Made a test from a conversation"),
    **dict.fromkeys(["tests_from_failures", "api:make_tests_from_failures"], "Made tests from failures"),
    "run_issue_tests": "Ran an issue's tests",
    **dict.fromkeys(["test_case", "api:replace_golden"], "Changed a test"),
    "test_upload": "Uploaded tests",
    **dict.fromkeys(["test_preview", "api:import_goldens"], "Imported tests"),
    **dict.fromkeys(["start_tests", "api:start_golden_run"], "Started a test run"),
    "api:report_golden_run": "Reported a test run",
    **dict.fromkeys(["test_run", "api:cancel_golden_run"], "Cancelled a test run"),
    "test_result": "Ran a test again",
    **dict.fromkeys(["test_target", "api:set_golden_target"], "Changed where tests are replayed"),
    "try_test_target": "Sent a test message to a target",
    "api:remove_golden_target": "Removed the target of tests",
    **dict.fromkeys(["test_schedule", "api:set_golden_schedule"], "Changed the schedule of tests"),
    "api:remove_golden_schedule": "Removed the schedule of tests",
    **dict.fromkeys(["agent_reflections", "api:set_reflection_schedule"], "Changed when Reflections run"),
    **dict.fromkeys(["start_reflection", "api:start_reflection"], "Started a reflection"),
    **dict.fromkeys(["propose_anyway", "api:propose_anyway"], "Asked for a proposal"),
    **dict.fromkeys(["edit_proposal", "api:edit_proposal"], "Edited a proposal"),
    "act_on_proposal": "Accepted, rejected, reopened or verified a proposal",
    "api:accept_proposal": "Accepted a proposal",
    "api:reject_proposal": "Rejected a proposal",
    "api:reopen_proposal": "Reopened a proposal",
    "api:verify_proposal": "Asked for a proposal to be verified",
    "api:add_proposal_goldens": "Made tests from a proposal",
    **dict.fromkeys(["new_scorer", "api:save_scorer"], "Saved a scorer"),
    "scorer": "Changed a scorer",
    **dict.fromkeys(["scorers", "api:delete_scorer"], "Deleted a scorer"),
    **dict.fromkeys(["try_scorer", "api:score"], "Asked for a score"),
    "count_training_data": "Prepared training data",
    **dict.fromkeys(["privacy", "api:set_retention"], "Changed the retention period"),
    **dict.fromkeys(["critical_state", "api:set_critical_state"], "Set the state of a Critical result"),
    **dict.fromkeys(["issue", "api:change_issue"], "Changed or commented on an issue"),
    "merge_issues": "Merged issues",
    "trackers": "Changed where tickets are opened",
    **dict.fromkeys(["new_compliance_report", "api:ask_for_report"], "Asked for a compliance report"),
    **dict.fromkeys(["monthly_reports", "api:set_report_schedule"], "Switched monthly reports"),
    # These store nothing, but call another system.
    **dict.fromkeys(["test_siem_destination", "api:test_destination"], "Sent a test event to a SIEM"),
    "test_judge": "Tested a judge",
    "test_channel": "Sent a test alert",
}

# Where a page's buttons do different things, the wording by the name of the button. The others keep theirs.
BY_BUTTON = {
    "batch": {"cancel": "Cancelled a batch of evaluations"},
    "change_catalogue": {"remove": "Removed a catalogue of templates"},
    "label": {"remove": CHANGES["api:remove_label"]},
    "pause_siem_destination": {"resume": "Resumed a SIEM destination"},
    "pause_source": {"resume": "Resumed a source"},
    "question": {"start": "Started answering a question", "stop": "Stopped answering a question"},
    "tag_topic": {"remove": "Removed a topic's tag"},
    "teaching": {"cancel": CHANGES["api:cancel_teaching"]},
    "trial": {"stop": CHANGES["api:stop_trial"]},
    "undelivered_alerts": {"dismiss": "Dismissed undelivered alerts"},
}

ERASURES = {
    **dict.fromkeys(["delete_report", "api:delete_report"], "Deleted a compliance report"),
    **dict.fromkeys(["erase_conversation", "api:erase_conversation"], "Erased a conversation"),
    "delete_agent": "Deleted an agent and its conversations",
    **dict.fromkeys(["erase_user", "api:erase_user", "api:erase_user_everywhere"], "Erased a user's data"),
    "delete_tests": "Deleted tests",
    "api:delete_golden": "Deleted a test",
    "remove_made_up": "Removed the made-up history",
}

# These routes share one transaction with their entry. On SQLite that blocks other writers, so keep them fast.
ATOMIC = {
    *["people", "change_person", "withdraw_invitation", "keys", "snippet_key", "revoke_key"],
    *ERASURES.keys() - {"remove_made_up"},
}

# Routes that show or quote conversations.
VIEWS = {
    "home": "Viewed Home",
    "agent_health": "Viewed an agent's health",
    "api:list_critical_results": "Viewed the Critical results",
    **dict.fromkeys(["issues", "api:list_issues"], "Viewed the list of issues"),
    **dict.fromkeys(["issue", "api:get_issue"], "Viewed an issue"),
    "compliance_report": "Viewed a compliance report",
    **dict.fromkeys(["conversation", "api:get_conversation"], "Viewed a conversation"),
    **dict.fromkeys(["conversation_preview", "more_messages"], "Viewed a conversation"),
    **dict.fromkeys(["dashboard", "api:list_evaluations"], "Viewed the list of evaluations"),
    "api:get_evaluation": "Viewed an evaluation",
    "topics": "Viewed the topics",
    **dict.fromkeys(["chats", "filter_menu"], "Viewed the list of conversations"),
    **dict.fromkeys(["segments", "api:get_segments"], "Viewed the pass rates of segments and users"),
    **dict.fromkeys(["data_points", "api:summarise_data_point"], "Viewed data points"),
    **dict.fromkeys(["review", "api:review_queue"], "Viewed the review queue"),
    **dict.fromkeys(["judge_report", "api:judge_report"], "Viewed the judge's report"),
    **dict.fromkeys(["trial", "api:get_trial"], "Viewed a trial"),
    "question": "Viewed the answers to a question",
    "try_by_code": "Viewed the conversations that a check would flag",
    "recent_traffic": "Viewed the tools and values of recent conversations",
    "policy:proposals": "Viewed proposals for the policy",
    "policy:quoted": "Viewed the violations of a clause",
    "tests_from_failures": "Viewed failures as tests",
    "test_from_conversation": "Viewed a conversation as a test",
    **dict.fromkeys(["test_cases", "api:list_goldens", "api:list_issue_goldens"], "Viewed the list of tests"),
    **dict.fromkeys(["test_case", "test_history", "api:get_golden"], "Viewed a test"),
    "test_preview": "Viewed uploaded tests",
    "api:diff_settings": "Compared settings with files",
    "preview_source": "Previewed a source's conversations",
    **dict.fromkeys(["test_run", "api:get_golden_run", "api:list_golden_results"], "Viewed a test run"),
    **dict.fromkeys(["test_result", "api:get_golden_result"], "Viewed a test's result"),
    **dict.fromkeys(["reflections", "agent_reflections", "api:list_proposals"], "Viewed the proposals"),
    "api:list_reflections": "Viewed the list of reflections",
    **dict.fromkeys(["reflection", "api:get_reflection"], "Viewed a reflection"),
    **dict.fromkeys(["proposal", "edit_proposal", "api:get_proposal"], "Viewed a proposal"),
    "proposal_case": "Viewed a proposal's replay",
    **dict.fromkeys(["scoring", "api:get_scoring"], "Viewed a score"),
    **dict.fromkeys(["audit", "api:list_audit_entries"], "Viewed the audit log"),
}

EXPORTS = {
    **dict.fromkeys(["download_report", "api:download_report"], "Exported a compliance report"),
    **dict.fromkeys(["download_export", "api:export_evaluations"], "Exported evaluations"),
    **dict.fromkeys(["download_training_data", "api:export_training_data"], "Exported training data"),
    **dict.fromkeys(["export_tests", "api:export_goldens", "api:get_golden_suite"], "Exported tests"),
    "download_template": "Exported a template",
    "download_mapping": "Exported a JSON mapping",
    **dict.fromkeys(["export_user", "api:export_user"], "Exported a user's data"),
    "api:export_user_everywhere": "Exported a user's data",
    "export_rubric": "Exported the rubric",
    "api:pull_settings": "Exported an agent's settings",
    **dict.fromkeys(["export_audit", "api:export_audit_entries"], "Exported the audit log"),
}

# Routes that the middleware never records, whatever the method.
EXEMPT = {
    # Auditing ingest would double the writes of the busiest routes.
    *["api:send_conversations", "api:append_messages", "api:change_metadata", "traces", "logs", "webhook"],
    # These write their own entries.
    *["login", "login_link", "logout", "start_sign_on", "connect_sign_on", "finish_sign_on"],
    # These store nothing and call no other system.
    *["try_redaction", "api:try_redaction", "api:redact_outbound", "preview_reading", "preview_check"],
}

# Routes that show only statistics or settings. Reading them is not recorded.
UNRECORDED = {
    "settings",
    *["teaching", "teaching_progress", "api:get_teaching"],
    *["metrics", "api:get_redaction", "siem", "api:list_destinations", "api:get_destination"],
    *["critical_results", "compliance_reports", "api:list_reports", "api:get_report"],
    *["health", "agents", "connect", "agent_versions", "compare", "add_condition", "export", "training_data"],
    "column_menu",
    "policy:page",
    "policy:tests",
    "policy:review_tests",
    "policy:adversarial",
    "sources",
    *["analytics", "criteria_trends", "tag_trends", "heatmap", "leaderboard", "drift", "adoption"],
    "api:list_topics",
    *["gallery", "template", "api:list_templates"],
    *["find_user", "api:get_retention", "api:list_erasures", "api:get_erasure"],
    *["import_rubric", "rubric_history"],  # They fill the rubric editor, and save nothing.
    *["add_test", "tests", "test_template", "test_runs"],
    *["api:list_agents", "api:get_agent", "api:get_instructions", "api:list_versions", "api:get_version"],
    *["api:get_config", "api:evaluation_options", "api:metrics", "api:compare", "api:get_subscription"],
    *["api:trends", "api:list_changes", "api:get_heatmap", "api:get_leaderboard", "api:drift"],
    *["api:get_adoption", "api:list_scorers", "api:get_scorer", "api:get_reflection_schedule"],
    *["api:get_golden_template", "api:list_export_losses", "api:list_golden_runs"],
    *["api:get_golden_target", "api:get_golden_schedule"],
}

_CHANGING = [(EntryKind.CHANGED, CHANGES), (EntryKind.ERASED, ERASURES)]


def action_for(route: str, changing: bool) -> tuple[EntryKind, str] | None:
    """Return the kind and the wording of a request's entry, or None if it gets no entry."""
    for kind, table in [
        *(_CHANGING if changing else []),
        (EntryKind.VIEWED, VIEWS),
        (EntryKind.EXPORTED, EXPORTS),
    ]:
        if route in table:
            return kind, table[route]
    if route in EXEMPT or (not changing and (route in UNRECORDED or route in CHANGES or route in ERASURES)):
        return None
    return EntryKind.CHANGED if changing else EntryKind.VIEWED, route
