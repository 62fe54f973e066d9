import pytest

from afterword.formats.goldens import write_csv
from tests.support.goldens import golden, says, user
from tests.support.http import LoopbackServer, Response


@pytest.fixture
def agent():
    with LoopbackServer(lambda _: Response({"reply": "Hello"})) as server:
        yield server


@pytest.fixture
def run(afterword, agent, tmp_path):
    (tmp_path / "g.csv").write_text(write_csv([golden([user("Hi"), says("Hello")])]))
    return lambda *options, kind="": afterword(
        "golden", "run", tmp_path / "g.csv", "--target", kind + agent.url, *options
    )


@pytest.mark.parametrize("kind", ["", "http:"])
def test_an_address_is_enough(run, agent, kind):
    assert run(kind=kind).exit_code == 0
    assert agent.requests[0].json["message"] == "Hi"


def test_a_template_is_json_or_a_file(run, agent, tmp_path):
    (tmp_path / "request.json").write_text(template := '{"q": "{{message}}"}')
    assert [run("--request", given).exit_code for given in (template, tmp_path / "request.json")] == [0, 0]
    assert [request.json for request in agent.requests] == [{"q": "Hi"}] * 2


@pytest.mark.parametrize(
    ("kind", "options", "error"),
    [
        ("", ["--request", '{"q": {{message}}}'], "--request, line 1, column 8"),
        ("", ["--request", '{"q": "{{text}}"}'], "--request: has the unknown placeholder {{text}} at q"),
        ("", ["--reply-path", "a[0]"], "--reply-path: should be keys"),
        ("agui:", ["--reply-path", "a"], "--reply-path: is only for http"),
    ],
)
def test_a_mistake_names_its_option_and_sends_nothing(run, agent, kind, options, error):
    result = run(*options, kind=kind)
    assert (result.exit_code, agent.requests) == (2, [])
    assert error in " ".join(result.stderr.split())
