"""An AG-UI agent. Each run is one POST, answered by server-sent events."""

import json
import uuid
from typing import Any

import jsonpatch

from afterword.core.conversation import Message
from afterword.core.golden.events import AgentMessage, Call, Event, UserMessage, events_of
from afterword.replay.targets.base import Input, Session, TargetError
from afterword.replay.targets.chat import ChatMessage, chat_history, chat_input
from afterword.replay.targets.http import HttpTarget
from afterword.replay.targets.streams import DONE, server_sent

_Json = dict[str, Any]


class AguiTarget(HttpTarget):
    shows = frozenset({"tool_calls", "variables"})

    async def start(self, history: list[Event], variables: dict[str, Any]) -> Session:
        return _Session(self, history, variables)


class _Session(Session):
    def __init__(self, target: AguiTarget, history: list[Event], variables: dict[str, Any]) -> None:
        self._target, self.variables = target, variables
        self._thread = uuid.uuid4().hex
        self._messages = [_respelled(message) for message in chat_history(history)]

    async def send(self, given: Input) -> list[Event]:
        if isinstance(given, UserMessage):
            self.variables |= given.variables
        self._messages += map(_respelled, chat_input(given))
        tools = self._target.settings.tools or []
        body = {
            "threadId": self._thread,
            "runId": uuid.uuid4().hex,
            "messages": self._messages,
            "state": self.variables,
            "tools": [tool.model_dump() for tool in tools],
            "context": [],
            "forwardedProps": {},
        }
        stream = await self._target.request(self._target.url, body, {"accept": "text/event-stream"})
        run = _Run(self.variables, known={message["id"] for message in self._messages})
        for _, data in server_sent(stream.decode("utf-8-sig", errors="replace")):
            if data.strip() not in ("", DONE):
                run.read(json.loads(data))
        if run.outcome is None:
            raise TargetError("The agent's stream of events ended without RUN_FINISHED")
        self.variables = run.state if isinstance(run.state, dict) else {}
        added = list(run.messages.values()) or run.snapshot
        self._messages += added
        events = events_of(Message.model_validate(_as_chat(message)) for message in added)
        _decide_who_answers(events, run.outcome, {tool.name for tool in tools})
        return events


class _Run:
    """Assembles a run's messages from streamed events. Messages keep their ids, which servers rely on."""

    def __init__(self, state: Any, known: set[str]) -> None:
        self.state, self._known = state, known
        self.messages: dict[str, _Json] = {}
        self.snapshot: list[_Json] = []
        self.outcome: _Json | None = None
        self._calls: dict[str, _Json] = {}
        self._subagents: dict[str | None, str] = {}
        self._last_text = self._last_call = ""

    def read(self, event: _Json) -> None:
        match event["type"]:
            case "TEXT_MESSAGE_START" | "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK":
                self._last_text = event.get("messageId") or self._last_text
                self._message(self._last_text, event)["content"] += event.get("delta") or ""
            case "TOOL_CALL_START" | "TOOL_CALL_ARGS" | "TOOL_CALL_CHUNK":
                self._last_call = event.get("toolCallId") or self._last_call
                self._call(self._last_call, event)["function"]["arguments"] += event.get("delta") or ""
            case "TOOL_CALL_RESULT":
                result = {"role": "tool", "toolCallId": event["toolCallId"], "content": event["content"]}
                self.messages[f"result of {event['toolCallId']}"] = {"id": event["messageId"], **result}
            case "STATE_SNAPSHOT":
                self.state = event["snapshot"]
            case "STATE_DELTA":
                try:
                    self.state = jsonpatch.apply_patch(self.state, event["delta"])
                except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException) as error:
                    raise TargetError(f"The agent's STATE_DELTA does not apply ({error})") from None
            case "MESSAGES_SNAPSHOT":
                new = (message for message in event["messages"] if message["id"] not in self._known)
                self.snapshot = [message for message in new if message["role"] in ("assistant", "tool")]
            case "SUBAGENT_STARTED":
                self._subagents[event["subagentRunId"]] = event["name"]
            case "RUN_ERROR":
                raise TargetError(f"The agent reported an error: {event.get('message')}")
            case "RUN_FINISHED":
                self.outcome = event.get("outcome") or {}

    def _message(self, message_id: str, event: _Json) -> _Json:
        if message_id not in self.messages:
            name = event.get("name") or self._subagents.get(event.get("subagentRunId"))
            message = {"id": message_id, "role": "assistant", "content": ""}
            self.messages[message_id] = message | ({"name": name} if name else {})
        return self.messages[message_id]

    def _call(self, call_id: str, event: _Json) -> _Json:
        if call_id not in self._calls:
            function = {"name": event["toolCallName"], "arguments": ""}
            self._calls[call_id] = {"id": call_id, "type": "function", "function": function}
            parent = self._message(event.get("parentMessageId") or call_id, event)
            parent.setdefault("toolCalls", []).append(self._calls[call_id])
        return self._calls[call_id]


def _decide_who_answers(events: list[Event], outcome: _Json, client_tools: set[str]) -> None:
    """Mark the calls that await our response. Some servers run a tool, report no result, and keep talking."""
    named = outcome.get("pendingToolCallIds")
    for index, call in enumerate(events):
        if isinstance(call, Call) and call.awaits_answer:
            talked_on = any(isinstance(event, AgentMessage) for event in events[index:])
            call.awaits_answer = call.id in named if named else call.name in client_tools or not talked_on


def _respelled(message: ChatMessage) -> _Json:
    names = {"tool_calls": "toolCalls", "tool_call_id": "toolCallId"}
    result = {names.get(key, key): value for key, value in message.items() if value is not None}
    if isinstance(message["content"], list):
        result["content"] = [_part(part) for part in message["content"]]
    return {"id": uuid.uuid4().hex, **result}


def _part(part: _Json) -> _Json:
    if part["type"] == "text":
        return part
    mime_type, _, data = part["image_url"]["url"].removeprefix("data:").partition(";base64,")
    return {"type": "image", "source": {"type": "data", "value": data, "mimeType": mime_type}}


def _as_chat(message: _Json) -> ChatMessage:
    return message | {"tool_calls": message.get("toolCalls"), "tool_call_id": message.get("toolCallId")}
