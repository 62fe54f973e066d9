"""What becomes of a result when its conversation goes on."""

import json

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from afterword.server.grading.evaluations import pipeline
from afterword.server.setup.usage import credits
from tests.support.judge import completion, follow_directions, http_error
from tests.support.runs import finished, prepare_waiting
from tests.support.samples import CRITICAL, WARNING, chat

NOTHING = {"pass": 0, "needs_review": 0, "needs_attention": 0}


@pytest.fixture(params=["bad reply", "wrong key", "no credits", "switched off", "manual"])
def obstacle(request, shop, judge):
    """Keeps the next run from giving a grade, and returns the status that it will end with."""

    def set_up():
        match request.param:
            case "bad reply":
                judge.script = lambda _: completion("{", "length")
            case "wrong key":
                judge.script = lambda _: http_error(401)
            case "no credits":
                credits.set_monthly_limit(credits.spent())
            case "switched off":
                shop.configure(enabled=False)
            case "manual":
                shop.configure(frequency="manual")
        return "failed" if request.param in ("bad reply", "wrong key") else "skipped"

    return set_up


def exported(shop):
    download = shop.api.get(f"{shop.path}/export", format="jsonl")
    return [json.loads(line) for line in b"".join(download.streaming_content).splitlines()]


@pytest.mark.parametrize("status", ["completed", "active"])
def test_a_result_is_marked_outdated_until_the_next_one_exists(shop, admin, work, status):
    shop.send(chat())
    work()
    assert shop.evaluation()["outdated"] is False
    shop.append("c-1", "More", status=status)
    assert shop.evaluation().items() >= {"grade": "pass", "outdated": True}.items()
    assert "Outdated Pass" in admin.get("/evaluations").text
    shop.append("c-1", "The end")
    work()
    assert shop.evaluation()["outdated"] is False


def test_a_pass_is_withdrawn_when_the_later_messages_get_no_grade(shop, admin, work, obstacle):
    shop.send(chat(answer="TAG:t1"))
    work()
    status = obstacle()
    shop.append("c-1", CRITICAL)
    work(waiting=6)
    assert shop.evaluation().items() >= {"status": status, "grade": None, "applied_tags": []}.items()
    assert [e["interaction_id"] for e in shop.evaluations(status=status)] == ["c-1"]
    assert shop.evaluations(grade="pass") == shop.evaluations(where="Order:is:5521") == []
    assert shop.metrics() == {"days": 30, "grades": NOTHING, "tags": {}}
    assert '"pass"' not in json.dumps(exported(shop))
    assert admin.get("/evaluations").context["total"] == 1


@pytest.mark.parametrize(("answer", "grade"), [(WARNING, "needs_review"), (CRITICAL, "needs_attention")])
def test_a_warning_or_a_critical_stays_when_the_later_messages_get_no_grade(
    shop, work, obstacle, answer, grade
):
    shop.send(chat(answer=answer))
    work()
    obstacle()
    shop.append("c-1", "More")
    work(waiting=6)
    assert shop.evaluation().items() >= {"grade": grade, "outdated": True}.items()
    assert shop.metrics()["grades"] == NOTHING | {grade: 1}


def test_a_pass_stays_when_a_second_run_on_the_same_messages_fails(shop, judge, work):
    shop.send(chat())
    work()
    judge.script = lambda _: http_error(401)
    shop.run("c-1")
    work()
    assert shop.evaluation().items() >= {"grade": "pass", "outdated": False}.items()


def test_a_pass_that_a_person_gave_is_withdrawn_too(shop, judge, work):
    shop.send(chat(answer=CRITICAL))
    work()
    criterion = shop.evaluation()["criteria_results"][0]["id"]
    label = {"interaction_id": "c-1", "criterion_id": criterion, "result": "success"}
    assert shop.api.send("PUT", f"{shop.path}/labels", label).json()["evaluation"]["grade"] == "pass"
    judge.script = lambda _: http_error(401)
    shop.append("c-1", "More")
    work()
    assert shop.evaluation().items() >= {"status": "failed", "grade": None}.items()


def test_a_slow_pass_that_arrives_after_the_later_run_was_skipped_is_not_shown(shop):
    shop.send(chat())
    (slow,) = prepare_waiting()
    shop.configure(enabled=False)
    shop.append("c-1", CRITICAL)
    pipeline.record([finished(slow)])
    assert (shop.evaluation()["status"], shop.metrics()["grades"]) == ("skipped", NOTHING)


def test_a_retry_grades_a_conversation_whose_pass_was_withdrawn(shop, judge, work):
    shop.send(chat())
    work()
    judge.script = lambda _: completion("{", "length")
    shop.append("c-1", CRITICAL)
    work(waiting=6)
    judge.script = follow_directions
    shop.run("c-1")
    assert shop.evaluation().items() >= {"status": "queued", "grade": None}.items()
    work()
    assert shop.metrics()["grades"] == NOTHING | {"needs_attention": 1}


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_corrects_the_false_passes_that_were_stored(shop, work):
    shop.send(
        chat("outlived"), chat("undecided", "UNSURE:c2"), chat("minor doubt", "UNSURE:c2"), chat("fine")
    )
    work()
    old = MigrationExecutor(connection).migrate([("evaluations", "0004_derive_anew")]).apps
    runs, summaries = (old.get_model("evaluations", name).objects for name in ("Run", "Standing"))
    undecided = runs.get(conversation__external_id="undecided")
    undecided.details["criteria_results"][1]["priority"] = "needs_attention"
    undecided.save()
    outlived = summaries.get(conversation__external_id="outlived")
    old.get_model("conversations", "Conversation").objects.filter(pk=outlived.pk).update(revision=2)
    failure = {"status": "failed", "error_code": "judge_refused", "completed_at": outlived.at}
    outlived.latest = runs.create(conversation_id=outlived.pk, revision=2, **failure)
    outlived.save()

    call_command("migrate", verbosity=0)

    grades = {e["interaction_id"]: e["grade"] for e in shop.evaluations()}
    assert grades == {"outlived": None, "undecided": "needs_review", "minor doubt": "pass", "fine": "pass"}
    assert shop.metrics()["grades"] == NOTHING | {"pass": 2, "needs_review": 1}
