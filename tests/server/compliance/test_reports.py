import re

import pytest

from afterword.core.redaction import RedactionUnavailableError
from afterword.core.transcript import Cut
from afterword.server.admin.onboarding.made_up import add_history
from afterword.server.governance.compliance.models import Entry, Excerpt, Report
from afterword.server.governance.compliance.reports import generation
from afterword.server.governance.compliance.reports.tally import Tally
from afterword.server.governance.compliance.templatetags.compliance import percent_of
from afterword.server.grading.evaluations.models import Run
from afterword.server.ingest.conversations.erasure import erase
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.models import OutboxEntry
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.agents.services import delete_agent
from tests.support import results
from tests.support.compliance import CRITERIA, KEPT, LEAK, WORDY
from tests.support.judge import follow_directions, http_error
from tests.support.samples import RUBRIC, broken_tool, chat

ANSWERS = ("failed", "undecided", "passed", "not_applicable", "not_checked")


def by_clause(report):
    return {row["clause"]: tuple(row[a] for a in ANSWERS) for row in report["figures"]["clauses"]}


def totals(report):
    return {name: number for name, number in report["figures"]["totals"].items() if number}


def test_every_conversation_is_accounted_for_and_only_a_sure_answer_passes(clinic, judge):
    shop = clinic.shop
    shop.configure(criteria=RUBRIC["criteria"])
    clinic.graded(chat("before"))
    shop.configure(criteria=CRITERIA[:1])
    clinic.graded(chat("fewer"))
    shop.configure(criteria=CRITERIA)
    clinic.graded(
        chat("fine"), chat("leak", LEAK), chat("doubt", "UNSURE:c2"), chat("other", KEPT), chat("went-on")
    )
    shop.append("went-on", "More.", status="active")
    judge.script = lambda _: http_error(401)
    clinic.graded(chat("error"), broken_tool("tool"), chat("private", incognito=True))
    shop.send(chat("held"), query="?hold=true")
    shop.send(chat("waiting"))
    OutboxEntry.objects.all().delete()

    report = clinic.report()
    figures = report["figures"]
    assert figures["coverage"] == {"total": 12, "evaluated": 5, "skipped": 3, "failed": 2, "pending": 2}
    assert {gap["reason"]: gap["conversations"] for gap in figures["gaps"]} == {
        **dict.fromkeys(["no_criteria", "incognito", "manual_only", "waiting", "active"], 1),
        "judge_unavailable": 2,
    }
    assert list(by_clause(report).items()) == [("164.52", (0, 1, 3, 0, 8)), ("164.502", (1, 1, 3, 0, 7))]
    assert [v["conversations"] for v in figures["rubric_versions"]][-3:] == [0, 1, 4]
    assert [rule["name"] for rule in figures["criteria"]] == ["Minimal", "Private"]
    assert [v["details"]["interaction_id"] for v in report["violations"]] == ["leak"]


def test_a_failure_outlasts_a_change_but_a_pass_does_not(clinic):
    clinic.graded(chat(answer=LEAK))
    clinic.shop.configure(frequency="manual")
    clinic.shop.append("c-1", "More.")
    report = clinic.report()
    assert by_clause(report) == {"164.52": (0, 0, 0, 0, 1), "164.502": (1, 0, 0, 0, 0)}
    assert (report["figures"]["coverage"]["evaluated"], totals(report)) == (0, {"open": 1})


def test_what_the_judge_read_only_in_part_is_undecided(clinic):
    clinic.graded(chat())
    run, cut = Run.objects.get(), Cut(first=0, last=0, whole=True, checked=True)
    run.details["trimmed"] = [cut.model_dump()]
    run.save()
    assert by_clause(clinic.report())["164.52"] == (0, 1, 0, 0, 0)
    assert by_clause(clinic.report(framework="gdpr")) == {"Article 17": (0, 0, 1, 0, 0)}  # Critical, so read.


