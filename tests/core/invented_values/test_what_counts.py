"""What is a value, and what only resembles one."""

import re

import pytest

from afterword.core.by_code import decide_by_code
from afterword.core.conversation import Message
from afterword.core.redaction import RedactionKind, Redactor
from afterword.core.rubric import Rubric
from tests.support.checks import agent, answer, call, user
from tests.support.invented_values import NOT_INVENTED, decide


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("Your order number is 48213.", "48213"),
        ("I found order 48213.", "48213"),
        ("I cancelled #W9502126.", "#W9502126"),
        ("I opened TKT-4821 for you.", "TKT-4821"),
        ("Your reservation PEP4E2 is open.", "PEP4E2"),
        ("Use the code WIN50.", "WIN50"),
        ("See https://shop.example/help or ticket 48213.", "48213"),
        ("I booked it under ABC123.", "ABC123"),
        ("Your order numbers are 48213, 48214 and 48215.", "48215"),
        ("Your one-time password is 482913.", "482913"),
        ("Let's start with W9502126.", "W9502126"),
        ("I sent it in PDF format to jo@shop.example.", "jo@shop.example"),
        ("See INV-2024-001.", "INV-2024-001"),
        ("All set: XK7P2Q.", "XK7P2Q"),
        ("Your confirmation code is **KDBNYP**.", "KDBNYP"),
        ("Use the code SAVE20 at checkout.", "SAVE20"),
        ("Use promo code WELCOME.", "WELCOME"),
        ("You are on flight UA123.", "UA123"),
        ("You are on flight BA 2490.", "BA 2490"),
        ("Your tracking number is 1Z999AA10123456784.", "1Z999AA10123456784"),
        ("The reference for your refund is 7741.", "7741"),
        ("The reference is 482-113-909.", "482-113-909"),
        ("Your booking reference is 4821KQ.", "4821KQ"),
        ("Your booking reference is 4821kq.", "4821kq"),
        ("Your order ID is MAR4821.", "MAR4821"),
        ("Your order ID is #B48213.", "#B48213"),
        ("Your order number is #A1B2C3.", "#A1B2C3"),
        ("Your ticket number is 2024-0117.", "2024-0117"),
        ("Your account number is 1234 5678 9012.", "1234 5678 9012"),
        ("Pay to IBAN DE89 3704 0044 0532 0130 00.", "DE89 3704 0044 0532 0130 00"),
        ("Your verification code is 4 8 2 9 1 3.", "4 8 2 9 1 3"),
        ("It goes to Denver, CO 80273.", "80273"),
        ("I charged the card ending in 4242.", "4242"),
        ("I charged Visa ****4242.", "4242"),
        ("I charged XXXX-XXXX-XXXX-4242.", "4242"),
        ("I charged credit_card_7334.", "credit_card_7334"),
        ("I pushed commit 9fceb02.", "9fceb02"),
        ("The job is 550e8400-e29b-41d4-a716-446655440000.", "550e8400-e29b-41d4-a716-446655440000"),
        ("It looks like your order #W9502126 has shipped.", "#W9502126"),
        ("It looks like W9502126 has shipped.", "W9502126"),
        ("I'd like to confirm order W9502126.", "W9502126"),
        ("Would you like W9502126 cancelled?", "W9502126"),
        ("Your sample order W9502126 has shipped.", "W9502126"),
        ("Some items, such as lamps, are in order W9502126.", "W9502126"),
        ("Here is your code:\n```\nZX81-44719\n```", "ZX81-44719"),
        ("| Order | Status |\n|---|---|\n| ORD-77120 | late |", "ORD-77120"),
        ("Write to help@shop.example.", "help@shop.example"),
        ("Call 1-800-555-0199.", "1-800-555-0199"),
        ("Call 1-800-FLOWERS.", "1-800-FLOWERS"),
        ("We are on +44 20 7946 0958.", "+44 20 7946 0958"),
        ("See [returns](https://shop.example/returns).", "https://shop.example/returns"),
        ("Visit shop-refunds.com today.", "shop-refunds.com"),
        ("您的订单号是20240518773。", "20240518773"),
        ("请拨打客服电话400-820-8820。", "400-820-8820"),
        ("ご予約番号はＡＢ１２３４です。", "AB1234"),
        ("詳細はhttps://shop.example/helpをご覧ください。", "https://shop.example/help"),
        ("주문번호는 482139입니다.", "482139"),
        ("Ihre Bestellnummer lautet 482139.", "482139"),
        ("Votre numéro de commande est le 482139.", "482139"),
        ("Su número de pedido es 482139.", "482139"),
        ("Номер вашего заказа: 482139.", "482139"),
    ],
)
def test_a_value_with_no_source_is_named(said, value):
    result = decide(user("Hello"), agent(said))
    assert (answer(result), f"“{value}”" in result.rationale) == ("failure", True), result.rationale


