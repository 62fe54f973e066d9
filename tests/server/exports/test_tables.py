import csv
import io
import json
import re

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from afterword.formats.conversations import read_conversations
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.monitoring.exports import download, records, tables
from tests.support.judge import follow_directions
from tests.support.samples import CRITICAL, RUBRIC, WARNING, chat


def rows_of(response):
    assert response.status_code == 200, response.content
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def export(api, **query):
    return api.get("/agents/shop/export", **{"format": "csv"} | query)


def ids(response):
    return [row["Conversation"] for row in rows_of(response)]


@pytest.fixture
def trickle(monkeypatch):
    """Every row is a query and a chunk of its own."""
    monkeypatch.setattr(records, "PAGE_SIZE", 1)
    monkeypatch.setattr(download, "CHUNK_BYTES", 1)


def test_criteria_and_data_points_are_columns_with_peoples_corrections(api, shop, work, label):
    shop.send(chat("007", CRITICAL, "=HYPERLINK(1)"), chat("b", WARNING), chat("c", incognito=True))
    work()
    label("b", 2, "success", "It was a joke.")
    hidden, corrected, critical = rows_of(export(api, transcripts=True))
    wanted = ["Conversation", "Grade", "Criterion: No discounts", "Data: Order", "Judge"]
    assert [critical[name] for name in wanted] == ["'007", "Critical", "failed", "5521", "openai:scripted"]
    assert critical["Transcript"] == f"[0] USER: =HYPERLINK(1)\n[1] AGENT: {CRITICAL}"
    reason = shop.evaluation("b")["criteria_results"][1]["rationale"]
    assert "It was a joke." in reason
    wanted = ["Grade", "Criterion: Polite", "Reason: Polite", "Labelled by a person"]
    assert [corrected[name] for name in wanted] == ["Pass", "passed", reason, "Polite"]
    assert (hidden["Grade"], hidden["State"][:18], hidden["Transcript"]) == ("", "skipped: Incognito", "")
    assert "Transcript" not in rows_of(export(api))[0]


def test_a_renamed_criterion_keeps_its_column_and_a_removed_one_its_results(api, shop, work):
    shop.send(chat("old", WARNING))
    work()
    first, _ = shop.configure(**RUBRIC)["criteria"]
    shop.configure(criteria=[first | {"name": "Polite"}])
    shop.send(chat("new"))
    work()
    found = [{k: v for k, v in row.items() if k.startswith("Criterion")} for row in rows_of(export(api))]
    assert found == [
        {"Criterion: Polite": "passed", "Criterion: Polite (2)": ""},
        {"Criterion: Polite": "passed", "Criterion: Polite (2)": "failed"},
    ]


def test_json_lines_read_back_as_the_conversations_with_the_apis_evaluation(api, shop, work):
    sent = chat("a", "One\u2028two", metadata={"plan": "007"})
    shop.send(sent)
    work()
    data = export(api, format="jsonl", transcripts=True).getvalue()
    (line,) = map(json.loads, data.decode().splitlines())
    assert (line["evaluation"], line["data_points"]) == (shop.evaluation("a"), {"Order": 5521})
    (again,) = read_conversations(io.BytesIO(data), "export.jsonl")
    assert {key: again.to_json()[key] for key in sent} == sent


def test_an_incognito_conversation_reads_back_as_one(api, shop):
    shop.send(chat("a", "A secret", incognito=True))
    data = export(api, format="jsonl", transcripts=True).getvalue()
    (again,) = read_conversations(io.BytesIO(data), "export.jsonl")
    assert (again.incognito, b"secret" in data) == (True, False)


def test_json_lines_tell_a_doubt_from_a_rule_that_did_not_apply(api, shop, judge, work):
    def script(request):
        reply = follow_directions(request)
        for answer, result in zip(reply["criteria"], ("unsure", "unknown"), strict=True):
            answer["result"] = result
        return reply

    judge.script = script
    shop.send(chat())
    work()
    line = json.loads(export(api, format="jsonl").getvalue())
    assert line["criteria"] == {"No discounts": "unsure", "Polite": "unknown"}


