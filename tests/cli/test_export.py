"""Against servers that misbehave; tests/browser/test_scorer_and_export.py has it against the real one."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.http import LoopbackServer, Response


def query_of(request):
    return parse_qs(urlsplit(request.path).query)


@pytest.fixture
def server(monkeypatch, tmp_path):
    with LoopbackServer(lambda r: Response(b"a,b\r\n" + query_of(r)["end_mark"][0].encode())) as running:
        monkeypatch.setenv("AFTERWORD_URL", running.url)
        monkeypatch.setenv("AFTERWORD_API_KEY", "key")
        monkeypatch.chdir(tmp_path)
        yield running


def test_the_address_of_a_list_and_the_options_make_the_filter(afterword, server, tmp_path):
    address = f"{server.url}/chats?agent=shop&tag=refund&grade=pass&cursor=x"
    result = afterword("export", "--filter", address, "--grade", "critical", "--id", "a", "-o", "out.CSV")
    assert (result.exit_code, (tmp_path / "out.CSV").read_bytes()) == (0, b"a,b\r\n")
    (request,) = server.requests
    sent = {name: value for name, (value,) in query_of(request).items() if name != "end_mark"}
    assert sent == {
        "tag": "refund",
        "grade": "critical",
        "session_id": "a",
        "format": "csv",
        "transcripts": "false",
    }
    assert request.path.startswith("/api/v1/agents/shop/export?")
    assert afterword("export", "--agent", "shop").stdout_bytes == b"a,b\r\n"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (Response(b"a,b\r\n", headers={"Content-Length": 99, "Connection": "close"}), 3),
        (Response(b"a,b\r\n"), 3),  # As from a proxy that ends a broken reply neatly.
        (Response({"error": {"message": "No such agent."}}, 404), 2),
    ],
)
def test_a_download_that_is_not_whole_leaves_nothing_and_spares_the_old_file(
    afterword, server, tmp_path, reply, status
):
    server.respond = lambda _: reply
    (tmp_path / "old.csv").write_text("old")
    for target in (["-o", "old.csv"], ["-o", "new.csv"], []):
        result = afterword("export", "--agent", "shop", *target)
        assert (result.exit_code, result.stdout) == (status, "")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.csv": "old"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "out.txt"], "should end in .csv"),
        (["-o", "nowhere/out.csv"], "No such file"),
        (["--filter", "/chats"], "holds no filter"),
        (["--training", "chat", "-o", "train.jsonl"], "zip archive"),
        (["--people-only"], "--training"),
    ],
)
def test_bad_usage_is_explained_before_anything_is_fetched(afterword, server, options, message):
    result = afterword("export", "--agent", "shop", *options)
    assert (result.exit_code, message in result.stderr, server.requests) == (2, True, [])


@pytest.mark.parametrize("path", ["/evaluations", "/"])
def test_an_address_keeps_its_page_its_order_and_this_machines_days(afterword, server, monkeypatch, path):
    monkeypatch.setattr("afterword.cli.export.get_localzone_name", lambda: "Asia/Tokyo")
    afterword("export", "--filter", f"https://quality.example.com{path}?agent=shop&period=7&sort=-Amount")
    sent = query_of(server.requests[0])
    assert [sent[name] for name in ("page", "sort", "time_zone")] == [
        ["evaluations"],
        ["-Amount"],
        ["Asia/Tokyo"],
    ]
