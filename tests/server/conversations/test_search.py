import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.folding import fold_for_search
from afterword.server.grading.evaluations.query import index_choice
from afterword.server.ingest.conversations import search, words
from afterword.server.ingest.conversations.models import Terms
from tests.support.samples import broken_tool, chat

SAID = {
    "zh": "我想退款，订单5521还没有发货。",
    "zh2": "请退回这款手机",
    "fr": "Le café est arrivé abîmé, Straße 9, Łódź",
    "order": "It is ORD-100123, from ana@example.com; not ORD-7",
    "other": 'ORD-9 costs 100123 or "NEAR" that: it\'s 12.50',
    "hi": "मुझे पैसे वापस चाहिए",
    "ko": "환불을 원합니다",
}


def found(shop, query, **more):
    return {evaluation["interaction_id"] for evaluation in shop.evaluations(search=query, **more)}


def test_words_are_found_in_any_script_and_a_query_is_never_syntax(shop):
    tool = broken_tool("tool")
    tool["messages"][2]["content"] = '{"note": "\\u5305\\u88f9\\nlost"}'
    tool["messages"].insert(0, {"role": "system", "content": "Be courteous."})
    shop.send(tool, *(chat(id, text, "Hello") for id, text in SAID.items()))
    expected = {
        "退": {"zh", "zh2"},
        "退款": {"zh"},
        "没有发货": {"zh"},
        "订单 5521": {"zh"},
        "CAFE abime": {"fr"},
        "cafe\u0301 strasse lodz": {"fr"},
        "caf": set(),
        "ord-100123": {"order"},
        "ＯＲＤ１００１２３": {"order"},
        "#100123": {"order", "other"},
        "1250": set(),
        "ana@example.com": {"order"},
        "पैसे": {"hi"},
        "पास": set(),
        "환불": {"ko"},
        "包裹 lost find_order": {"tool"},
        "courteous": set(),
        'NEAR("costs" OR': {"other"},
        "it's & !costs:* |": {"other"},
        "costs OR café": set(),
        "*\"'\\": set(),
    }
    assert {query: found(shop, query) for query in expected} == expected


def test_a_row_shows_why_it_matched(admin, shop):
    shop.send(chat("a", "x " * 3_000 + "<i>Le</i> CAFÉ est là"), chat("b", SAID["zh"]))
    assert "&lt;/i&gt; <mark>CAFÉ</mark> est là" in admin.get("/chats?search=cafe").text
    assert "<mark>没有发货</mark>" in admin.get("/chats", {"search": "没有发货"}).text


def test_appends_and_replacements_keep_the_index_true(shop):
    shop.send(chat("a", "kettle"))
    shop.append("a", "leaks")
    assert found(shop, "kettle leaks") == {"a"}
    shop.send(chat("a", "toaster"))
    assert (found(shop, "kettle"), found(shop, "leaks"), found(shop, "toaster")) == (set(), set(), {"a"})


@pytest.mark.parametrize("few", [0, 1_000])
def test_a_long_conversation_is_found_once_by_words_far_apart(shop, monkeypatch, few):
    monkeypatch.setattr(search, "PART_CHARACTERS", 60)
    monkeypatch.setattr(index_choice, "FEW", few)
    filler = " ".join(map(str, range(1_000, 1_040)))
    shop.send(chat("long", f"kettle {filler}"), chat("short", "kettle"))
    shop.append("long", "kettle leaks")
    assert Terms.objects.count() > 4
    for query, ids in {"kettle": ["short", "long"], "where leaks": ["long"], "kettle toaster": []}.items():
        assert [e["interaction_id"] for e in shop.evaluations(search=query)] == ids
        assert found(shop, query, status="queued") == set(ids)


@given(st.text())
def test_any_text_is_found_by_itself_and_its_terms_hold_no_syntax(text):
    terms = words.terms_in(f"before {text} after")
    assert set(words.query_terms(text)) <= set(terms)
    assert all(letter.isalnum() or not letter.isascii() for term in terms for letter in term)
    assert " ".join(terms).split() == terms


@given(st.text("ab1é退_.-' \n\u00a0\x1c", max_size=20))
def test_reading_a_stretch_at_a_time_changes_no_term(text):
    in_full = words._terms_of(fold_for_search(text))
    assert words.terms_in(text) == list(dict.fromkeys(in_full))


@pytest.mark.parametrize("appended", [False, True])
def test_a_huge_tool_output_adds_few_terms_and_crowds_out_nothing_that_was_said(shop, monkeypatch, appended):
    under_lock, tokenise, depth = [], words.terms_in, len(connection.atomic_blocks)

    def watched(text):
        under_lock.append(len(connection.atomic_blocks) > depth)
        return tokenise(text)

    monkeypatch.setattr(words, "terms_in", watched)
    log = "kettle " + " ".join(f"id{n:x}" for n in range(100_000)) + " toaster"
    messages = [*[{"role": "tool", "content": log}] * 2, {"role": "assistant", "content": "xylophone"}]
    shop.send(chat() if appended else {"id": "c-1", "messages": messages})
    if appended:
        shop.api.post("/agents/shop/conversations/c-1/messages", {"messages": messages})
    assert set(under_lock) == {False}
    assert sum(len(row.terms.split()) for row in Terms.objects.all()) < 51_000
    assert found(shop, "xylophone kettle toaster") == {"c-1"}


FORMS = ["refund", "refunds", "Refunded", "refunding"]


def test_any_form_of_an_english_word_finds_the_others_while_ids_stay_exact(shop, admin):
    others = {"policy": "Our policy is in DOCS-12", "id": "Send DOC-12", "near": "A refusal"}
    shop.send(*(chat(id, text, "Hello") for id, text in ({f: f for f in FORMS} | others).items()))
    expected = {query: set(FORMS) for query in [*FORMS, '"refunds"']}
    expected |= {"policies": {"policy"}, "DOCS-12": {"policy"}, "doc-12": {"id"}, "sending doc12": {"id"}}
    assert {query: found(shop, query) for query in expected} == expected
    assert "<mark>Refunded</mark>" in admin.get("/chats?search=refunds").text
    assert "<mark>policy</mark>" in admin.get("/chats?search=policies").text


@given(
    st.text("abdeilsty", min_size=1, max_size=6), st.sampled_from(["", "ies", "ying", "ing", "bility", "y"])
)
def test_a_word_is_highlighted_however_its_stem_is_spelt(start, ending):
    assert words.snippet(f"- {start}{ending} -", words.query_terms(start + ending)).match == start + ending
