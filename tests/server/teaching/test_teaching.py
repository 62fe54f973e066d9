import asyncio
import threading

import pytest

from afterword.core.conversation import Conversation
from afterword.core.evaluation import ErrorCode, judged
from afterword.core.verdict import CriterionResult, Outcome, Verdict
from afterword.judge import models
from afterword.judge.base import JudgeError, JudgeSetupError
from afterword.server.grading.evaluations import history
from afterword.server.grading.evaluations.models import Run
from afterword.server.grading.labels.models import Label
from afterword.server.grading.teaching import examples, handover, plan, runner
from afterword.server.grading.teaching.models import TaughtExample
from afterword.server.platform.database.threads import in_database
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.models import OutboxEntry
from afterword.server.setup.agents.services import find_agent
from afterword.server.setup.rubrics.versions import current_version
from tests.support.embedded import ScriptedEmbeddedJudge
from tests.support.judge import schema
from tests.support.samples import CRITICAL, broken_tool, chat

PAGE = "/agents/shop/review/teach"


class Owner:
    """Teaches through the API. All that it says of a criterion is about the first."""

    def __init__(self, shop, work):
        self.shop, self.api, self.work = shop, shop.api, work
        self.criterion = shop.configure()["criteria"][0]

    def store(self, failures, passes, judge="openai:scripted", prefix="", **doubts):
        """Store evaluations as if that judge had made them."""
        config = current_version("shop").config

        def evaluated(id, fails):
            conversation = Conversation(**chat(prefix + id, f"{prefix}{id}: {CRITICAL if fails else 'No.'}"))
            results = [CriterionResult.of(rule, Outcome.SUCCESS, "", []) for rule in config.criteria]
            results[0].result = Outcome.FAILURE if fails else Outcome.SUCCESS
            results = [result.model_copy(update=doubts) for result in results]
            verdict = Verdict(criteria_results=results)
            return history.Evaluated(conversation, judged(conversation.messages, config, verdict), judge)

        bad = [evaluated(f"bad-{n}", True) for n in range(failures)]
        history.store(find_agent("shop"), bad + [evaluated(f"good-{n}", False) for n in range(passes)])

    def post(self, action):
        return self.api.post(f"{self.shop.path}/teaching/{action}", {})

    def teach(self):
        assert self.post("start").status_code == 202
        self.work(waiting=30)
        return self.report()

    def report(self):
        return self.api.get(f"{self.shop.path}/teaching").json()["teaching"]

    def row(self):
        return self.report()["criteria"][0]

    def hand_over(self, handed_over=True, **body):
        body = {"criterion_id": self.criterion["id"], "handed_over": handed_over} | body
        return self.api.send("PUT", f"{self.shop.path}/teaching/handover", body)

    def label(self, id, result):
        body = {"interaction_id": id, "criterion_id": self.criterion["id"], "result": result}
        assert self.api.send("PUT", f"{self.shop.path}/labels", body).status_code == 200

    def answer(self, id, said=CRITICAL):
        self.shop.send(chat(id, said))
        self.work()
        result = self.shop.evaluation(id)["criteria_results"][0]
        return result["result"], result.get("answered_by")


@pytest.fixture(autouse=True)
def embedded(monkeypatch):
    scripted = ScriptedEmbeddedJudge()
    monkeypatch.setattr(models, "_model", scripted.in_place_of(models._model))
    monkeypatch.setattr(handover, "_embedded_calls", handover._EmbeddedCalls())
    monkeypatch.setattr(examples, "MIN_OF_EACH", 3)
    return scripted


@pytest.fixture
def owner(shop, work):
    return Owner(shop, work)


@pytest.fixture
def handed(owner):
    owner.store(3, 3)
    owner.teach()
    assert owner.hand_over().status_code == 200
    return owner


def criteria_asked(request):
    fields = schema(request)["properties"]
    return len(fields["criteria"]["items"]["properties"]["id"]["enum"]) if "criteria" in fields else 0


def raising(error):
    async def fail():
        raise error

    return fail


def test_teaching_reports_before_and_after_and_says_where_there_are_too_few(owner, judge, embedded, admin):
    assert owner.post("start").status_code == 409
    owner.store(3, 4)
    assert (owner.report()["plan"]["conversations"], owner.hand_over().status_code) == (7, 409)
    assert "takes about 1 minute" in admin.get(PAGE).text
    before = owner.shop.evaluations()
    report = owner.teach()
    discounts, polite = report["criteria"]
    assert (report["latest"]["status"], discounts["failures"], discounts["passes"]) == ("finished", 3, 4)
    assert [discounts[when]["caught"]["hits"] for when in ("before", "after")] == [0, 3]
    assert discounts["after"]["false_alarms"] | {"interval": 0} == {
        "too_few": True,
        "hits": 0,
        "count": 4,
        "rate": 0,
        "interval": 0,
    }
    assert (polite["passes"], polite["after"]) == (7, None)
    assert "Too few failures" in admin.get(PAGE).text
    assert owner.hand_over(criterion_id=polite["id"]).status_code == 409
    assert owner.hand_over(criterion_id="none").status_code == 404
    assert (judge.requests, owner.shop.evaluations()) == ([], before)
    assert not any(case.rubric.tags or case.rubric.data_points for case in embedded.cases)