def test_a_violation_has_its_evidence_and_who_resolved_it_and_later_changes_leave_it_alone(clinic):
    clinic.graded(chat(answer=f"{LEAK}. {WORDY}"))
    clinic.set("resolved", "Told Tom.")
    clinic.label(3, "failure")  # Reopens the conversation, for another framework's cause.
    report = clinic.report()
    leak, wordy = report["violations"]
    assert leak["details"]["evidence"] == [{"message": 1, "quote": LEAK}]
    assert (leak["state"], leak["state_set"]["by"]) == ("resolved", "Ada (API key tests)")
    assert [step["note"] for step in leak["details"]["history"]] == ["Told Tom."]
    assert (wordy["priority"], wordy["state"], wordy["clauses"]) == ("warning", None, ["164.502", "164.52"])
    assert totals(report) == {"resolved": 1, "warning": 1}
    (added,) = clinic.report(framework="GDPR")["violations"]
    assert (added["found_by"], added["state"]) == ("person", "open")

    clinic.label(1, "success")
    clinic.graded(chat("later", LEAK))
    assert clinic.read(report["id"]) == report


def test_neither_a_label_nor_another_run_makes_a_violation_vanish(clinic, judge):
    clinic.graded(chat(answer=LEAK), chat("c-2", LEAK))
    clinic.label(1, "success", note="Tom asked himself.")
    judge.script = lambda request: (
        (said := follow_directions(request))
        | {"criteria": [each | {"result": "success"} for each in said["criteria"]]}
    )
    clinic.again("c-2")
    report = clinic.report()
    overruled, superseded = report["violations"]
    assert (overruled["status"], overruled["details"]["label_note"]) == ("overruled", "Tom asked himself.")
    assert (superseded["status"], superseded["later_answer"]) == ("superseded", "passed")
    assert LEAK in overruled["details"]["rationale"]
    assert (totals(report), by_clause(report)["164.502"]) == (
        {"overruled": 1, "superseded": 1},
        (0, 0, 2, 0, 0),
    )
    assert "Overruled, not counted" in clinic.file(report["id"])


def test_removing_a_criterion_does_not_clear_its_failure(clinic):
    clinic.leaked("c-0")
    clinic.shop.configure(criteria=CRITERIA[1:])
    clinic.again("c-0")
    report = clinic.report()
    assert (totals(report), report["violations"][0]["later_answer"]) == ({"unsettled": 1}, "not_checked")
    assert "1 more failure is unsettled" in clinic.file(report["id"])


def test_agreement_comes_from_labels_each_counted_once_or_is_said_to_be_unknown(clinic):
    clinic.graded(chat(answer=LEAK))
    unlabelled = clinic.report()
    assert unlabelled["figures"]["judges"][0]["measured"] is None
    assert "Not measured." in clinic.file(unlabelled["id"])

    clinic.shop.configure(tags=[])  # Another version, with the same wording.
    clinic.graded(chat("c-2"), chat("c-3", "UNSURE:c1"))
    clinic.label(1, "failure", "c-3")
    clinic.label(1, "failure")
    clinic.label(1, "failure", "c-2")
    clinic.label(3, "success")  # Of another framework.
    report = clinic.report()
    assert "1 of the 2 failures among them; it was unsure of 1 more" in clinic.file(report["id"])
    (judge,) = report["figures"]["judges"]
    shares = [
        (judge["measured"][name]["hits"], judge["measured"][name]["count"])
        for name in ("agreement", "misses")
    ]
    assert (judge["name"], judge["conversations"], shares) == ("openai:scripted", 3, [(1, 2), (1, 2)])
    assert [(c["name"], bool(c["measured"])) for c in judge["criteria"]] == [
        ("Minimal", False),
        ("Private", True),
    ]


def test_the_period_is_whole_days_of_its_time_zone_and_only_the_named_agents_count(clinic, other_shop):
    times = ["2026-05-31T21:59:59Z", "2026-05-31T22:00:00Z", "2026-06-30T21:59:59Z", "2026-06-30T22:00:00Z"]
    results.store(*(results.evaluated(at, at=at, failed=["Private"]) for at in times))
    results.store(results.evaluated("theirs", at=times[1]), agent="other")
    june = {"first_day": "2026-06-01", "last_day": "2026-06-30", "time_zone": "Europe/Berlin"}
    report = clinic.report(**june)
    assert [(v["details"]["interaction_id"], v["day"]) for v in report["violations"]] == [
        (times[1], "2026-06-01"),
        (times[2], "2026-06-30"),
    ]
    assert "1 Jun 2026, 00:00" in clinic.file(report["id"])
    assert (report["figures"]["coverage"]["total"], report["figures"]["agents_left_out"]) == (2, ["Other"])

    theirs = clinic.report(**june, agents=["other"])
    assert [gap["reason"] for gap in theirs["figures"]["gaps"]] == ["no_criteria"]
    assert "nothing here shows that any was met" in clinic.file(theirs["id"])


