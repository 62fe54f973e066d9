"""An app of CX Agent Studio, through Google's client."""

import json
import uuid
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from afterword.core.daemon_thread import in_thread
from afterword.core.errors import InputError
from afterword.core.golden.events import TRANSFER_TOOL, AgentMessage, Call, Event, UserMessage
from afterword.core.text import shorten
from afterword.replay.targets.base import Input, Session, Target, TargetError
from afterword.replay.targets.settings import CES_APP, TargetSettings

# The replay's own timeout fires first. This one only ends the thread that is left behind.
_LONGEST_CALL_SECONDS = 900

_Json = dict[str, Any]


class CesTarget(Target):
    shows = frozenset({"tool_calls", "transfers", "variables"})

    def __init__(self, settings: TargetSettings) -> None:
        try:
            import google.cloud.ces_v1  # noqa: F401
        except ImportError:
            raise InputError.at("ces", "needs Afterword installed with its `ces` extra.") from None
        self._configure(settings)
        self._settings = settings
        address = CES_APP.fullmatch(settings.url)
        assert address
        self._host, self.app = address["host"], address["app"]
        # Goldens use display names, but the service needs resource paths. These are learned from replies.
        self.tools: dict[str, _Json] = {}
        self.agents: dict[str, str] = {}

    async def start(self, history: list[Event], variables: dict[str, Any]) -> Session:
        return _Session(self, history, variables)

    async def close(self) -> None:
        if "_client" in vars(self):
            self._client.transport.close()

    def run(self, body: _Json) -> list[_Json]:
        from google.api_core.exceptions import GoogleAPIError
        from google.auth.exceptions import GoogleAuthError
        from google.cloud.ces_v1 import RunSessionRequest, RunSessionResponse
        from google.protobuf.json_format import ParseError

        try:
            request = RunSessionRequest.from_json(json.dumps(body))
            metadata = list(self._settings.secret_headers().items())
            reply = self._client.run_session(request, timeout=_LONGEST_CALL_SECONDS, metadata=metadata)
        except (GoogleAPIError, GoogleAuthError, ParseError, OSError) as error:
            reason = shorten(self.without_secrets(str(error)), 400)
            raise TargetError(f"CX Agent Studio could not run the turn: {reason}") from None
        return list(json.loads(RunSessionResponse.to_json(reply)).get("outputs", []))

    @cached_property
    def _client(self) -> Any:
        from google.auth.credentials import AnonymousCredentials
        from google.cloud.ces_v1 import SessionServiceClient

        # The machine's own Google credentials go to Google's address and to no other.
        has_own_auth = self._host or self._settings.key
        return SessionServiceClient(
            transport="rest",
            credentials=AnonymousCredentials() if has_own_auth else None,  # type: ignore[no-untyped-call]
            client_options={"api_endpoint": self._host} if self._host else None,
        )

    def tool(self, call: Call) -> _Json:
        return {"id": call.id, **(self.tools.get(call.name) or {"tool": f"{self.app}/tools/{call.name}"})}


