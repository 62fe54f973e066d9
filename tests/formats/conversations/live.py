"""Runs the programs of examples/tracing, with their real exporters, against a scripted model."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tests.support.http import LoopbackServer, Response

EXAMPLES = Path(__file__).parents[3] / "examples" / "tracing"
PROGRAMS = ["pydantic_ai_agent", "openai_agents_agent"]

# What both programs do, as `story` tells it.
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
        return "FAILED" if message.is_error else message.content + "".join(calls)

    return [(message.role, told(message)) for message in conversation.messages]


class ScriptedModel(LoopbackServer):
    """Looks up the order that the user names, then reports. Speaks chat completions and Responses."""

    def respond(self, request):
        last = (request.json.get("messages") or request.json["input"])[-1]
        number = re.search(r"\d{4}", str(last["content"]))[0] if last.get("role") == "user" else None
        call = number and {"name": "find_order", "arguments": json.dumps({"number": number})}
        text = "It was shipped on Monday." if "Monday" in str(last) else "I could not find that order."
        reply = {"id": f"r{len(self.requests)}", "model": "scripted"}
        if request.path.endswith("/responses"):
            said = {
                "role": "assistant",
                "content": [{"type": "output_text", "text": text, "annotations": []}],
            }
            item = (
                {"type": "function_call", "call_id": f"c{number}", **call}
                if call
                else {"type": "message", **said}
            )
            output = [{"id": reply["id"], "status": "completed", **item}]
            options = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
            options["instructions"] = request.json.get("instructions")
            return Response({**reply, "object": "response", "created_at": 1, "output": output, **options})
        calls = [{"id": f"c{number}", "type": "function", "function": call}]
        message = {"role": "assistant", **({"tool_calls": calls} if call else {"content": text})}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if call else "stop"}
        return Response({**reply, "object": "chat.completion", "created": 1, "choices": [choice]})


def run_program(name, collector_url, **variables):
    """The environment holds nothing but these variables, so no key or address of a developer's is used."""
    with ScriptedModel() as model:
        env = {
            "OPENAI_BASE_URL": f"{model.url}/v1",
            "OPENAI_API_KEY": "unused",
            "OTEL_EXPORTER_OTLP_ENDPOINT": collector_url,
            **variables,
        }
        done = subprocess.run(
            [sys.executable, EXAMPLES / f"{name}.py"], env=env, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    return done
