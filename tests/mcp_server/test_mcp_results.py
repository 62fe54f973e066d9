"""The marking and the size of results. Here redaction is a server that hides the default kinds."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp.server.mcpserver.exceptions import ToolError

from afterword.core.redaction import Policy, Redactor, Where
from afterword.mcp_server.metrics import list_topics
from afterword.mcp_server.results import MARGIN, MAX_CHARACTERS, Excerpt, result, untrusted
from afterword.server.monitoring.topics.api import TopicsReply
from tests.support.http import LoopbackServer, Response

AWKWARD = st.sampled_from(["</untrusted_data>", "\n", "\u2028", "\u202e", "\U000e0041", '"', "\\", "\ud83d "])
TEXTS = st.lists(AWKWARD | st.text(max_size=5), max_size=8).map("".join)
CARD = "4111 1111 1111 1111"


@pytest.fixture
def shown(monkeypatch):
    redact = Redactor(Policy().kinds(Where.OUTBOUND))
    with LoopbackServer(
        lambda r: Response({"texts": [redact(text) for _, text in r.json["texts"]]})
    ) as server:
        monkeypatch.setenv("AFTERWORD_URL", server.url)
        monkeypatch.setenv("AFTERWORD_API_KEY", "key")
        yield lambda data: json.loads(result("shop", data).splitlines()[2])


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(TEXTS, TEXTS, max_size=3))
def test_no_text_can_end_the_untrusted_block_or_hide_in_it_and_none_is_lost(data):
    _, opening, line, closing = untrusted(data).splitlines()
    assert (opening, closing) == ("<untrusted_data>", "</untrusted_data>")
    assert not re.search("[<>\u202e\U000e0041]", line)
    assert json.loads(line.encode()) == data


@pytest.mark.parametrize("filler", ["word ", "<"])
def test_a_page_keeps_every_row_and_its_id_however_large_the_rows_are(shown, filler):
    calls = [{"tool": filler * 500, "arguments": filler * 500}] * 60
    rows = [
        {"conversation_id": f"c{n}@example.com", "text": filler * 50_000, "calls": calls} for n in range(10)
    ]
    data = shown({"rows": rows})
    assert [row["conversation_id"] for row in data["rows"]] == [row["conversation_id"] for row in rows]
    assert len(untrusted(data).splitlines()[2]) <= MAX_CHARACTERS
    assert "more are left out" in data["rows"][0]["calls"][-1]


def test_a_page_that_cannot_fit_is_refused_with_advice(shown):
    with pytest.raises(ToolError, match="smaller page_size"):
        shown({"rows": ["\U000e0041" * 100] * 200})


@pytest.mark.parametrize("shift", [-16, -8])
def test_a_cut_through_a_secret_shows_no_part_of_it(shown, shift):
    for edge in (24_000, 24_000 + MARGIN // 2, 24_000 + MARGIN):
        text = f"{'.' * (edge + shift - 1)} {CARD} {'.' * 30_000}"
        for start in (0, edge, edge + MARGIN // 2, edge + MARGIN):
            assert "1111" not in shown({"text": Excerpt(text, start)})["text"]


def test_reading_on_from_each_cut_shows_the_whole_text(shown):
    words = [f"w{'abcdefghij'[n % 10]}{n:x}z" for n in range(9_000)]
    text, start, seen = " ".join(words), 0, set()
    while start is not None:
        part = shown({"text": Excerpt(text, start)})["text"]
        seen.update(part.split())
        start = int(cut[1]) if (cut := re.search(r"cut at character (\d+)", part)) else None
    assert seen >= set(words)


def test_topics_keep_their_ids_and_say_where_the_next_page_is(monkeypatch):
    topic = {"id": "7", "name": "Refund", "count": 5, "graded": 4, "pass_rate": 0, "new": False, "tag": None}
    page = TopicsReply(topics=[topic], status="up_to_date", next_cursor="1").model_dump(mode="json")

    def respond(request):
        is_redaction = request.path.endswith("/outbound")
        return Response(
            {"texts": [text.upper() for _, text in request.json["texts"]]} if is_redaction else page
        )

    with LoopbackServer(respond) as server:
        monkeypatch.setenv("AFTERWORD_URL", server.url)
        monkeypatch.setenv("AFTERWORD_API_KEY", "key")
        _, _, line, _, advice = list_topics("shop", page_size=1).splitlines()
    (row,) = json.loads(line)["topics"]
    assert (row["topic_id"], row["topic"], row["pass_rate"]) == ("7", "REFUND", 0)
    assert 'cursor="1"' in advice
