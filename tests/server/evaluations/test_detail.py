import html as markup
import re

from hypothesis import given
from hypothesis import strategies as st

from afterword.core.conversation import Message
from afterword.core.evaluation import Result
from afterword.core.rubric import Criterion
from afterword.core.verdict import CriterionResult, Evidence
from afterword.server.grading.evaluations.models import ConversationSummary
from afterword.server.grading.evaluations.views.bubbles import Bubble, Gap, bubbles
from tests.support.judge import follow_directions, http_error, question
from tests.support.samples import CRITICAL, WARNING, broken_tool, chat


def page_of(id="c-1"):
    return f"/conversations/{ConversationSummary.objects.get(conversation__external_id=id).pk}"


def test_failures_come_first_and_a_quote_links_to_its_mark(shop, admin, work):
    shop.send(chat(answer=f"Hello. {WARNING}"))
    work()
    html = admin.get(page_of()).text
    assert "<strong>Polite</strong> was broken" in html
    assert re.search(r'aria-current="step">A Warning criterion was broken', html)
    assert (
        html.index("Broken · Warning") < html.index("1 passed</summary>") < html.index("<strong>No discounts")
    )
    anchor = re.search(r'class="quote" href="#(.*?)"', html)[1]
    assert f'Hello. <span id="{anchor}" class="anchor"></span><mark class="failed">{WARNING}</mark>' in html


@given(st.text("ab <", min_size=1), st.data())
def test_overlapping_quotes_keep_the_text_whole_and_each_has_one_anchor(text, data):
    quotes = [
        text[part] or text
        for part in data.draw(st.lists(st.slices(len(text)).map(lambda s: slice(s.start, s.stop))))
    ]
    evidence = [Evidence(message=0, quote=quote) for quote in quotes]
    failure = CriterionResult.of(Criterion(name="n", prompt="p"), "failure", "r", evidence)
    (bubble,) = bubbles(
        [Message(role="user", content=text)], Result(status="completed", criteria_results=[failure])
    )
    assert "".join(piece.text for piece in bubble.text.pieces) == text
    assert sum(len(piece.anchors) for piece in bubble.text.pieces) == len(quotes)


def test_tag_edits_outlive_a_new_evaluation(shop, admin, work):
    shop.send(chat(answer="TAG:t1"))
    work()
    for edit in ({"remove": "refund"}, {"add": "delivery"}, {"add": "not in the rubric"}):
        admin.post(f"{page_of()}/tags", edit)
    first = shop.evaluation()
    admin.post(f"{page_of()}/evaluate")
    work()
    assert shop.evaluation()["evaluation_id"] != first["evaluation_id"]
    assert (shop.evaluation()["applied_tags"], shop.metrics()["tags"]) == (["delivery"], {"delivery": 1})
    assert shop.evaluations(tag="refund") == []


def test_previous_and_next_keep_to_the_filter(shop, admin, work):
    shop.send(*(chat(str(n), WARNING if n % 2 == 0 else "Fine") for n in range(5)))
    work()
    links = re.findall(
        r'rel="(?:prev|next)".*?href="(.*?)"', admin.get(f"{page_of('2')}?grade=needs_review").text
    )
    assert links == [f"{page_of(id)}?grade=needs_review" for id in ("4", "0")]


def test_the_page_says_what_was_trimmed_and_still_shows_it(shop, admin, judge, work):
    judge.script = lambda r: http_error(413) if len(question(r)) > 3000 else follow_directions(r)
    shop.send(chat(answer=f"{'x ' * 2000} MIDDLE {'x ' * 2000}"))
    work()
    html = admin.get(page_of()).text
    assert "message 1 was shortened" in html
    assert "MIDDLE" in html


def test_a_conversation_with_no_grade_has_a_page_too(shop, admin):
    shop.send(chat("waiting"), chat("talking", status="active"), chat("private", incognito=True))
    said = {"waiting": "Waiting for the judge", "talking": "when it ends", "private": "never stored"}
    assert all(text in admin.get(page_of(id)).text for id, text in said.items())


def test_a_call_and_its_result_are_one_item(shop, admin, work):
    shop.send(broken_tool("c-1"))
    work()
    html = admin.get(page_of()).text
    assert re.search(r"The tool <strong>\w+</strong> failed", html)
    (fold,) = re.findall(r'<details class="fold critical" open>.*?</details>', html, re.DOTALL)
    assert "Called <code>" in fold
    assert f'id="{re.search(r"#(message-[0-9]+)", html)[1]}"' in fold


def call(*ids):
    return Message(role="assistant", tool_calls=[{"id": id, "function": {"name": id}} for id in ids])


MESSAGES = st.sampled_from(
    [call("a"), call("a", "b"), Message(role="user", content="Hello?")]
    + [Message(role="tool", tool_call_id=id, content="Done") for id in "abc"]
)


@given(st.lists(MESSAGES, max_size=20), st.integers(1, 6), st.integers(0, 25))
def test_filling_every_gap_shows_each_message_once_and_in_its_turn(messages, limit, at):
    def filled(gap):
        for item in bubbles(messages, None, gap, limit):
            if isinstance(item, Bubble):
                yield item.index
                yield from sorted(result.index for call in item.calls for result in call.results)
            else:
                yield from filled(item)

    assert list(filled(Gap(0, len(messages), at))) == list(range(len(messages)))


def test_a_long_conversation_opens_at_its_evidence_and_gives_the_rest_on_demand(shop, admin, work):
    said = [{"role": ("user", "assistant")[n % 2], "content": f"Line {n}."} for n in range(1000)]
    said[701]["content"] = CRITICAL
    shop.send({"id": "c-1", "messages": said})
    work()
    html = admin.get(page_of()).text
    assert 'data-evidence="701"' in html
    assert [f'id="message-{n}"' in html for n in (0, 700, 701, 702, 999)] == [False, True, True, True, False]
    earlier = markup.unescape(re.search(r'hx-get="([^"]*transcript[^"]*)"', html)[1])
    start = admin.get(re.sub(r"\d+$", "0", earlier)).text
    assert "Line 0." in start
    assert "Show later messages" in start
    assert admin.get(f"{page_of()}/transcript?first=x").status_code == 400


def test_the_preview_shows_what_went_wrong(shop, admin, work):
    shop.send(chat(answer=f"<b>{CRITICAL}"))
    work()
    html = admin.get(f"{page_of()}/preview?tag=refund").text
    assert "<strong>No discounts</strong> was broken" in html
    assert '<mark class="failed">&lt;b&gt;' in html
    assert f'href="{page_of()}?tag=refund"' in html
