import json

import pytest
from huggingface_hub import constants

from afterword.judge.local import store
from tests.support.samples import chat
from tests.support.topics import ODD_ONE, PASSWORDS, REFUNDS, chats, embedder


@pytest.fixture
def model(monkeypatch):
    loaded = embedder()
    monkeypatch.setattr("afterword.topics.embedder.open_embedder", lambda progress: loaded)


def lines(*conversations):
    return "".join(json.dumps(conversation) + "\n" for conversation in conversations)


def topics_in(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_each_topic_is_a_line_with_its_conversations_the_largest_first(afterword, model):
    others = [chat("odd", question=ODD_ONE), chat("secret", question=REFUNDS[0], incognito=True)]
    given = lines(*chats("p", PASSWORDS), *others, *chats("r", REFUNDS))
    result = afterword("topics", "-", "--json", input=given)
    refunds, passwords = topics_in(result)
    assert refunds == {"name": "Refund", "count": 5, "conversation_ids": [f"r-{n}" for n in range(5)]}
    assert passwords["conversation_ids"] == [f"p-{n}" for n in range(4)]
    assert (result.exit_code, result.stderr) == (0, "9 of 11 conversations have a topic.\n")


def test_a_bad_record_is_reported_and_the_rest_are_grouped(afterword, model):
    result = afterword("topics", "-", input=lines(*chats("r", REFUNDS)) + "{broken\n")
    assert result.stdout.splitlines()[1].split() == ["Refund", "5", "100%"]
    assert result.exit_code == 2
    assert "line 6" in result.stderr


@pytest.mark.parametrize("question", [ODD_ONE, "Hi"])
def test_too_few_conversations_give_no_topic_and_say_why(afterword, model, question):
    result = afterword("topics", "-", input=lines(chat(question=question)))
    assert result.exit_code == 0
    assert "at least three" in result.stdout


def test_without_the_model_it_says_where_to_put_it(afterword, monkeypatch, tmp_path):
    monkeypatch.setattr(store, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    result = afterword("topics", "-", input=lines(chat()))
    assert result.exit_code == 3
    assert str(tmp_path) in result.stderr


def test_most_task_dialogues_get_a_topic_that_keeps_to_one_domain(afterword, model, shared):
    path = shared / "data/conversations/labelled/task_dialogues.jsonl"
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    intents = {row["id"]: " ".join(row["labels"]["tags"]) for row in rows}
    domains = ["Restaurant", "Hotel", "Flight", "Bus", "Event", "Car", "Ride", "Payment", "Weather", "Train"]
    found = [topic["conversation_ids"] for topic in topics_in(afterword("topics", path, "--json"))]
    pure = sum(max(sum(domain in intents[id] for id in ids) for domain in domains) for ids in found)
    assert (covered := sum(map(len, found))) >= 0.8 * len(intents)
    assert pure >= 0.9 * covered
