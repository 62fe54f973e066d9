"""What SQLite's files hold of an issue after its user is erased."""

import pytest

from tests.server.operations.files import in_files
from tests.support.causes import failing_tool


@pytest.fixture
def on_sqlite():
    return True


def test_no_file_keeps_an_erased_users_words_from_a_title_a_comment_or_a_note(shop, work, home, slack, admin):
    shop.send(failing_tool("c-1", "Error: account frozen by bank for zeldax", user_id="u-zeldax"))
    work()
    shop.send(failing_tool("c-2", "Error: account frozen by bank"))
    work()
    (issue,) = shop.api.get("/agents/shop/issues").json()["issues"]
    change = {"state": "resolved", "assignee": "admin@example.com", "note": "@admin rang u-zeldax: measlesx."}
    shop.api.send("PATCH", f"/agents/shop/issues/{issue['id']}", change)
    admin.post(f"/issues/{issue['id']}", {"note": "In c-1 it was measlesx."})
    work()
    assert in_files(home, rb"zeldax|measlesx") == {b"zeldax", b"measlesx"}

    shop.api.post("/user-data/erase", {"user_id": "u-zeldax"})
    work(waiting=3)
    assert not in_files(home, rb"zeldax|measlesx")
