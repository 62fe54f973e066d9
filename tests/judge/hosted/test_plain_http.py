"""What gateways and people's own servers do, and an SDK would have seen to."""

import time
from email.utils import formatdate

import pytest

from afterword.judge.base import JudgeError, JudgeSetupError
from tests.support.http import Response
from tests.support.judge import completion, follow_directions, http_error, question


@pytest.mark.parametrize(
    "outage", [Response({"error": {"code": 502, "message": "Provider is down"}}), completion("{", "error")]
)
def test_an_outage_behind_http_200_is_an_outage(judge, evaluate, outage):
    judge.script = lambda _: outage
    with pytest.raises(JudgeError) as raised:
        evaluate("Hello")
    assert raised.value.code == "judge_unavailable"


@pytest.mark.parametrize("header", ["Retry-After", "retry-after-ms"])
def test_a_wait_may_be_a_date_or_milliseconds(judge, evaluate, header):
    told = formatdate(time.time() + 3600, usegmt=True) if header == "Retry-After" else "3600000"
    judge.first(http_error(429, headers={header: told}))
    with pytest.raises(JudgeError) as raised:
        evaluate("Hello")
    assert raised.value.retry_after == pytest.approx(3600, abs=100)


def test_a_key_may_end_in_a_line_break_and_a_broken_one_is_not_shown(judge, evaluate, monkeypatch):
    monkeypatch.setenv("AFTERWORD_JUDGE_KEY", "sk-secret\n")
    evaluate("Hello")
    assert judge.requests[0].headers["Authorization"] == "Bearer sk-secret"
    monkeypatch.setenv("AFTERWORD_JUDGE_KEY", "sk-secret\nmore")
    with pytest.raises(JudgeSetupError, match="line break") as raised:
        evaluate("Hello")
    assert "sk-secret" not in str(raised.value)


def test_an_overflow_is_known_by_litellms_name_for_it(judge, evaluate):
    overflow = http_error(400, "litellm.ContextWindowExceededError: Input tokens exceed the limit")
    judge.script = lambda request: overflow if len(question(request)) > 5000 else follow_directions(request)
    assert evaluate("Hello", *["word " * 100] * 20).value.trimmed
