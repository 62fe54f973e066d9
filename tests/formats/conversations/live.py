"""Runs the programs of examples/tracing, with their real exporters, against a scripted model."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.environments import python_with
from tests.support.http import LoopbackServer, Response

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples" / "tracing"
CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_ADK_EARLY_SCHEMA = {
    "ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN": "1",
    "ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS": "false",
}
# Each recipe of docs/how-to/send-traces.md: its program, and the variables that it adds.
RECIPES = {
    "pydantic_ai": ("pydantic_ai_agent.py", {}),
    "openai_agents": ("openai_agents_agent.py", {}),
    "google_adk": ("google_adk_agent.py", {CAPTURE: "SPAN_ONLY"}),
    "google_adk_logs": ("google_adk_agent.py", {CAPTURE: "EVENT_ONLY"}),
    "google_adk_early_logs": ("google_adk_agent.py", {CAPTURE: "true", **_ADK_EARLY_SCHEMA}),
    "anthropic": ("anthropic_agent.py", {"ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE": "content"}),
    "langsmith": ("langsmith_agent.py", {"LANGSMITH_TRACING": "true", "LANGSMITH_TRACING_MODE": "otel"}),
    "strands": ("strands_agent.py", {}),
    "vercel": ("vercel/agent.js", {}),
    "vercel_6": ("vercel/agent-6.js", {}),
}
INPUT_TOKENS, OUTPUT_TOKENS = 120, 8  # Of every reply.

# What every program does, as `story` tells it.
STORY = [
    ("system", "Help customers with their orders."),
    ("user", "Where is order 5521?"),
    ("assistant", 'find_order{"number": "5521"}'),
    ("tool", "Shipped on Monday."),
    ("assistant", "It was shipped on Monday."),
    ("user", "And order 9999?"),
    ("assistant", 'find_order{"number": "9999"}'),
    ("tool", "FAILED"),
    ("assistant", "I could not find that order."),
]


def story(conversation):
    def told(message):
        calls = [c.function.name + json.dumps(json.loads(c.function.arguments)) for c in message.tool_calls]
        # Google ADK adds to the instructions, and wraps a tool's result.
        text = message.content.partition("\n\nYou are an agent.")[0]
        text = re.sub(r'^{"result": "(.*)"}$', r"\1", text)
        return "FAILED" if message.is_error else text + "".join(calls)

    return [(message.role, told(message)) for message in conversation.messages]


class ScriptedModel(LoopbackServer):
    """Looks up the order that the user names, then reports. Speaks as OpenAI, Anthropic and Gemini."""

    def respond(self, request):
        if not request.path.startswith("/v1"):  # LangSmith's client asks about its server.
            return Response({})
        body = request.json
        last = json.dumps((body.get("messages") or body.get("contents") or body["input"])[-1])
        asked = re.search(r"order (\d{4})\?", last)
        call = asked and {"id": f"c{asked[1]}", "name": "find_order", "arguments": {"number": asked[1]}}
        text = "It was shipped on Monday." if "Monday" in last else "I could not find that order."
        reply = {"id": f"r{len(self.requests)}", "model": body.get("model")}
        if "contents" in body:
            return _gemini(call, text)
        speak = _responses if "input" in body else _anthropic if "/messages" in request.path else _chat
        return speak(body, reply, call, text)


def _function(call):
    return {"name": call["name"], "arguments": json.dumps(call["arguments"])}


def _chat(body, reply, call, text):
    calls = call and [{"index": 0, "id": call["id"], "type": "function", "function": _function(call)}]
    message = {"role": "assistant", **({"tool_calls": calls} if call else {"content": text})}
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    reply |= {"created": 1, "usage": usage | {"total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}}
    if not body.get("stream"):
        return Response({**reply, "object": "chat.completion", "choices": [choice | {"message": message}]})
    reply["object"] = "chat.completion.chunk"
    chunks = reply | {"choices": [choice | {"delta": message}], "usage": None}, reply | {"choices": []}
    events = "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))
    return Response(events.encode(), headers={"Content-Type": "text/event-stream"})


def _responses(body, reply, call, text):
    item = {"type": "message", "role": "assistant"}
    item["content"] = [{"type": "output_text", "text": text, "annotations": []}]
    if call:
        item = {"type": "function_call", "call_id": call["id"], **_function(call)}
    usage = {
        "input_tokens": INPUT_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    reply |= {"object": "response", "created_at": 1, "instructions": body.get("instructions"), "usage": usage}
    reply |= {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
    return Response(reply | {"output": [{"id": reply["id"], "status": "completed", **item}]})


def _anthropic(body, reply, call, text):
    block = {"type": "text", "text": text}
    if call:
        block = {"type": "tool_use", "id": call["id"], "name": call["name"], "input": call["arguments"]}
    reply |= {"type": "message", "role": "assistant", "stop_reason": "tool_use" if call else "end_turn"}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    return Response(reply | {"content": [block], "usage": usage})


def _gemini(call, text):
    part = {"functionCall": {"name": call["name"], "args": call["arguments"]}} if call else {"text": text}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    return Response({"candidates": [candidate], "usageMetadata": usage})


def run_program(program, collector_url, **variables):
    """The environment holds nothing but these variables, so no key or address of a developer's is used."""
    command = _command(program)
    with ScriptedModel() as model:
        env = {
            **dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"], "unused"),
            **dict.fromkeys(
                ["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "LANGSMITH_ENDPOINT"], model.url
            ),
            "OPENAI_BASE_URL": f"{model.url}/v1",
            "OTEL_EXPORTER_OTLP_ENDPOINT": collector_url,
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
            **variables,
        }
        done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def _command(program):
    if program.endswith(".js"):
        if not shutil.which("npm") and not os.environ.get("CI"):
            pytest.skip("Node is not installed.")
        _install_node_packages()
        return [shutil.which("node"), EXAMPLES / program]
    needs_own_packages = program in ("strands_agent.py", "langsmith_agent.py")
    return [python_with("tracing-examples") if needs_own_packages else sys.executable, EXAMPLES / program]


def _install_node_packages():
    """Install once for each lock file. `npm ci` first deletes packages that another test may be running."""
    folder = EXAMPLES / "vercel"
    pins, installed = (folder / "package-lock.json").read_bytes(), folder / "node_modules" / ".installed"
    with FileLock(Path(sys.prefix) / "node-packages.lock"):
        if not installed.exists() or installed.read_bytes() != pins:
            command = ["npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--loglevel=error"]
            subprocess.run(command, cwd=folder, check=True)
            installed.write_bytes(pins)
