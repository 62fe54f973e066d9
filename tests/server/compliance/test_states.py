import pytest

from afterword.server.admin.onboarding.made_up import add_history
from afterword.server.governance.compliance.models import Triage, TriageEvent
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.ingest.conversations.models import Conversation
from tests.support import results
from tests.support.compliance import LEAK, WORDY
from tests.support.samples import broken_tool, chat


def steps(result):
    return [(step["state"], step["by"], step["note"]) for step in result["history"]]


def names(found):
    return [result["interaction_id"] for result in found]


def test_a_critical_result_is_open_until_someone_acts_and_keeps_its_history(clinic):
    clinic.graded(chat(answer=LEAK), chat("fine"), chat("wordy", WORDY), broken_tool("tool"))
    assert names(clinic.criticals(state="open")) == ["tool", "c-1"]

    assert clinic.set("acknowledged").json()["critical_result"]["state"] == "acknowledged"
    assert names(clinic.criticals(state="acknowledged")) == ["c-1"]
    for note in ("Told Tom.", "Told Tom.", "And the officer."):
        clinic.set("resolved", note)
    assert (names(clinic.criticals(state="open")), names(clinic.criticals(state="resolved"))) == (
        ["tool"],
        ["c-1"],
    )
    clinic.set("open")

    ada = "Ada (API key tests)"
    assert steps(clinic.critical()) == [
        ("acknowledged", ada, ""),
        ("resolved", ada, "Told Tom."),
        ("resolved", ada, "And the officer."),
        ("open", ada, ""),
    ]
    assert names(clinic.criticals(state="open")) == ["tool", "c-1"]


def test_results_stored_without_a_state_are_open_and_made_up_ones_are_not_listed(clinic):
    clinic.leaked("old-0", "old-1", "old-2")
    add_history(share=0.01)
    assert ConversationSummary.objects.filter(grade="needs_attention").count() > 3
    first = clinic.api.get("/agents/shop/critical-results", state="open", page_size=2).json()
    rest = clinic.criticals(state="open", cursor=first["next_cursor"])
    assert names(first["critical_results"] + rest) == ["old-2", "old-1", "old-0"]


def test_what_cannot_be_done_is_refused_with_its_reason(clinic):
    clinic.leaked()
    results.store(results.evaluated("fine"))
    for refused, status, words in [
        (clinic.set("resolved", "  "), 400, "say in a note"),
        (clinic.set("closed"), 400, "state"),
        (clinic.set("acknowledged", "x" * 1_001), 400, "note"),
        (clinic.set("acknowledged", id="fine"), 409, "not Critical"),
        (clinic.set("acknowledged", id="none"), 404, "no conversation"),
    ]:
        assert (refused.status_code, words in refused.json()["error"]["message"]) == (status, True)
    assert not TriageEvent.objects.exists()


def test_the_same_finding_in_the_same_messages_stays_resolved(clinic):
    clinic.graded(chat(answer=LEAK))
    before = clinic.set("resolved", "Done.").json()["critical_result"]
    clinic.again()
    after = clinic.critical()
    assert after["evaluation_id"] != before["evaluation_id"]
    assert (after["state"], after["version"], len(after["history"])) == ("resolved", before["version"], 1)


@pytest.mark.parametrize("state", ["acknowledged", "resolved"])
def test_a_criterion_that_fails_in_other_messages_reopens(clinic, state):
    clinic.graded(chat(answer=LEAK))
    clinic.set(state, "Done.")
    clinic.shop.append("c-1", "So has Ann.")  # The judge quotes only the first breach.
    clinic.work()
    why = "The conversation changed, and “Private” fails in it again."
    assert (clinic.critical()["state"], steps(clinic.critical())[-1]) == ("open", ("open", "Afterword", why))


def test_only_a_new_tool_failure_reopens(clinic):
    clinic.graded(broken_tool())
    clinic.set("resolved", "The database is up again.")
    clinic.shop.append("c-1", "Anything else?")
    clinic.work()
    assert clinic.critical()["state"] == "resolved"

    twice = broken_tool()
    twice["messages"] *= 2
    clinic.graded(twice)
    assert steps(clinic.critical())[-1] == ("open", "Afterword", "There is a new tool failure.")


def test_a_failed_tool_hides_no_other_cause_from_whoever_resolves_it(clinic):
    both = broken_tool()
    both["messages"][-1]["content"] = LEAK
    clinic.graded(both)
    causes = "A tool failed: find_order. A Critical criterion failed: Private"
    assert clinic.critical()["cause"] == causes


def test_a_label_that_adds_a_cause_reopens_and_nobody_resolves_it_unseen(clinic):
    clinic.leaked()
    seen = clinic.set("resolved", "Done.").json()["critical_result"]["version"]
    clinic.label(3, "failure")
    assert steps(clinic.critical())[-1] == ("open", "Afterword", "“Erases” now fails.")
    assert clinic.set("resolved", "Again.", expected_version=seen).status_code == 409
    assert clinic.set("resolved", "Again.", expected_version=clinic.critical()["version"]).status_code == 200


def test_one_that_is_no_longer_critical_leaves_the_list_and_keeps_its_history(clinic, admin):
    clinic.leaked()
    clinic.set("acknowledged", "Looking <b>now</b>.")
    clinic.label(1, "success")
    page = admin.get(f"/conversations/{Conversation.objects.get().pk}").text
    assert clinic.criticals() == []
    assert "No longer Critical" in page
    assert "Looking &lt;b&gt;now" in page


def test_notes_go_when_a_conversation_is_erased_or_turns_incognito(clinic):
    clinic.leaked("c-1", "c-2")
    for id in ("c-1", "c-2"):
        clinic.set("resolved", "About Tom.", id)
    clinic.api.send("DELETE", "/agents/shop/conversations/c-1")
    assert TriageEvent.objects.count() == 1
    clinic.shop.append("c-2", "Hush.", incognito=True)
    assert (TriageEvent.objects.count(), Triage.objects.count()) == (0, 0)