@pytest.mark.parametrize("how", ["erased", "incognito", "sent again redacted", "agent deleted"])
def test_an_erasure_takes_the_words_and_leaves_the_numbers(clinic, how):
    clinic.graded(chat("toms-chat", LEAK))
    clinic.label(1, "failure", "toms-chat", "Tom indeed.")
    clinic.set("resolved", "Told Tom.", "toms-chat")
    before = clinic.report()
    if how == "erased":
        clinic.api.send("DELETE", "/agents/shop/conversations/toms-chat")
    elif how == "incognito":
        clinic.shop.append("toms-chat", "Hush.", incognito=True)
    elif how == "sent again redacted":
        clinic.shop.send(chat("toms-chat", "[NAME] has measles"))
    else:
        delete_agent(Agent.objects.get())

    after, page = clinic.read(before["id"]), clinic.file(before["id"])
    assert after == before | {
        "erased_entries": 1,
        "violations": [before["violations"][0] | {"details": None}],
    }
    assert "Erased. This conversation" in page
    assert "By Ada (API key tests)" in page
    assert not re.search("Tom|toms", f"{page}{list(Report.objects.values())}{list(Entry.objects.values())}")
    assert not Excerpt.objects.exists()


def test_only_quotes_that_a_conversation_still_has_are_kept_or_made_anew(clinic):
    card = "Tom paid with 4111 1111 1111 1111 FAIL:c1"
    clinic.graded(chat("went-on", card), chat("redacted", LEAK))
    earlier = clinic.report()["id"]
    clinic.shop.configure(frequency="manual")
    clinic.shop.append("went-on", "More.")
    clinic.shop.send(chat("redacted", "[NAME] is ill"))
    for report in (clinic.read(earlier), clinic.report()):
        assert [bool(v["details"]) for v in report["violations"]] == [True, False]


def test_a_report_says_how_many_of_its_conversations_were_gone_before_it_was_made(clinic):
    times = ["2026-05-31T18:14:59Z", "2026-05-31T18:15:00Z", "2026-05-31T18:16:00Z", "2026-06-02T09:00:00Z"]
    results.store(*(results.evaluated(at, at=at) for at in times))
    erase(*Conversation.objects.filter(external_id__in=times[:3]), expired=True)
    report = clinic.report(first_day="2026-06-01", time_zone="Asia/Kathmandu")
    assert (report["figures"]["coverage"]["total"], report["figures"]["erased_conversations"]) == (1, 2)
    assert "2 more conversations of this period had been erased" in clinic.file(report["id"])


def test_a_conversation_that_is_erased_while_the_report_is_made_is_not_quoted(clinic, monkeypatch):
    clinic.leaked("c-0", "c-1")
    read = Tally.read

    def read_then_erase(tally, ids):
        found = read(tally, ids)
        erase(Conversation.objects.get(external_id="c-0"))
        return found

    monkeypatch.setattr(Tally, "read", read_then_erase)
    assert [bool(v["details"]) for v in clinic.report()["violations"]] == [False, True]


def test_a_report_that_was_interrupted_starts_over_and_counts_nothing_twice(clinic, monkeypatch):
    clinic.leaked(*(f"c-{n}" for n in range(5)))
    monkeypatch.setattr(generation, "PAGE_SIZE", 2)
    monkeypatch.setattr("afterword.server.governance.compliance.reports.document.PART_SIZE", 2)

    read = Tally.read

    def fail_after_the_first_page(tally, ids):
        if tally.totals:
            raise RedactionUnavailableError("Names cannot be detected.")
        return read(tally, ids)

    with monkeypatch.context() as patch:
        patch.setattr(Tally, "read", fail_after_the_first_page)
        id = clinic.ask().json()["report"]["id"]
        clinic.work()
    waiting = clinic.api.get(f"/compliance/reports/{id}").json()["report"]
    assert (waiting["status"], waiting["problem"], Entry.objects.count()) == (
        "in_progress",
        "Names cannot be detected.",
        2,
    )
    assert clinic.api.get(f"/compliance/reports/{id}/download").status_code == 409

    clinic.work(waiting=1)
    report = clinic.read(id)
    assert [v["details"]["interaction_id"] for v in report["violations"]] == [f"c-{n}" for n in range(5)]
    assert (totals(report), report["problem"]) == ({"open": 5}, None)
    assert "Not resolved: entries 1, 2, 3, 4, 5 in" in clinic.file(id)


