import json
import random
from datetime import timedelta

import pytest
from django.utils import timezone

from afterword.core.sampling import position_of
from afterword.judge import models
from afterword.judge.spec import JudgeSpec
from afterword.server.governance.retention import user_data
from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.grading.trials.ask import questions
from afterword.server.grading.trials.ask.answers import Count, estimate_count
from afterword.server.grading.trials.models import Question, TrialStep
from afterword.server.setup.judges import catalogue
from afterword.server.setup.usage import credits
from tests.support.embedded import ScriptedEmbeddedJudge
from tests.support.judge import follow_directions, http_error, transcript
from tests.support.samples import chat

QUESTION = "Who was refused a refund?"
YES = "No refund for <b>you</b> FAIL:c1"


class Asker:
    def __init__(self, client, work):
        self.client, self.work = client, work

    def plan(self, query="", text=QUESTION):
        self.url = self.client.post(f"/ask{query}", {"question": text}).url
        return self.page()

    def page(self):
        return self.client.get(self.url)

    def start(self):
        self.client.post(self.url, {"start": self.page().context["cost"].plan})

    def read(self):
        self.start()
        self.work(waiting=8)
        return self.page()

    def read_more(self):
        self.client.post(self.url)
        return self.read()

    def watch(self, watch_as, name="Refused"):
        return self.client.post(f"{self.url}/watch", {"name": name, "watch_as": watch_as})


@pytest.fixture
def asker(admin, shop, judge, work):
    hold(shop, chat("yes", YES, user_id="ana"), chat("no"))
    return Asker(admin, work)


def hold(agent, *chats):
    agent.send(*chats, query="?hold=true")


def test_the_cost_comes_first_and_then_an_exact_count_with_quotes(asker, shop, other_shop, judge, work):
    catalogue.save(JudgeSpec("openai:gpt-4o", f"{judge.url}/v1"))
    for agent in (shop, other_shop):
        agent.configure(model_name="openai:gpt-4o")
    hold(other_shop, chat("also", YES), chat("going", YES, status="active"))
    page = asker.plan().text
    work()
    assert ("Read all 3 conversations?" in page, "$0.0" in page, judge.requests) == (True, True, [])
    assert QUESTION not in asker.client.get("/ask").context["earlier"].values_list("text", flat=True)
    page = asker.read().text
    assert "Yes in 2 of 3 conversations" in page
    assert "<q>No refund for &lt;b&gt;you&lt;/b&gt; FAIL:c1</q>" in page
    told = judge.requests[0].json["messages"][0]["content"]
    assert "Someone was refused a refund. [Fails when this statement is true.]" in told
    assert ("discount" in told, {each["grade"] for each in shop.evaluations()}) == (False, {None})
    assert asker.url in asker.client.get("/ask").text


def test_the_lists_filters_narrow_it_and_a_bad_one_asks_nothing(asker, other_shop):
    hold(other_shop, chat("also", YES))
    assert asker.plan("?agent=shop&search=refunds").context["cost"].conversations == 1
    refused = asker.client.post("/ask?grade=nonsense", {"question": QUESTION})
    assert (refused.status_code, QUESTION in refused.text, Question.objects.count()) == (400, True, 1)


def test_unsure_misquoted_and_failed_answers_are_never_no_and_failures_can_be_retried(asker, shop, judge):
    def script(request):
        reply = follow_directions(request)
        if "invented" in transcript(request):
            reply["criteria"][0]["evidence"][0]["quote"] = "Nobody said this"
        return http_error(400, "content filter") if "broken" in transcript(request) else reply

    hold(shop, chat("doubt", "UNSURE:c1"), chat("made-up", "invented FAIL:c1"), chat("error", "broken"))
    judge.script = script
    asker.plan()
    page = asker.read()
    assert (page.context["answers"].no, page.context["answers"].count) == (1, Count(1, 1, 4))
    assert ("at least 1 of 5" in page.text, "Nobody said this" in page.text) == (True, False)
    judge.script = follow_directions
    judge.requests.clear()
    assert (asker.read_more().context["answers"].count, len(judge.requests)) == (Count(1, 1, 3), 1)


def test_a_sample_grows_on_request_until_the_count_is_exact(asker, shop, judge, monkeypatch):
    monkeypatch.setattr(questions, "SAMPLE", 2)
    hold(shop, *(chat(str(n), YES) for n in range(4)))
    assert "Read a random sample of 2?" in asker.plan().text
    hold(shop, chat("later", YES))
    assert "from a random sample of 2" in asker.read().text
    assert "from a random sample of 4" in asker.read_more().text
    page = asker.read_more().text
    assert ("Yes in 5 of 6" in page, "Read more" in page, len(judge.requests)) == (True, False, 6)


def test_a_stopped_question_gives_no_count_and_can_go_on(asker, judge, work):
    asker.plan()
    asker.start()
    asker.client.post(asker.url, {"stop": ""})
    work(waiting=1)
    assert ("There is no count" in asker.page().text, judge.requests) == (True, [])
    assert "Yes in 1 of 2" in asker.read_more().text


