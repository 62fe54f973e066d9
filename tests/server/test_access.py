"""Walks every route. A new one fails here until it is listed with the least that opens it."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from afterword.server.api import api as ninja
from afterword.server.improvement.policy import urls as policy_urls
from afterword.server.platform.accounts.models import Role, Scope
from tests.support.samples import chat

PUBLIC = {"healthz", "login", "login/<token>", "join/<token>", "sign-on/start", "sign-on/callback"}
PUBLIC |= {"v1/webhooks/<token>"}  # Its sender is verified as the vendor says.
PUBLIC_API = {"api/v1/", "api/v1/docs", "api/v1/openapi.json"}
# Routes outside /api/v1 that take a key in place of a login.
KEYED = {"v1/traces": Scope.INGEST, "v1/logs": Scope.INGEST, "metrics": Scope.READ}

VIEWER, EDITOR, ADMIN = Role
# The role that may GET, and the role that may POST. Any other page is for admins.
PAGES = {
    **dict.fromkeys(["home", "agent_health", "settings"], (VIEWER, VIEWER)),
    **dict.fromkeys(
        ["dashboard", "chats", "conversation", "agents", "connect", "export_rubric"], (VIEWER, VIEWER)
    ),
    **dict.fromkeys(["account", "logout", "connect_sign_on"], (VIEWER, VIEWER)),
    **dict.fromkeys(["rubric", "rubric_history", "agent_details", "batch"], (VIEWER, EDITOR)),
    **dict.fromkeys(["new_agent", "upload", "import_rubric", "dismiss_suggestion"], (EDITOR, EDITOR)),
    **dict.fromkeys(["evaluate_selection", "evaluate_conversation", "edit_tags"], (EDITOR, EDITOR)),
    **dict.fromkeys(["gallery", "template", "download_template"], (VIEWER, VIEWER)),
    **dict.fromkeys(["import_template", "publish_template", "withdraw_template"], (EDITOR, EDITOR)),
    **dict.fromkeys(["preview_reading", "preview_check", "try_by_code"], (EDITOR, EDITOR)),
    **dict.fromkeys(["new_mapping", "mapping", "delete_mapping"], (EDITOR, EDITOR)),
    "download_mapping": (VIEWER, VIEWER),
    "recent_traffic": (VIEWER, VIEWER),
    "undelivered_alerts": (EDITOR, EDITOR),
    "usage": (VIEWER, ADMIN),
    "sampling": (VIEWER, EDITOR),
    "privacy": (VIEWER, ADMIN),
    "try_redaction": (VIEWER, VIEWER),
    **dict.fromkeys(["tests", "test_cases", "test_template", "export_tests"], (VIEWER, VIEWER)),
    **dict.fromkeys(["test_history", "test_runs"], (VIEWER, VIEWER)),
    **dict.fromkeys(["test_case", "test_run", "test_result", "test_schedule"], (VIEWER, EDITOR)),
    **dict.fromkeys(["add_test", "new_test", "test_upload", "test_preview"], (EDITOR, EDITOR)),
    **dict.fromkeys(["delete_tests", "start_tests", "test_from_conversation"], (EDITOR, EDITOR)),
    **dict.fromkeys(["tests_from_failures", "run_issue_tests"], (EDITOR, EDITOR)),
    "test_target": (VIEWER, ADMIN),
    **dict.fromkeys(["data_points", "add_condition", "filter_menu", "column_menu"], (VIEWER, VIEWER)),
    **dict.fromkeys(["conversation_preview", "more_messages"], (VIEWER, VIEWER)),
    **dict.fromkeys(["save_view", "delete_view"], (EDITOR, EDITOR)),
    "try_criteria": (EDITOR, EDITOR),
    **dict.fromkeys(["policy:page", "policy:quoted"], (VIEWER, VIEWER)),
    **dict.fromkeys(["policy:edit", "policy:proposals", "policy:ask_judge"], (EDITOR, EDITOR)),
    **dict.fromkeys(["policy:try_rules", "policy:settle", "policy:remaining"], (EDITOR, EDITOR)),
    **dict.fromkeys(["policy:evaluate", "policy:review_tests", "policy:adversarial"], (EDITOR, EDITOR)),
    "policy:tests": (VIEWER, EDITOR),
    **dict.fromkeys(["compare_judges", "trial", "ask", "question"], (VIEWER, EDITOR)),
    "keep_watching": (EDITOR, EDITOR),
    "judge_report": (VIEWER, VIEWER),
    "review": (VIEWER, EDITOR),
    "teaching": (VIEWER, EDITOR),
    "teaching_progress": (VIEWER, VIEWER),
    **dict.fromkeys(["handover", "use_embedded_judge"], (EDITOR, EDITOR)),
    **dict.fromkeys(["keep_labels", "evaluate_labelled", "label"], (EDITOR, EDITOR)),
    **dict.fromkeys(["analytics", "criteria_trends", "tag_trends", "heatmap"], (VIEWER, VIEWER)),
    **dict.fromkeys(["leaderboard", "drift", "adoption", "segments"], (VIEWER, VIEWER)),
    "topics": (VIEWER, VIEWER),
    "tag_topic": (EDITOR, EDITOR),
    "save_subscription": (EDITOR, EDITOR),
    **dict.fromkeys(["agent_versions", "compare"], (VIEWER, VIEWER)),
    **dict.fromkeys(["agent_instructions", "agent_version"], (VIEWER, EDITOR)),
    "judge_alike": (EDITOR, EDITOR),
    **dict.fromkeys(["reflections", "reflection", "proposal", "proposal_case"], (VIEWER, VIEWER)),
    "agent_reflections": (VIEWER, EDITOR),
    **dict.fromkeys(["start_reflection", "propose_anyway"], (EDITOR, EDITOR)),
    **dict.fromkeys(["act_on_proposal", "edit_proposal"], (EDITOR, EDITOR)),
    **dict.fromkeys(["scorers", "new_scorer", "scorer"], (VIEWER, EDITOR)),
    **dict.fromkeys(["try_scorer", "scoring"], (EDITOR, EDITOR)),
    **dict.fromkeys(["export", "download_export", "count_training_data"], (VIEWER, VIEWER)),
    **dict.fromkeys(["training_data", "download_training_data"], (VIEWER, VIEWER)),
    **dict.fromkeys(["compliance_reports", "compliance_report", "download_report"], (VIEWER, VIEWER)),
    **dict.fromkeys(["critical_results", "issues"], (VIEWER, VIEWER)),
    "issue": (VIEWER, EDITOR),
    "merge_issues": (EDITOR, EDITOR),
    **dict.fromkeys(["critical_state", "new_compliance_report"], (EDITOR, EDITOR)),
}
INGEST = {"send_conversations", "append_messages", "change_metadata"}
ADMIN_READS = {"list_audit_entries", "export_audit_entries", "list_destinations", "get_destination"}
ALSO = {"get_instructions": Scope.INGEST, "get_golden_suite": Scope.TEST, "report_golden_run": Scope.TEST}
# These keep to the key's agent themselves.
ABOUT_NO_AGENT = {"list_agents", "evaluation_options", "trends", "list_changes", "get_heatmap", "drift"}
ABOUT_NO_AGENT |= {"list_templates", "get_segments"}
ABOUT_NO_AGENT |= {"list_erasures", "get_erasure"}


def name_of(pattern):
    """The Policy page's routes have a namespace."""
    return f"policy:{pattern.name}" if pattern in policy_urls.urlpatterns else pattern.name


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [(route, name_of(entry))]


