import json

from django.core.files.uploadedfile import SimpleUploadedFile

from afterword.server.conversations.models import Conversation
from tests.formats.conversations.samples import ADK

TABLE = b"Fall,Wer,Was,Wann\n1,Kunde,<b>Hallo</b>,03/04/2026 09:00\n1,Anna,Guten Tag,03/04/2026 09:01\n"
ANSWERS = {
    **{"conversation": "Fall", "sender": "Wer", "text": "Was", "time": "Wann"},
    **{"is:Kunde": "users", "is:*": "agents", "date_order": "day-first", "timezone": "Europe/Berlin"},
    "about": f"{len(TABLE)} chats.csv",
}


def upload(client, data, name="chats.csv", **answers):
    return client.post("/agents/shop/connect/upload", {"file": SimpleUploadedFile(name, data), **answers})


def test_an_upload_keeps_its_dates_and_shows_its_cost_before_it_is_judged(admin, shop, work, judge):
    response = upload(admin, json.dumps(ADK).encode(), "session.json")
    work()
    assert "Credits" in admin.get(response.url).text
    assert (shop.conversation("s1")["completed_at"][:4], judge.requests) == ("2023", [])


def test_an_unknown_table_is_previewed_as_text_and_not_stored(admin, shop):
    page = upload(admin, TABLE).text
    assert "Say how to read this table" in page
    assert "<td>&lt;b&gt;Hallo&lt;/b&gt;</td>" in page
    assert not Conversation.objects.exists()


def test_answers_read_the_table_and_a_second_upload_adds_nothing(admin, shop):
    for _ in range(2):
        assert upload(admin, TABLE, **ANSWERS).status_code == 302
    assert Conversation.objects.count() == 1
    assert shop.conversation("1")["completed_at"] == "2026-04-03T07:01:00Z"


def test_answers_about_one_file_are_not_applied_to_another(admin, shop):
    assert "Say how to read" in upload(admin, TABLE, "other.csv", **ANSWERS).text


def test_a_wrong_answer_is_named(admin, shop):
    assert "timezone: should be a time zone" in upload(admin, TABLE, **ANSWERS | {"timezone": "Mars"}).text


def test_a_bad_line_is_shown_and_the_rest_is_stored(admin, shop):
    page = upload(admin, json.dumps(ADK).encode() + b"\n{oops\n", "chats.jsonl").text
    assert "chats.jsonl, line 2" in page
    assert Conversation.objects.count() == 1


def test_another_files_ticket_does_not_replace_one_with_its_id_but_a_longer_export_does(admin, shop):
    march = b"ticket,role,text\n1,bot,Welcome\n1,user,A refund\n1,bot,Done\n"
    upload(admin, march)
    page = upload(admin, b"ticket,role,text\n1,bot,Welcome\n1,user,A new card\n1,bot,Sent\n2,user,Hi\n").text
    assert "conversation 1: has the id of a different conversation" in page
    assert Conversation.objects.count() == 2
    assert upload(admin, march + b"1,user,Thanks\n").status_code == 302
    assert [m["content"] for m in shop.conversation("1")["messages"]] == [
        "Welcome",
        "A refund",
        "Done",
        "Thanks",
    ]