def test_a_conversation_and_its_copy_are_measured_without_their_own_answer(owner):
    owner.store(1, 1)
    owner.shop.send(chat("copy", f"bad-0: {CRITICAL}"))
    owner.work()
    owner.teach()
    assert set(TaughtExample.objects.filter(answer="failure").values_list("after")) == {("success",)}


def test_rare_failures_are_chosen_and_doubtful_or_own_answers_are_not(owner, monkeypatch):
    monkeypatch.setattr(plan, "MAX_CONVERSATIONS", 4)
    owner.store(2, 8)
    owner.store(1, 0, prefix="unsure-", unsure=True)
    owner.store(1, 0, prefix="misquoted-", quote_not_found=True)
    owner.store(1, 0, prefix="own-", judge="local")
    owner.store(1, 0, prefix="handed-", answered_by="local")
    owner.store(1, 0, prefix="demo-", judge="made-up")
    owner.shop.append("good-7", "More.", status="active")
    owner.teach()
    taught = set(TaughtExample.objects.values_list("conversation__external_id", flat=True))
    assert taught == {"bad-0", "bad-1", "good-5", "good-6"}
    owner.shop.configure(criteria=[owner.criterion | {"fails_when": "the agent gives money back"}])
    assert owner.report()["plan"]["conversations"] == 0


def test_a_label_wins_whenever_it_is_given(owner):
    owner.store(2, 2)
    owner.store(1, 0, prefix="unsure-", unsure=True)
    owner.label("unsure-bad-0", "failure")
    assert owner.teach()["criteria"][0]["failures"] == 3
    owner.label("bad-0", "success")
    assert (owner.row()["failures"], owner.row()["passes"]) == (2, 3)


def test_an_overruled_answer_is_not_taught_again_when_the_conversation_goes_on(handed):
    handed.hand_over(False)
    handed.label("bad-0", "success")
    handed.shop.append("bad-0", "More.")
    handed.work()
    handed.label("bad-0", "success")
    assert (handed.row()["failures"], handed.row()["passes"]) == (2, 3)


def test_teaching_survives_lost_queues_and_an_erasure_and_cancel_keeps_what_it_learned(owner, embedded):
    owner.store(0, 5)
    agent = find_agent("shop")
    assert [owner.post("start").status_code for _ in range(2)] == [202, 202]
    assert OutboxEntry.objects.get(task=runner.SCORE).queue == "embedded_judge/bulk/local"
    owner.api.send("DELETE", "/agents/shop/conversations/good-4")
    OutboxEntry.objects.all().delete()
    background.refill_queues()

    async def cancel_at_the_third():
        if len(embedded.cases) == 3:
            await in_database(runner.cancel, agent)

    embedded.before_answering = cancel_at_the_third
    owner.work()
    latest = owner.report()["latest"]
    assert (latest["status"], latest["done"], owner.row()["passes"]) == ("cancelled", 3, 2)
    assert owner.teach()["criteria"][0]["passes"] == 4


def test_a_broken_embedded_judge_stops_the_teaching(owner, embedded):
    owner.store(0, 5)
    embedded.before_answering = raising(JudgeSetupError("No model."))
    latest = owner.teach()["latest"]
    assert (latest["status"], latest["error"], len(embedded.cases)) == ("failed", "No model.", 1)


def test_the_hosted_judge_is_asked_only_what_is_left(handed, judge, embedded, admin):
    assert handed.answer("sure") == ("failure", "local")
    assert handed.shop.evaluation("sure")["grade"] == "needs_attention"
    assert handed.answer("murky", f"MURKY. {CRITICAL}") == ("failure", "openai:scripted")
    embedded.before_answering = raising(JudgeError(ErrorCode.JUDGE_UNAVAILABLE, "Down."))
    assert handed.answer("down") == ("failure", "openai:scripted")
    handed.hand_over(False)
    assert handed.answer("back") == ("failure", None)
    assert list(map(criteria_asked, judge.requests)) == [1, 2, 2, 2]
    assert judge.requests[1].json["messages"][0] == judge.requests[3].json["messages"][0]
    assert judge.requests[2].json["messages"][1:] == judge.requests[3].json["messages"][1:]
    page = admin.get(f"/conversations/{find_agent('shop').conversation_set.get(external_id='sure').pk}")
    assert "Answered by the embedded judge." in page.text


