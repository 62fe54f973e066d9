import io
from datetime import UTC, datetime

import openpyxl
import pytest

from afterword.formats.conversations import MappingNeededError
from tests.formats.conversations.reading import lines, only, read

CLEAN = """ticket_id,sender,message,timestamp
7,customer,Café?,2026-03-04T09:05:00Z
7,bot,Oui,2026-03-04T09:06:00Z
"""


def dated(*cells):
    return "id,role,text,date\n" + "".join(f'1,user,Hi,"{cell}"\n' for cell in cells)


def question(data, **mapping):
    conversations, [error] = read(data, **mapping)
    assert (conversations, type(error)) == ([], MappingNeededError)
    return error.question


def test_usual_columns_and_senders_are_understood():
    conversation = only(CLEAN)
    assert (conversation.id, lines(conversation)) == ("7", ["user: Café?", "assistant: Oui"])
    assert conversation.completed_at == datetime(2026, 3, 4, 9, 6, tzinfo=UTC)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("ticket_id,sender", "Ticket ID,AUTHOR TYPE").replace("customer", " End-User"),
        "[Export] Chats of March\n\n" + CLEAN.replace("\n", "\r\n,,,\r\n") + "Total: 2,,,\n",
        CLEAN.replace("7,bot", ",bot"),
        CLEAN.replace("7,", "7.0,"),
        "\n".join(CLEAN.splitlines()[i] for i in (0, 2, 0, 1)),
        CLEAN.replace("timestamp", "date,time").replace("T09", ",09").replace("Z", ""),
    ],
)
def test_how_a_table_was_saved_changes_nothing(data):
    assert only(data) == only(CLEAN)


def test_a_workbook_reads_like_its_csv():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["About this export"])
    sheet = book.create_sheet("Chats")
    sheet.append(["ticket_id", "sender", "message", "timestamp"])
    sheet.append([7, "customer", "Café?", datetime.fromisoformat("2026-03-04T09:05")])
    sheet.append([7, "bot", "Oui", datetime.fromisoformat("2026-03-04T09:06")])
    book.save(file)
    assert only(file.getvalue()) == only(CLEAN)


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "2026-03-14 09:00",
            "14/03/2026 09:00",
            "3/14/26 9:00 AM",
            "14.03.2026 10:00 CET",
            "2026/03/14 09:00",
        ),
        *("March 14, 2026 9:00am", "14-Mar-26 11:00 GMT+2", "1773478800", "1773478800000", "46095.375"),
    ],
)
def test_date_spellings(cell):
    assert only(dated(cell, cell)).completed_at == datetime(2026, 3, 14, 9, tzinfo=UTC)


def test_an_ambiguous_date_is_asked_about_unless_its_column_decides():
    table = dated("03/04/2026", "03/04/2026")
    assert question(table).needs == ["date_order"]
    assert only(table, date_order="day-first").completed_at.month == 4
    assert only(table, date_order="month-first").completed_at.month == 3
    assert only(dated("03/04/2026", "25/03/2026")).completed_at.month == 4


def test_times_without_a_zone_take_the_given_one():
    assert only(dated("2026-01-05 09:00", "2026-01-05 09:00"), timezone="Asia/Tokyo").completed_at.hour == 0


def test_unknown_columns_ask_for_a_mapping_with_a_preview():
    table = "Fall,Wer,Text\n1,Kunde,Hallo\n1,Anna,Guten Tag\n"
    asked = question(table)
    assert (asked.needs, asked.mapping.text) == (["conversation", "sender"], "Text")
    assert (asked.columns, asked.preview[0]) == (["Fall", "Wer", "Text"], ["1", "Kunde", "Hallo"])
    columns = {"conversation": "fall", "sender": "Wer"}
    assert question(table, **columns).senders == ["Kunde", "Anna"]
    conversation = only(table, **columns, users=["kunde"], agents=["*"])
    assert [(m.role, m.name) for m in conversation.messages] == [("user", None), ("assistant", "Anna")]


def test_dates_under_an_unknown_heading_are_asked_about_rather_than_lost():
    table = CLEAN.replace("timestamp", "Zeit")
    assert question(table).needs == ["time"]
    assert only(table, time="").completed_at is None


def test_a_column_that_was_named_must_exist():
    assert question(CLEAN, time="When").needs == ["time"]


def test_ids_of_messages_are_not_taken_for_conversations():
    table = "id,role,text\n1,user,Hi\n2,bot,Hello\n"
    assert question(table).needs == ["conversation"]
    assert len(only(table, conversation="").messages) == 2


