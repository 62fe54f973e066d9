import pytest
from django.apps import apps

from afterword.server.governance.compliance import issue_states
from afterword.server.governance.compliance.models import TriageEvent
from afterword.server.grading.evaluations.rollups import recount
from afterword.server.monitoring.issues.models import Issue
from tests.support import results


def change(clinic, name="Private", **body):
    path = f"/agents/shop/issues/{Issue.objects.get(name=name).pk}"
    assert clinic.api.send("PATCH", path, body).status_code == 200


def states(clinic):
    clinic.work()
    return {result["interaction_id"]: result["state"] for result in clinic.criticals()}


def test_resolving_an_issue_resolves_its_results_in_the_background_and_in_reports(clinic, monkeypatch):
    monkeypatch.setattr(issue_states, "_PER_TRANSACTION", 2)
    clinic.leaked(*"abcde")
    change(clinic, state="resolved", note="Fixed the prompt.")
    assert not TriageEvent.objects.exists()
    report = clinic.report()
    assert [each["state"] for each in report["violations"]] == ["resolved"] * 5
    assert "Fixed the prompt." in str(report)
    assert set(states(clinic).values()) == {"resolved"}


def test_a_result_is_resolved_only_once_all_its_issues_are(clinic):
    results.store(results.evaluated("both", failed=["Private", "Erases"]))
    change(clinic, state="resolved")
    assert states(clinic) == {"both": "open"}
    change(clinic, "Erases", state="ignored")
    assert states(clinic) == {"both": "open"}
    change(clinic, "Erases", state="resolved")
    assert states(clinic) == {"both": "resolved"}


def test_reopening_an_issue_undoes_only_what_the_issue_did(clinic):
    clinic.leaked("alone", "with")
    clinic.set("resolved", "Told Tom.", "alone")
    change(clinic, state="acknowledged")
    assert states(clinic) == {"alone": "resolved", "with": "acknowledged"}
    change(clinic, state="resolved")
    change(clinic, state="open")
    assert states(clinic) == {"alone": "resolved", "with": "open"}


def test_a_backfill_stays_open_until_the_issue_is_resolved_again(clinic, admin):
    clinic.leaked("seen")
    change(clinic, state="resolved")
    clinic.work()
    results.store(results.evaluated("late", at="2024-01-01T00:00:00Z", failed=["Private"]))
    assert states(clinic) == {"seen": "resolved", "late": "open"}
    assert "1 of its newest Critical results" in admin.get(Issue.objects.get().get_absolute_url()).text
    change(clinic, state="resolved", note="The same fault.")
    assert states(clinic)["late"] == "resolved"


def test_an_erased_comment_leaves_the_results_and_reports_that_copied_it(clinic):
    clinic.leaked("c-1", "c-2")
    change(clinic, state="resolved", note="In c-1 it was measles.")
    report = clinic.report()
    clinic.api.send("DELETE", "/agents/shop/conversations/c-1")
    assert "measles" not in str([clinic.criticals(), clinic.read(report["id"])])


@pytest.mark.parametrize("second", ["open", "acknowledged", "resolved"])
def test_an_upgrade_starts_an_issue_in_the_state_of_its_results_and_shows_their_notes(clinic, admin, second):
    clinic.leaked("c-1", "c-2")
    clinic.set("resolved", "Told Tom.")
    clinic.set(second, "Seen.", "c-2")
    Issue.objects.all().delete()
    recount.rebuild()
    issue_states.take_states_from_results(apps.get_app_config("compliance"))
    assert Issue.objects.get().state == second
    assert "Told Tom." in admin.get(Issue.objects.get().get_absolute_url()).text
    assert states(clinic) == {"c-1": "resolved", "c-2": second}