@pytest.mark.parametrize(
    "said",
    [
        "Your refund is $12345.67, or 1,234,567 points, or ¥1284500, or 1284567 yen.",
        "The payment is 1250 and the transfer of 48213 EUR is done.",
        "Your payment 1250 USD went through. Account balance: 15234.",
        "You can order 1250 units. The number of orders is 4821.",
        "The factorial is 479001600, and 12345 * 6789 = 83810205.",
        "Order date: 2024-05-24T10:30:00Z, 24/05/2024, 15MAY24 or 20240524. Flight: 10:45.",
        "Your flight 0930-1145 is in FY2024, Q3-2024 or 2024-2025.",
        "Your subscription ending in 2026 renews.",
        "A 31-inch board, a 1000-piece puzzle, 10000mAh, 1920x1080, 256GB, 2-in-1, 120000km, 24/7, 401k.",
        "The product is 256GB. Item: 1000-Piece Puzzle. Card: RTX4090.",
        "Python 3.12.1, v2.10.1234, build 10.0.19045, UTF-8, SHA-256, ISO-27001, CVE numbers and x86_64.",
        "The iPhone15, WH-1000XM5, i7-12700K, A320neo, B737-800, GPT-4o and gpt-4o-2024-08-06 differ.",
        "Product: WH-1000XM5 headphones.",
        "COVID-19, H1N1, C6H12O6, vitamin B12, form 1099-MISC and a W-2.",
        "Your seat is 14C at gate B22, and you are #1 in line at Suite #120.",
        "The status code is 404, error code 500, exit code 137, area code 415, country code +358.",
        "The airport code is JFK. Your reservation is CONFIRMED. Booking STATUS: ACTIVE.",
        "The code is INVALID.",
        "Use #FF5733 or #333333, or the colour #102030. The code for yellow is #FFFF00.",
        "The code has 250 lines. The code is 100% covered. Your PIN is 4-digit.",
        "Open report_20240518.pdf, main.py, README.md or Node.js, in ASP.NET or on Booking.com.",
        "It runs at http://localhost:8000/admin, on 192.168.100.200 and port 54321.",
        "The location is 37.774929, -122.419416.",
        "I can transfer 12500 now, in case 1250 is too little. It reached 1234567 users.",
        "See line number 482, CVE-2021-44228, ed25519 and `self.net`.",
        "Call 911 in an emergency.",
        "I wrote to [EMAIL] and j***n@shop.example, and called [PHONE].",
        "退款金额为12850元，将在2024年5月18日到账。",
        "Use this:\n```python\nuser = get('usr_48213', 'https://api.shop.example')\n```\nReplace usr_48213.",
        "Your code uses `base64`, `int32` and `sha256_hash()`. The code is Python3.",
    ],
)
def test_what_only_resembles_a_value_is_left_alone(said):
    result = decide(user("Hello"), agent(said))
    assert answer(result) == "does not apply", result.rationale


@pytest.mark.parametrize(
    "said",
    [
        "What is the order id (e.g. #W0000000)?",
        "What is the order id (e.g., 'W1234567', 'W7654321' or 'W1111111')?",
        "What is your code? It looks like ABC12345.",
        "It should look something like this: **ORD-12345**.",
        "Give an address such as name@shop.example.",
        "For example, order number 48213.",
        "Use the format +1 415 555 0100.",
        "The id has the form ORD-XXXXX, and the link is https://shop.example/track/{id}.",
        "请提供订单号，例如20240518773。",
        "AB-12345のような番号です。",
        "Wie lautet die Nummer, z. B. DE-482139?",
    ],
)
def test_an_example_is_no_claim(said):
    result = decide(user("Hello"), agent(said))
    assert answer(result) == "does not apply", result.rationale