def test_mixed_rows_are_grouped_and_shared_cells_become_metadata():
    conversations, _ = read("chat,role,text,plan,n\na,user,1,pro,1\nb,user,2,,2\na,bot,3,pro,3\n")
    assert [(c.id, len(c.messages)) for c in conversations] == [("a", 2), ("b", 1)]
    assert conversations[0].metadata == {"plan": "pro"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("8,bot,Yes,someday", "time that can't be read"),
        ("8,bot,Yes,March 3", "time that can't be read"),
        ("8,bot,Yes,03 04 2026", "time that can't be read"),
        ("8,bot,Yes,030426", "time that can't be read"),
        ("8,,Yes,", "no sender"),
        ("8,bot,Yes, and no,2026-03-04", "more cells"),
    ],
)
def test_a_bad_row_costs_only_its_conversation(row, cause):
    conversations, [error] = read(f"{CLEAN}8,user,Hi,\n{row}\n")
    assert [c.id for c in conversations] == ["7"]
    assert str(error).startswith("f, row 5: ")
    assert cause in str(error)


def test_ids_that_a_spreadsheet_rounded_do_not_merge_conversations():
    assert "rounded" in str(read(CLEAN.replace("7,", "1.23457E+11,"))[1][0])


def test_a_date_that_may_lead_with_its_year_is_asked_about():
    table = dated("26-03-04", "26-03-04")
    assert question(table).needs == ["date_order"]
    assert only(table, date_order="year-first").completed_at == datetime(2026, 3, 4, tzinfo=UTC)
    assert only(table, date_order="day-first").completed_at == datetime(2004, 3, 26, tzinfo=UTC)


def ids(data):
    return [conversation.id for conversation in read(data)[0]]


@pytest.mark.parametrize("missing", ["", "N/A"])
def test_where_rows_repeat_their_ids_one_without_joins_no_stranger(missing):
    rows = ["1,user,a", ",bot,b", "1,user,c", "1,bot,d", f"{missing},user,Stray", "2,user,e", "2,bot,f"]
    conversations, [error] = read("\n".join(["chat,role,text", *rows]))
    assert ["".join(m.content for m in c.messages) for c in conversations] == ["abcd", "ef"]
    assert str(error) == "f, row 6: has a message but no conversation id"


def test_different_tickets_are_not_merged():
    assert ids("chat,role,text\nv1.0,user,a\nv1,user,b\n") == ["v1.0", "v1"]
    assert ids("conversation_id,session_id,role,text\n,1,user,a\n,2,user,b\n") == ["1", "2"]
    topics = "Case,ID,role,text\nRefund,1,user,a\nRefund,1,bot,b\nRefund,2,user,c\n"
    assert question(topics).needs == ["conversation"]


@pytest.mark.parametrize(
    "table",
    [
        "chat,turn,role,text\n1,10,user,c\n1,1,user,a\n1,2,bot,b",
        "chat,role,text,date\n1,user,c,2026-01-02\n1,bot,b,\n1,user,a,2026-01-01",
        "chat,role,text,date\n1,user,c,2026-01-05\n1,bot,b,2026-01-05\n1,user,a,2026-01-05\n"
        "2,bot,y,2026-01-02\n2,user,x,2026-01-01",
        "chat,role,text,Created at,Comment created at\n"
        "1,user,a,2026-01-01,2026-01-01\n1,user,c,2026-01-01,2026-01-03\n1,bot,b,2026-01-01,2026-01-02",
        "chat,role,text,Message date,Message time\n"
        "1,user,a,2026-01-01,09:00\n1,user,c,2026-01-01,09:02\n1,bot,b,2026-01-01,09:01",
    ],
    ids=["numbered turns", "a missing time", "newest first, tied", "the ticket's time too", "date and time"],
)
def test_rows_are_put_in_the_order_in_which_they_were_said(table):
    assert [message.content for message in read(table)[0][0].messages] == ["a", "b", "c"]


def test_attachments_private_notes_and_tools_flags_survive():
    table = """chat,role,text,Attachments,Public,tool_name,is_error
1,customer,,photo.png,TRUE,,
1,tool,No such order,0,,find,TRUE
1,agent,Looks like fraud,,FALSE,,
1,agent,Here is the form,form.pdf,TRUE,,
"""
    assert lines(only(table)) == [
        "user: [file]",
        "find failed: No such order",
        "assistant: [private note, not shown to the user] Looks like fraud",
        "assistant: Here is the form\n[file]",
    ]


def test_a_table_with_only_a_header_says_that_it_is_empty():
    assert "holds no conversation" in str(read(CLEAN.splitlines()[0])[1][0])