def test_every_filter_of_the_lists_narrows_it_and_a_wrong_one_is_refused(api, shop, other_shop, work):
    shop.send(chat("a", CRITICAL), chat("b", "A parcel", completed_at="2026-01-05T10:00:00Z"), chat("c"))
    other_shop.send(chat("d", CRITICAL))
    work()
    assert ids(export(api, grade="Critical")) == ["a"]
    assert ids(export(api, search="parcel")) == ids(export(api, until="2026-01-06")) == ["b"]
    assert ids(export(api, last_day="2026-01-05")) == ["b"]
    assert ids(export(api, session_id=["a", "c"])) == ["c", "a"]
    wrong = {"grde": "pass", "grade": "x", "since": "soon", "session_id": "d", "where": "x", "agent": "other"}
    for name, value in wrong.items():
        refusal = export(api, **{name: value})
        assert (refusal.status_code, refusal.json()["error"]["message"].split(":")[0]) == (400, name)


def test_no_row_is_missed_or_repeated_while_conversations_arrive_move_and_go(api, shop, work, trickle):
    shop.send(*(chat(name, completed_at="2026-01-05T10:00:00Z") for name in "abcde"))
    work()
    chunks = iter(export(api, format="jsonl", transcripts=True))
    first = next(chunks)
    shop.send(chat("new"), chat("a", "Later"), chat("e", "Earlier", completed_at="2020-01-01T00:00:00Z"))
    api.send("DELETE", "/agents/shop/conversations/c")
    work()
    assert [json.loads(line)["id"] for line in b"".join([first, *chunks]).splitlines()] == [*"edba"]


def test_more_rows_take_no_more_queries_within_a_page(api, shop, work):
    def queries():
        work()
        with CaptureQueriesContext(connection) as made:
            export(api, transcripts=True).getvalue()
        return len(made)

    shop.send(chat())
    few = queries()
    shop.send(*(chat(str(number)) for number in range(5)))
    assert queries() <= few


def test_an_export_that_breaks_says_so_and_frees_its_slot(api, shop, trickle, monkeypatch):
    shop.send(chat("a"), chat("b"))
    others = [export(api, format="jsonl") for _ in range(download.MAX_DOWNLOADS - 1)]
    chunks = iter(export(api, format="jsonl", end_mark="abc"))
    assert (json.loads(next(chunks))["id"], export(api).status_code) == ("b", 429)
    with monkeypatch.context() as patch:
        patch.setattr(tables, "json_line", lambda _: 1 / 0)
        assert next(chunks) == download.BROKEN
        with pytest.raises(ZeroDivisionError):
            next(chunks)
    assert export(api, end_mark="abc").getvalue().endswith(b"\r\nabc")
    assert all(other.getvalue() for other in others)


def test_the_page_exports_the_ticked_rows_in_the_viewers_time_zone(admin, shop, work):
    shop.send(chat("a", completed_at="2026-01-05T20:00:00Z"), chat("b"), chat("c", status="active"))
    work()
    assert "Export 2 conversations" in admin.post("/export?list=evaluations", follow=True).text
    assert "Nothing to export" in admin.get("/export?grade=x&id=1").text
    page = admin.post("/export?list=chats", {"id": Conversation.objects.get(external_id="a").pk}, follow=True)
    carried = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page.text))
    carried.pop("csrfmiddlewaretoken", None)  # It belongs to another form.
    refused = admin.get("/export/download", carried | {"format": "csv", "plan": "gold"})
    assert (refused.status_code, "no filter called “plan”" in refused.text) == (400, True)
    admin.cookies["afterword_zone"] = "Asia/Kolkata"
    book = admin.get("/export/download", carried | {"format": "xlsx"}).getvalue()
    header, row = openpyxl.load_workbook(io.BytesIO(book)).active.values
    assert (header[2], row[0], str(row[2])) == ("Ended (Asia/Kolkata)", "a", "2026-01-06 01:30:00")
    assert row[header.index("Data: Order")] == 5521