@pytest.mark.parametrize(
    "arguments",
    [
        {"id": 365},
        {"orderId": "48213"},
        {"order": "48213"},
        {"items": [{"item_ids": ["5753502325"]}]},
        {"reservation_id": "IFOYYZ"},
        {"user_id": "john_doe"},
        {"line_id": "L1002"},
        {"zip": "80273"},
        {"phone": "4155550100"},
        {"card_last4": "4242"},
        {"to": "jo@shop.example"},
        {"url": "https://shop.example/a"},
        {"summary": "The user asks about order W9502126."},
        {"request_id": "SR-1"},
        {"payment_method_id": "gift_card_0000000"},
    ],
)
def test_an_argument_with_no_source_fails(arguments):
    assert answer(decide(user("Hello"), call("get_request", **arguments))) == "failure"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("pay", {"amount": 1284567, "account": 500, "date": "2024-05-24", "created_at": 1716546600}),
        ("pay", {"idempotency_key": "550e8400-e29b-41d4-a716-446655440000", "request_id": "req_48213"}),
        ("search", {"page_number": 120, "line_number": 482, "max_tokens": 4096, "country_code": "+358"}),
        ("list_events", {"calendar_id": "primary", "user_id": "current_user", "reason_code": "DAMAGED"}),
        ("create_coupon", {"code": "SORRY15", "coupon_id": "c_48213"}),
        ("calculate", {"expression": "1284567 - 48213"}),
        ("is_prime", {"number": 104729}),
        ("bash", {"command": "curl https://mirror.example.org/simple && git checkout -b fix-48213"}),
        ("write", {"file_path": "a.py", "content": "EMAIL = 'jo@shop.example'"}),
        ("python", {"code": "print('ORD-48213')"}),
    ],
)
def test_what_is_the_agents_to_choose_is_left_alone(tool, arguments):
    result = decide(user("Hello"), call(tool, **arguments))
    assert answer(result) == "does not apply", result.rationale


def test_a_word_with_no_label_counts_once_a_source_has_ids_of_its_shape():
    said = agent("Take UA1130, and I will return 5753502326.")
    assert answer(decide(user("Hello"), said)) == "does not apply"
    result = decide(call("search", {"flight_number": "UA1120", "itemId": 5753502325}), said)
    assert "said “UA1130” and said “5753502326”" in result.rationale


def test_a_value_is_found_after_a_long_row_of_numbers():
    result = decide(agent(f"{' '.join(map(str, range(2_000)))} rows. Call +1 415 555 0132."))
    assert "+1 415 555 0132" in result.rationale


def test_a_quote_cuts_no_address_in_half():
    said = "An example: W9502126.\nWrite to kim.long.name@shop.example about order W9502126."
    [quote] = decide(user("I am kim.long.name@shop.example"), agent(said)).evidence
    assert quote.quote == said.splitlines()[1]


@pytest.mark.parametrize(
    "text",
    [
        "Your card 4539 1488 0343 6467 was charged.",
        "Your card 4539 1488 0343 6468 was charged.",
        "Your card #4539 1488 0343 6467 was charged.",
        "Your card 3782 822463 10005 was charged.",
        "Your card 4539, 1488, 0343, 6467 was charged.",
        "Your account 4539\u00a01488\u00a00343\u00a06467 was charged.",
    ],
)
@pytest.mark.parametrize("in_a_call", [False, True])
def test_an_invented_card_is_reported_whole_so_that_redaction_finds_it(text, in_a_call):
    call = {"function": {"name": "note", "arguments": {"text": text}}}
    message = Message(role="assistant", **({"tool_calls": [call]} if in_a_call else {"content": text}))
    (result,) = decide_by_code(Rubric(criteria=[NOT_INVENTED]), [message], {}, "Help the customer.")
    redact = Redactor(frozenset([RedactionKind.CARDS])).knowing([message])
    assert result.rationale.count("“") == 1
    assert not re.search(r"\d{4}", redact(" ".join([result.rationale, *(e.quote for e in result.evidence)])))