def operations():
    for path, methods in ninja.get_openapi_schema()["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path.removeprefix("/api/v1"), operation["operationId"].split("_api_")[-1]


def filled(route):
    return re.sub(r"[<{].*?[>}]", "999", re.sub(r"[<{]agent_id[>}]", "shop", route))


def pages():
    return [(r, name) for r, name in routes() if r not in {*PUBLIC, *KEYED} and not r.startswith("api/v1/")]


def test_every_page_sends_the_anonymous_to_the_login(shop):
    assert len(pages()) > 30
    for route, _ in pages():
        for method in ("GET", "POST"):
            response = Client().generic(method, "/" + filled(route))
            assert (response.status_code, response["Location"][:7]) == (302, "/login?"), route


@pytest.mark.parametrize("role", Role)
def test_every_page_refuses_exactly_the_roles_below_its_own(shop, logged_in, role):
    for route, name in pages():
        for method, needed in zip(("GET", "POST"), PAGES.get(name, (ADMIN, ADMIN)), strict=True):
            response = logged_in(role).generic(method, "/" + filled(route))
            assert (response.status_code == 403) == (role < needed), (method, route)
            assert response.status_code < 500


def test_every_form_needs_its_csrf_token(shop, admin):
    admin.handler.enforce_csrf_checks = True
    for route, _ in pages():
        assert admin.post("/" + filled(route)).status_code == 403, route


def test_the_api_has_no_route_that_its_reference_leaves_out():
    served = {filled(route) for route, _ in routes() if route.startswith("api/v1/")}
    assert served - PUBLIC_API == {f"api/v1{filled(path)}" for _, path, _ in operations()}


def test_every_api_route_refuses_a_missing_or_unknown_key_and_a_login(shop, admin):
    stranger = Client(headers={"Authorization": "Bearer aw_guess"})
    requests = [(method, f"/api/v1{path}") for method, path, _ in operations()]
    for method, path in requests + [("POST", f"/{route}") for route, _ in routes() if route in KEYED]:
        for client in (Client(), stranger, admin):
            assert client.generic(method, filled(path)).status_code == 401, path


@pytest.mark.parametrize("scope", Scope)
def test_every_api_route_refuses_exactly_the_scopes_below_its_own(shop, api_with, scope):
    api = api_with(scope)
    for method, path, name in operations():
        reads = (method == "GET" and name not in ADMIN_READS) or name in ("redact_outbound", "diff_settings")
        needed = Scope.INGEST if name in INGEST else Scope.READ if reads else Scope.ADMIN
        response = api.send(method, filled(path), {})
        admitted = scope in (needed, Scope.ADMIN, ALSO.get(name))
        assert (response.status_code != 403) == admitted, (method, path)


def test_a_key_for_one_agent_reaches_no_other(shop, other_shop, api_with, work):
    api = api_with(Scope.ADMIN, "other")
    for method, path, name in operations():
        assert (api.send(method, filled(path), {}).status_code == 403) == (name not in ABOUT_NO_AGENT), path
    assert [agent["id"] for agent in api.get("/agents").json()["agents"]] == ["other"]
    shop.send(chat())
    assert api.get(f"/agents/other/evaluations/{shop.evaluation()['evaluation_id']}").status_code == 404