class _Session(Session):
    def __init__(self, target: CesTarget, history: list[Event], variables: dict[str, Any]) -> None:
        self._target, self.variables = target, variables
        self._config: _Json = {"session": f"{target.app}/sessions/{uuid.uuid4().hex}"}
        self._opening: _Json = {"historicalContexts": list(self._history(history))}
        transfers = [
            event.transfer_to for event in history if isinstance(event, Call) and _is_transfer(event)
        ]
        if transfers:
            self._opening["entryAgent"] = self._agent(transfers[-1])
        self._unsent = dict(variables)

    async def send(self, given: Input) -> list[Event]:
        changes = self._unsent | (given.variables if isinstance(given, UserMessage) else {})
        self.variables |= changes
        inputs: list[_Json] = [{"variables": changes}] if changes else []
        if isinstance(given, UserMessage):
            inputs += [{"event": {"event": given.event}}] if given.event else []
            inputs += _content(given.text, given)
        else:
            inputs.append({"toolResponses": {"toolResponses": [self._response(call) for call in given]}})
        body = {"config": self._config | self._opening, "inputs": inputs}
        self._opening, self._unsent = {}, {}
        return self._events(await in_thread(lambda: self._target.run(body)))

    def _events(self, outputs: list[_Json]) -> list[Event]:
        events: list[Event] = []
        traces = [output["diagnosticInfo"] for output in outputs if "diagnosticInfo" in output]
        for message in traces[-1]["messages"] if traces else []:
            for chunk in message["chunks"]:
                self._read(chunk, message["role"], events)
        if not any(isinstance(event, AgentMessage) for event in events):
            events += [
                AgentMessage(text=output["text"]) for output in outputs if output.get("text", "").strip()
            ]
        for made in (made for output in outputs for made in output.get("toolCalls", {}).get("toolCalls", [])):
            asked = self._call(made, "")
            traced = (e for e in events if isinstance(e, Call) and (e.id, e.name) == (asked.id, asked.name))
            if (call := next((e for e in traced if not e.awaits_answer), None)) is None:
                events.append(call := asked)
            call.awaits_answer = True
        return events

    def _read(self, chunk: _Json, role: str, events: list[Event]) -> None:
        agent = "" if role.lower() in ("user", "agent") else role
        self.variables = (
            chunk.get("defaultVariables", {}) | self.variables | chunk.get("updatedVariables", {})
        )
        if role != "user" and (text := chunk.get("text") or chunk.get("transcript", "")).strip():
            events.append(AgentMessage(text=text, agent=agent))
        elif made := chunk.get("toolCall"):
            events.append(self._call(made, agent))
        elif result := chunk.get("toolResponse"):
            waiting = (
                e for e in events if isinstance(e, Call) and e.id == result["id"] and not e.answered_by
            )
            if call := next(waiting, None):
                call.answer(result.get("response"), "tool")
        elif transfer := chunk.get("agentTransfer"):
            path = transfer["targetAgent"]
            name = transfer["displayName"] or _last(path)
            self._target.agents[name] = path
            events.append(Call.transfer(name, by=agent, alias=_last(path)))

    def _call(self, made: _Json, agent: str) -> Call:
        alias = _last(made.get("tool") or made.get("toolsetTool", {}).get("toolId", ""))
        name = made["displayName"] or alias
        self._target.tools[name] = {key: made[key] for key in ("tool", "toolsetTool") if key in made}
        return Call(id=made["id"], name=name, alias=alias, arguments=made.get("args", {}), agent=agent)

    def _history(self, history: list[Event]) -> Iterator[_Json]:
        for event in history:
            if isinstance(event, UserMessage):
                yield {"role": "user", "chunks": _content(event.words, event)}
            elif isinstance(event, AgentMessage):
                yield {"role": "agent", "chunks": [{"text": event.text}]}
            elif _is_transfer(event):
                yield {
                    "role": "agent",
                    "chunks": [{"agentTransfer": {"targetAgent": self._agent(event.transfer_to)}}],
                }
            else:
                chunks = [{"toolCall": self._target.tool(event) | {"args": event.arguments}}]
                answer = [{"toolResponse": self._response(event)}] if event.answered_by else []
                yield {"role": "agent", "chunks": chunks + answer}

    def _response(self, call: Call) -> _Json:
        return self._target.tool(call) | {"response": call.response_object}

    def _agent(self, name: str) -> str:
        return self._target.agents.get(name) or f"{self._target.app}/agents/{name}"


def _content(text: str, message: UserMessage) -> list[_Json]:
    words: list[_Json] = [{"text": text}] if text else []
    return words + [{"image": {"mimeType": image.mime_type, "data": image.data}} for image in message.images]


def _is_transfer(call: Call) -> bool:
    return call.name == TRANSFER_TOOL


def _last(path: str) -> str:
    return path.rpartition("/")[2]
