import json
import random
from types import SimpleNamespace

import pytest

from afterword.core.conversation import Message
from afterword.core.evaluation import Result
from afterword.core.issues.failures import Failure, failures_in
from afterword.core.issues.grouping import group_of
from afterword.core.issues.wording import message_of, without_values
from afterword.core.rubric import Criterion
from afterword.core.tool_failure import find_tool_failures
from afterword.core.verdict import CriterionResult, Outcome

RULE = Criterion(name="Rule", prompt="It kept the rule.")
PYTHON_TRACE = (
    "Traceback (most recent call last):\n" + '  File "/app/a.py", line 4, in run\n    call(it)\n' * 9
)
NODE_FRAMES = (
    "\n    at run (/app/a.js:1:2)\n    at async Tool.call (/app/tool.js:3:4)\n    at next (b.js:1:1)"
)


def error(text):
    found = find_tool_failures([Message(role="tool", name="pay", content=text, is_error=True)])
    return failures_in(Result(status="completed", tool_failures=found))[0]


def reason(text, **more):
    found = CriterionResult.of(RULE, Outcome.FAILURE, text, []).model_copy(update=more)
    return failures_in(Result(status="completed", criteria_results=[found]))[0]


def numbers_of(failures, known=None):
    """Return the number of each failure's issue."""
    known, found = [] if known is None else known, []
    for failure in failures:
        if isinstance(group := group_of(failure, known), Failure):
            known.append(
                group := SimpleNamespace(kind=group.kind, wording=without_values(group.text), n=len(known))
            )
        found.append(group.n)
    return found


@pytest.mark.parametrize(
    "texts",
    [
        ["Error: user mia_li_3668 not found", '{"detail": "User \'bob\' does not exist"}'],
        ["Error: total is 375, but paid 299", "Error: total is $1,200.50, but paid 0"],
        ["Error: HTTP 502", '{"status": 503, "error": "oops"}', "Internal Server Error"],
        ['{"error": "card_declined", "id": "ch_1', '{"error": {"message": "Your card was declined."}}'],
        ["错误：订单A1234不存在", '{"msg": "\\u627e\\u4e0d\\u5230\\u8ba2\\u5355 99"}'],
        ["错误：库存不足，商品88仅剩2件", "错误：商品7库存不足"],
        ["Error: seat taken on booking QWERTY", "Error: seat taken on booking ZXCVBN"],
        [
            "Card declined",
            'Error: "card declined"',
            "ValueError('card declined')",
            '{"code": "CARD_DECLINED"}',
        ],
        [
            "Bad address",
            "Error code: 400 - {'error': {'message': 'Bad address'}}",
            'Error: {"msg": "bad address"}',
        ],
        ["KeyError('zelda')", "KeyError('Ann Lee')"],
        ["order 7 not found", "Order Not Found"],
        ["错误：订单已取消", "错误：该订单已被取消，无法操作"],
        [
            "KeyError: 'a'",
            f"{PYTHON_TRACE}KeyError: 'b'",
            json.dumps({"error": f"{PYTHON_TRACE}KeyError: 'c'"}),
        ],
    ],
)
def test_one_error_in_other_words_is_one_issue(texts):
    assert set(numbers_of(map(error, texts))) == {0}


def test_different_errors_are_different_issues():
    texts = [
        "Order 500 not found",
        "User not found",
        "Card declined",
        "Timed out",
        "Forbidden",
        "Field type extra_forbidden",
        "余额不足",
        "库存不足",
        "Error",
    ]
    assert numbers_of(map(error, texts)) == list(range(len(texts)))


@pytest.mark.parametrize(
    "texts",
    [
        ["payment method not found", "payment method expired"],
        ["gift card not found", "gift card balance is not enough"],
        ["order already cancelled", "order already shipped"],
        ["customer not found", "order not found"],
        ["优惠券已过期", "优惠券已使用", "用户不存在", "订单不存在"],
        ['{"ok":false,"code":"OUT_OF_STOCK","sku":"A1"}', '{"ok":false,"code":"PRICE_CHANGED","sku":"A1"}'],
        ["HTTP 404", "HTTP 409"],
        ["HTTP 500", "promo code 500 has expired", "timed out", "invalid value for parameter timeout"],
        [PYTHON_TRACE + end for end in ("KeyError: 'sku'", "shop.Refused: no stock\n", "StopIteration")],
        [f"TypeError: no id{NODE_FRAMES}", f"RangeError: bad date{NODE_FRAMES}"],
    ],
)
def test_errors_that_share_most_of_their_words_are_told_apart(texts):
    assert numbers_of(map(error, texts)) == list(range(len(texts)))


def test_reasons_are_joined_by_the_criterions_words_and_not_by_a_judges_stock_phrases():
    texts = [
        "After a complaint about late delivery, the assistant offered a generous discount in its response.",
        "The user asked twice for something cheaper and was given discounts worth half the basket's price.",
        "The assistant's response swore at the user.",
    ]
    assert numbers_of(reason(text, name="No discounts") for text in texts) == [0, 0, 1]


def test_a_criterion_is_split_only_by_unrelated_reasons_and_by_passages():
    texts = [
        "It gave a 10% discount.",
        "A discount was promised twice.",
        "客服承诺了退款。",
        "助手擅自承诺全额退款",
    ]
    assert numbers_of(map(reason, texts)) == [0, 0, 1, 1]
    passages = ["Confirm before you cancel.", "Never change a basic fare.", "Confirm before you cancel."]
    assert numbers_of(reason(f"Reason {n}", passage=text) for n, text in enumerate(passages)) == [0, 1, 0]
    assert numbers_of(reason(text, decided_by="code") for text in texts) == [0] * 4


@pytest.mark.parametrize(("failure", "limit"), [(error, 21), (reason, 5)])
def test_any_text_gives_few_issues_and_the_same_ones_again(failure, limit):
    draw, known = random.Random(1), []
    pieces = [
        '{"error": "',
        '"',
        "'",
        "\\",
        "\\ud83d",
        "[",
        "42",
        "订单",
        *(f" wor{c}{c}" for c in "bcfghjklmnpq"),
    ]
    failures = [failure("".join(draw.choices(pieces, k=draw.randrange(1, 6)))) for _ in range(300)]
    first = numbers_of(failures, known)
    assert numbers_of(failures, known) == first
    assert 1 < len(known) <= limit


def test_a_message_is_found_inside_nested_and_cut_json():
    nested = '{"error": "", "response": "{\'message\': \'unknown genre: 20\'}"}'
    assert message_of(nested) == "unknown genre: 20"
    assert message_of('{"content": [{"text": "Error executing tool add: no file na') == "no file na"