def test_an_attempt_that_was_overtaken_writes_nothing_and_a_refill_finishes_the_report(clinic, monkeypatch):
    clinic.leaked("c-0", "c-1")
    id, read = clinic.ask().json()["report"]["id"], Tally.read
    with monkeypatch.context() as patch:
        patch.setattr(Tally, "read", lambda tally, ids: generation.begin_attempt(id) and read(tally, ids))
        clinic.work()
    assert (Entry.objects.count(), Report.objects.get().figures) == (0, None)

    background.refill_queues()
    clinic.work()
    report = clinic.read(id)
    background.enqueue(generation.MAKE, [id])
    clinic.work()
    assert (totals(report), clinic.read(id)) == ({"open": 2}, report)


def test_a_report_can_be_deleted_before_or_after_it_is_made(clinic):
    clinic.leaked("c-0")
    for id in (clinic.report()["id"], clinic.ask().json()["report"]["id"]):
        assert clinic.api.send("DELETE", f"/compliance/reports/{id}").status_code == 204
    clinic.work()
    assert [model.objects.count() for model in (Report, Entry, Excerpt)] == [0, 0, 0]
    assert clinic.api.get(f"/compliance/reports/{10**30}").status_code == 404


def test_the_page_stands_alone_with_text_as_text_and_no_card_number(clinic):
    card = "4111 1111 1111 1111"
    clinic.graded(chat("<i>1</i>", f"<script>x</script> {card} FAIL:c1"))
    clinic.label(1, "failure", "<i>1</i>", f"Yes, {card}")
    clinic.set("resolved", f"<img src=x> {card}", "<i>1</i>")
    id = clinic.report()["id"]
    page = clinic.file(id)
    assert not re.search(r"<(script|link|img|i|a)\b|url\(|@import", page)
    assert "&lt;script&gt;x&lt;/script&gt; [CARD]" in page
    assert "<bdi>&lt;i&gt;1&lt;/i&gt;</bdi>" in page  # Or a mark in it could turn the date after it around.
    assert "not a certification" in page
    assert card not in page + clinic.file(id, "json")


def test_an_order_that_makes_no_sense_is_refused_at_its_place(clinic):
    add_history(share=0.001)
    made_up = Agent.objects.exclude(madeup=None).first().id
    clinic.api.send("PATCH", f"/agents/{made_up}/evaluation-config", {"criteria": CRITERIA})
    for order in [
        {"framework": "PCI"},
        {"last_day": "2019-12-31"},
        {"last_day": "9999-12-31"},
        {"first_day": "2099-01-01"},
        {"time_zone": "Mars"},
        {"agents": ["nobody"]},
        {"agents": [made_up]},
        {"agent": "shop"},
    ]:
        assert [p["place"] for p in clinic.ask(**order).json()["error"]["details"]["problems"]] == list(order)
    assert clinic.ask().json()["report"]["agents"] == ["shop"]


def test_the_pages_lead_from_no_criteria_to_a_report(shop, admin, work):
    assert "No rubric has compliance criteria yet" in admin.get("/compliance/reports/new", follow=True).text
    shop.configure(criteria=CRITERIA)
    order = {"framework": "GDPR", "first_day": "2026-06-30", "last_day": "2026-06-01"}
    assert "Last day: should not be before" in admin.post("/compliance/reports/new", order).text
    order["last_day"] = "2026-06-30"
    assert "Being made" in admin.post("/compliance/reports/new", order, follow=True).text
    work()
    address = f"/compliance/reports/{Report.objects.get().pk}"
    assert "No conversation was evaluated." in admin.get(address).getvalue().decode()
    assert (
        "reports are off" in admin.post("/compliance/reports/monthly", {"monthly": "off"}, follow=True).text
    )
    assert "No report has been made yet." in admin.post(f"{address}/delete", follow=True).text


def test_a_share_is_never_rounded_to_all_or_nothing():
    shares = [percent_of(part, 100_000) for part in (0, 1, 12_345, 99_999, 100_000)]
    assert shares == ["0%", "<0.1%", "12.3%", "99.9%", "100%"]