def test_start_spends_only_what_was_shown_and_only_once(asker, shop, judge, work):
    def start(plan):
        asker.client.post(asker.url, {"start": plan})
        work()
        return len(judge.requests)

    first = asker.plan().context["cost"].plan
    catalogue.save(JudgeSpec("openai:other", f"{judge.url}/v1"))
    shop.configure(model_name="openai:other")
    assert (start(first), "See the new cost" in asker.page().text) == (0, True)
    asker.client.post(asker.url)
    second = asker.page().context["cost"].plan
    credits.set_monthly_limit(1)
    assert start(second) == 0
    credits.set_monthly_limit(None)
    assert [start(first), start(second), start(second)] == [0, 2, 2]


def test_the_embedded_judge_shows_its_time_and_none_says_that_it_cannot(asker, shop, other_shop, monkeypatch):
    monkeypatch.setattr(models, "_model", ScriptedEmbeddedJudge().in_place_of(models._model))
    hold(other_shop, chat())
    shop.configure(model_name="local")
    other_shop.configure(model_name="none", criteria=[], tags=[], data_points=[])
    page = asker.plan().text
    assert ("1 minute" in page, "Those conversations are left out" in page) == (True, True)
    assert asker.read().context["answers"].no == 2
    refused = asker.client.post(f"/ask?agent={other_shop.path.split('/')[-1]}", {"question": QUESTION})
    assert (refused.status_code, "needs a model" in refused.text) == (400, True)


@pytest.mark.parametrize(
    ("watch_as", "area", "saved"),
    [
        ("tag", "tags", {"description": "Someone was refused a refund."}),
        ("yes_fails", "criteria", {"fails_when": "this statement is true"}),
        ("no_fails", "criteria", {"fails_when": "this statement is not true"}),
    ],
)
def test_keep_watching_adds_it_once_beside_another_editors_change(asker, shop, watch_as, area, saved):
    asker.plan()
    shop.configure(**{area: [{"name": "Theirs", "prompt": "The agent never sings."}]})
    assert (
        "is used twice"
        in asker.client.post(f"{asker.url}/watch", {"name": "theirs", "watch_as": watch_as})
        .context["watch"]
        .errors["__all__"][0]
    )
    assert [asker.watch(watch_as).status_code for _ in range(2)] == [302, 302]
    theirs, ours = shop.configure()[area]
    assert (theirs["name"], ours["name"], saved.items() <= ours.items()) == ("Theirs", "Refused", True)
    assert "“Refused”" in asker.page().text


@pytest.mark.parametrize("how", ["erased", "incognito", "edited"])
def test_a_quote_is_exported_for_its_user_and_goes_with_its_text(asker, shop, how):
    asker.plan("?search=refund")
    asker.read()
    assert json.loads(next(user_data.export("", "ana")))["trial_answers"][0]["question"] == QUESTION
    if how == "erased":
        shop.api.send("DELETE", f"{shop.path}/conversations/yes")
    else:
        shop.send(chat("yes", "Hello", incognito=how == "incognito"), query="?replace=true&hold=true")
    assert (TrialStep.objects.exists(), "No refund" in asker.page().text) == (False, False)
    assert how == "edited" or Question.objects.get().selection["search"] == ""


def test_a_question_is_kept_for_a_month_and_a_mere_plan_for_a_day(asker):
    asker.plan(text="Who left?")
    asker.plan()
    asker.read()
    for days, kept in [(2, [QUESTION]), (31, [])]:
        Question.objects.update(created_at=timezone.now() - timedelta(days=days))
        delete_what_is_due()
        assert [question.text for question in Question.objects.all()] == kept


@pytest.mark.parametrize(("total", "drawn", "real"), [(250, 200, 25), (5_000, 200, 100), (1_000, 50, 400)])
def test_the_interval_covers_the_real_count(total, drawn, real):
    chance, covered = random.Random(1), 0
    for _ in range(1_000):
        yes = sum(number < real for number in chance.sample(range(total), drawn))
        count = estimate_count(yes, drawn - yes, drawn, total)
        assert count.low <= count.value <= count.high
        covered += count.low <= real <= count.high
    assert 930 <= covered <= 995  # Rounding widens it where most are drawn.


def test_the_sample_does_not_favour_what_sampling_drew(admin, shop, work, monkeypatch):
    monkeypatch.setattr(questions, "SAMPLE", 12)
    shop.configure(sampling={"rate": 0.1, "always": [{"metadata": {"plan": "gold"}}]})
    drawn = [id for id in map(str, range(300)) if position_of("shop", id) < 0.1][:15]
    shop.send(*map(chat, drawn), *(chat(f"gold-{n}", metadata={"plan": "gold"}) for n in range(15)))
    work()
    Asker(admin, work).plan("?grade=pass")
    assert 4 <= TrialStep.objects.filter(conversation__external_id__startswith="gold").count() <= 8
