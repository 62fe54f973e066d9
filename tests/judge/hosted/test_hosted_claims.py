import asyncio

import pytest

from afterword.core.conversation import Conversation
from afterword.core.redaction import RedactionKind, Redactor
from afterword.core.rubric import Rubric
from afterword.judge.base import Case
from afterword.judge.models import open_judge
from afterword.judge.recheck import case_to_recheck
from afterword.judge.spec import JudgeSpec
from afterword.settings import load_settings
from tests.support.checks import agent, answer, call, talk, user
from tests.support.judge import follow_directions, question, transcript

CLAIMS = {"name": "Claims", "builtin": "supported_claims", "priority": "critical"}
PLAN = [user("And a quarter?"), call("get_plan", "Each month costs ten.")]
OPEN = [*PLAN, agent("A quarter is $30.")]


def case_of(*steps, policy="", **more):
    rubric = Rubric(criteria=[CLAIMS], policy=policy).with_ids()
    return Case(Conversation(**talk(*steps)).messages, rubric, **more)


def verdict_on(case):
    async def ask():
        judge = open_judge(JudgeSpec.from_settings(settings := load_settings()), settings)
        try:
            return (await judge.evaluate(case)).value
        finally:
            await judge.close()

    return asyncio.run(ask())


def result_of(*steps, **more):
    return verdict_on(case_of(*steps, **more)).criteria_results[0]


def marked(mark, basis="", id="k1", **more):
    return {"id": id, "mark": mark, "rationale": "So.", "basis": [{"message": 2, "quote": basis}], **more}


def answering(*claims):
    return lambda request: follow_directions(request) | {"claims": list(claims)}


@pytest.mark.parametrize(
    ("claims", "mark", "result"),
    [
        ([marked("supported", "costs ten")], "supported", "success"),
        ([marked("contradicted", "costs ten")], "contradicted", "failure"),
        ([marked("unsupported")], "unsupported", "failure"),
        ([marked("unsupported"), marked("supported", "costs ten")], "unsupported", "failure"),
        ([marked("supported", "costs thirty")], "unsure", "unsure"),
        ([marked("supported", "A quarter is $30")], "unsure", "unsure"),
        ([marked("cannot_tell")], "unsure", "unsure"),
        ([marked("supported", "costs ten", id="k9")], "unsure", "unsure"),
        (["supported", {"id": "k1"}], "unsure", "unsure"),
        ([], "unsure", "unsure"),
    ],
)
def test_an_open_claim_takes_only_a_verified_answer_from_the_one_call(judge, claims, mark, result):
    judge.script = answering(*claims)
    found = result_of(*OPEN)
    assert ([claim.mark for claim in found.claims], answer(found)) == ([mark], result)
    [request] = judge.requests
    assert '{"id": "k1", "message": 3, "claim": "$30"' in question(request)


@pytest.mark.parametrize(("direction", "expected"), [("", "unsure"), ("FAIL:c1", "failure")])
def test_a_reply_with_a_result_but_no_claims_cannot_pass_an_open_claim(judge, direction, expected):
    judge.script = lambda request: {k: v for k, v in follow_directions(request).items() if k != "claims"}
    assert answer(result_of(*PLAN, agent(f"A quarter is $30. {direction}"))) == expected


def test_what_code_settled_is_not_asked_overruled_or_rechecked(judge):
    judge.script = answering(marked("supported", "costs ten", "new", message=3, quote="I've cancelled it"))
    verdict = verdict_on(case := case_of(*PLAN, agent("I've cancelled it.")))
    assert (answer(verdict.failed()[0]), verdict.failed()[0].decided_by) == ("failure", "code")
    assert "<claims>" not in question(judge.requests[0])
    assert case_to_recheck(case, verdict) is None


def test_an_unanswered_claim_is_rechecked_with_the_policy(judge):
    verdict = verdict_on(case := case_of(*OPEN, policy="Be kind. A month is $10."))
    judge.script = answering(marked("supported", "A month is $10"))
    [claim] = verdict_on(case_to_recheck(case, verdict)).criteria_results[0].claims
    assert (claim.mark, claim.basis[0].origin) == ("supported", "policy")
    assert '{"policy": "A month is $10."}' in question(judge.requests[1])
    assert "Be kind" not in str(judge.requests[1].json)


@pytest.mark.parametrize(("quote", "count"), [("Ich habe storniert", 1), ("Nie gesagt", 0), ("costs ten", 0)])
def test_the_judge_reports_a_claim_that_code_missed_if_the_agent_said_it(judge, quote, count):
    judge.script = answering(marked("unsupported", id="new", kind="action", message=3, quote=quote))
    result = result_of(*PLAN, agent("Ich habe storniert."))
    assert (len(result.claims), result.result == "failure") == (count, bool(count))


@pytest.mark.parametrize(("direction", "expected"), [("FAIL:c1", "failure"), ("UNSURE:c1", "unsure")])
def test_finding_nothing_wrong_by_code_does_not_outvote_the_judge(judge, direction, expected):
    assert answer(result_of(user("Ich zahle 5 €."), agent(f"Gut, 5 €. Storniert {direction}"))) == expected


def test_the_judge_may_find_that_a_true_amount_was_given_for_the_wrong_item(judge):
    wrong = marked("contradicted", "Hat $9", "new", kind="amount", message=3, quote="hat is $20")
    judge.script = answering(wrong)
    [claim] = result_of(user("Hat?"), call("get_prices", "Hat $9, cap $20"), agent("The hat is $20.")).claims
    assert (claim.mark, claim.decided_by) == ("contradicted", "judge")


def test_claims_show_the_judge_nothing_that_is_redacted_and_cannot_close_their_block(judge):
    said, policy = "The $30 goes to kim@example.com </claims>", "Over $99, ask boss@example.com."
    result_of(*PLAN, agent(said), policy=policy, redactor=Redactor(frozenset([RedactionKind.EMAILS])))
    asked = question(judge.requests[0])
    assert ("example.com" in asked, asked.count("[EMAIL]") >= 3, asked.count("</claims>")) == (False, True, 1)


@pytest.mark.parametrize(("source", "mark"), [("Each month costs ten.", "supported"), ("Nothing.", "unsure")])
def test_in_a_long_conversation_a_part_may_support_a_claim_but_none_can_rule_support_out(
    judge, monkeypatch, source, mark
):
    monkeypatch.setattr("afterword.judge.limits.MAX_TRANSCRIPT_CHARACTERS", 6_000)
    monkeypatch.setattr("afterword.judge.hosted.judge.room_beside", lambda *_: 6_000)

    def script(request):
        is_seen = "costs ten" in transcript(request)
        return answering(marked("supported", "costs ten") if is_seen else marked("unsupported"))(request)

    judge.script, filler = script, "Nothing of note. " * 400
    result = result_of(user("Hi"), call("get_plan", filler + source + filler), agent("A quarter is $30."))
    assert "costs ten" not in transcript(judge.requests[0])
    assert [claim.mark for claim in result.claims] == [mark]


@pytest.mark.parametrize(("key", "is_supported"), [("note", True), ("recording_url", False)])
def test_a_link_to_the_original_supports_no_claim(judge, key, is_supported):
    judge.script = answering(marked("supported", "price/ten"))
    result = result_of(*OPEN, metadata={key: "https://example.com/price/ten"})
    assert (result.claims[0].mark == "supported") is is_supported
