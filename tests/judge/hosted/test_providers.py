"""Each provider's real SDK, against a loopback server that answers in that provider's shape."""

import json
from decimal import Decimal

import pytest

from afterword.judge.base import JudgeSetupError
from tests.support.http import LoopbackServer, Response
from tests.support.judge import answers


def reply_to(schema, request):
    return json.dumps(answers(schema["properties"], request.body.decode()))


def anthropic(request):
    text = reply_to(request.json["output_config"]["format"]["schema"], request)
    usage = {"input_tokens": 1000, "output_tokens": 200}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "claude-haiku-4-5", "usage": usage}
    if not request.json.get("stream"):
        return Response(message | {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"})
    events = [
        {"type": "message_start", "message": message | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]
    stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Response(stream.encode(), headers={"Content-Type": "text/event-stream"})


def google(request):
    text = reply_to(request.json["generationConfig"]["responseJsonSchema"], request)
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 200, "totalTokenCount": 1200}
    return Response({"candidates": [candidate], "usageMetadata": usage})


def openai_responses(request):
    text = reply_to(request.json["text"]["format"]["schema"], request)
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}]
    usage = {"input_tokens": 1000, "output_tokens": 200, "total_tokens": 1200}
    envelope = {
        "id": "r",
        "object": "response",
        "created_at": 1,
        "model": "gpt-5-mini",
        "status": "completed",
    }
    return Response(envelope | {"output": output, "usage": usage})


def ollama(request):
    message = {"role": "assistant", "content": reply_to(request.json["format"], request)}
    return Response({"message": message, "done_reason": "stop", "prompt_eval_count": 1000, "eval_count": 200})


@pytest.mark.parametrize(
    ("name", "respond", "dollars"),
    [
        ("anthropic:claude-haiku-4-5", anthropic, Decimal("0.002")),
        ("google:gemini-2.5-flash", google, Decimal("0.0008")),
        ("ollama:qwen3", ollama, None),
    ],
)
def test_a_provider_judges_and_is_priced(evaluate, monkeypatch, name, respond, dollars):
    with LoopbackServer(respond) as server:
        monkeypatch.setenv("AFTERWORD_JUDGE", name)
        monkeypatch.setenv("AFTERWORD_JUDGE_URL", server.url)
        answer = evaluate("Hello", "FAIL:c2")
    assert [result.name for result in answer.value.failed()] == ["Polite"]
    assert answer.usage.dollars == dollars


def test_openai_itself_is_asked_by_its_responses_api(evaluate, monkeypatch):
    with LoopbackServer(openai_responses) as server:
        monkeypatch.setenv("AFTERWORD_JUDGE", "openai:gpt-5-mini")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-own")
        assert evaluate("Hello", "FAIL:c2").value.failed()
    assert server.requests[0].headers["Authorization"] == "Bearer sk-own"
    assert server.requests[0].json["store"] is False


def test_ollama_is_told_not_to_cut_the_prompt(evaluate, monkeypatch):
    with LoopbackServer(ollama) as server:
        monkeypatch.setenv("AFTERWORD_JUDGE", "ollama:qwen3")
        monkeypatch.setenv("AFTERWORD_JUDGE_URL", f"{server.url}/v1")
        evaluate("Hello")
    request = server.requests[0]
    assert (request.path, request.json["truncate"], request.json["shift"]) == ("/api/chat", False, False)
    assert request.json["options"]["num_ctx"] > 4096


@pytest.mark.parametrize("name", ["openai:scripted", "anthropic:claude-haiku-4-5", "google:gemini-2.5-flash"])
def test_no_key_from_the_environment_reaches_a_judge_url(evaluate, monkeypatch, name):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"):
        monkeypatch.setenv(variable, "private-key")
    with LoopbackServer(lambda _: Response({"error": {"message": "No"}}, 401)) as server:
        monkeypatch.setenv("AFTERWORD_JUDGE", name)
        monkeypatch.setenv("AFTERWORD_JUDGE_URL", server.url)
        with pytest.raises(JudgeSetupError):
            evaluate("Hello")
    assert "private-key" not in f"{server.requests[0].headers} {server.requests[0].path}"