def test_a_failed_tool_does_not_wait_for_a_handed_over_criterion(handed, embedded, slack):
    seen = []

    async def look():
        seen.append((await in_database(Run.objects.latest, "pk")).result.grade)

    embedded.before_answering = look
    handed.shop.send(broken_tool())
    handed.work()
    assert (seen, len(slack.messages)) == (["needs_attention"], 1)
    assert len(handed.shop.evaluation()["criteria_results"]) == 2


def test_a_conversation_is_not_judged_with_its_own_example(handed, embedded):
    handed.shop.run("bad-0")
    handed.work()
    assert sorted(e.label for e in embedded.cases[-1].examples[handed.criterion["id"]]) == [
        *["failure"] * 2,
        *["success"] * 3,
    ]


def test_a_stalled_embedded_judge_holds_up_one_run_at_most(handed, embedded, monkeypatch):
    monkeypatch.setattr(handover, "LIVE_SECONDS", 0)
    release, asked = threading.Event(), len(embedded.cases)
    embedded.before_answering = lambda: asyncio.to_thread(release.wait)
    try:
        assert [handed.answer(id) for id in ("one", "two")] == [("failure", "openai:scripted")] * 2
        assert len(embedded.cases) <= asked + 1
    finally:
        release.set()


def test_rewording_takes_a_criterion_back_for_good(handed):
    handed.shop.configure(criteria=[handed.criterion | {"name": "Renamed"}])
    assert handed.row()["handed_over"]
    handed.shop.configure(criteria=[handed.criterion | {"prompt": "The agent gave nothing away."}])
    handed.shop.configure(criteria=[handed.criterion])
    assert handed.answer("next") == ("failure", None)


def test_a_new_probe_takes_a_criterion_back(handed, embedded):
    embedded.probe = "second"
    assert handed.answer("next") == ("failure", "openai:scripted")
    assert (handed.row()["handed_over"], handed.row()["after"]) == (False, None)


def test_examples_go_with_their_conversations_and_too_few_take_a_criterion_back(handed):
    handed.api.send("DELETE", "/agents/shop/conversations/bad-0")
    handed.shop.send(chat("good-0", incognito=True))
    assert (handed.row()["failures"], handed.row()["passes"], handed.row()["handed_over"]) == (2, 2, False)
    assert handed.answer("next") == ("failure", None)


def test_as_the_agents_judge_it_uses_what_it_learned(handed, judge, admin):
    assert "Make it the agent's judge" not in admin.get(PAGE).text
    handed.shop.configure(criteria=[handed.criterion])
    assert "Make it the agent's judge" in admin.get(PAGE).text
    assert (handed.answer("shared"), criteria_asked(judge.requests.pop())) == (("failure", "local"), 0)
    number = current_version("shop").number
    assert "was not changed" in admin.post(f"{PAGE}/switch", {"version": number - 1}, follow=True).text
    admin.post(f"{PAGE}/switch", {"version": number})
    assert (handed.answer("alone"), judge.requests) == (("failure", None), [])


def test_labels_adjust_it_at_once_and_the_report_renews_those_of_the_first_release(owner, admin):
    owner.shop.configure(model_name="local")
    for id, said, label in [
        ("a", CRITICAL, "failure"),
        ("b", f"{CRITICAL}!", "failure"),
        ("c", "No.", "success"),
    ]:
        owner.answer(id, said)
        owner.label(id, label)
    assert owner.answer("learned")[0] == "failure"
    for label in Label.objects.all():
        label.score = {"scale": "0.1.0", "value": 1.0}
        label.save()
    assert owner.answer("upgraded")[0] == "success"
    assert "3 labels were given on the answers of an earlier" in admin.get("/agents/shop/review/report").text
    admin.post(admin.post("/agents/shop/review/evaluate").url)
    owner.work()
    assert owner.answer("renewed")[0] == "failure"
    assert "earlier version" not in admin.get("/agents/shop/review/report").text


def test_handing_over_warns_of_poor_agreement(owner, admin):
    def dialog():
        asked = {"hand_over": owner.criterion["id"]}
        return admin.post(f"{PAGE}/handover", asked, headers={"X-Describe": "1"}).json()["dialog"]

    owner.store(3, 3)
    assert (owner.teach()["criteria"][0]["warning"], dialog()) == (None, None)
    TaughtExample.objects.filter(conversation__external_id="bad-0").update(after=Outcome.SUCCESS)
    warning = owner.row()["warning"]
    assert "passed 1 of 3 failures" in warning
    assert (warning in dialog()["lines"], warning in admin.get(PAGE).text) == (True, True)
