"""The `http` target: any endpoint that takes a JSON request, described by a template and a few paths."""

import uuid
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import httpx2

from afterword.core.golden.events import AgentMessage, Call, Event, UserMessage
from afterword.replay.targets.base import Input, Session, TargetError
from afterword.replay.targets.chat import chat_history
from afterword.replay.targets.http import HttpTarget
from afterword.replay.targets.reply import Reply
from afterword.replay.targets.settings import SESSION_HEADER, TargetSettings
from afterword.replay.targets.template import HISTORIES, PLACEHOLDER, default_request, fill, placeholders_in


class EndpointTarget(HttpTarget):
    def __init__(self, settings: TargetSettings) -> None:
        self.shows = frozenset({"tool_calls"} if settings.tool_calls_path else ())
        super().__init__(settings)
        self.template, session_path = (
            (settings.request, "") if settings.request else default_request(self.path)
        )
        self.session_path = settings.session_path or session_path
        self.placeholders = placeholders_in([self.template, settings.url])
        # An agent that has sessions may ignore the history that it is sent, so it plays in one session.
        has_sessions = "session_id" in self.placeholders or self.session_path
        self.takes_history = bool(self.placeholders & HISTORIES) and not has_sessions
        # Each session keeps its own cookies. The client's jar would share them between replays.
        self._client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))

    async def start(self, history: list[Event], variables: dict[str, Any]) -> Session:
        return _Session(self, history, variables)


class _Session(Session):
    def __init__(self, target: EndpointTarget, history: list[Event], variables: dict[str, Any]) -> None:
        self._target, self._events, self.variables = target, list(history), variables
        self._id: str | int | None = None if target.session_path else str(uuid.uuid4())
        self._url = httpx2.URL(PLACEHOLDER.sub(str(self._id), target.settings.url))
        is_in_header = target.session_path.startswith(SESSION_HEADER)
        self._header = target.session_path.removeprefix(SESSION_HEADER) if is_in_header else ""
        self._cookies: dict[str, str | None] = {}

    async def send(self, given: Input) -> list[Event]:
        target = self._target
        if isinstance(given, UserMessage):
            if given.images and not target.placeholders & {"messages"}:
                raise TargetError(
                    "This test sends an image, which only {{messages}} in the request can carry"
                )
            self.variables |= given.variables
            self._events.append(given)
        else:  # The calls are in the history already, but perhaps without these responses.
            answered = {call.id: call for call in given}
            self._events = [answered.get(e.id, e) if isinstance(e, Call) else e for e in self._events]
        values = self._values()
        response, content = await target.exchange(self._url, fill(target.template, values), self._headers())
        encoding = response.encoding or "utf-8"
        body = content.decode(encoding, errors="replace").removeprefix("\ufeff")
        reply = Reply(body, response.headers.get("content-type", "").lower(), target.excerpt)
        events = self._read(reply, values["message"])
        self._keep_session(response, reply)
        self._events += events
        return events

    def _values(self) -> dict[str, Any]:
        last = max(index for index, event in enumerate(self._events) if isinstance(event, UserMessage))
        said = [event for event in self._events if not isinstance(event, Call)]
        texts = [("user", e.words) if isinstance(e, UserMessage) else ("assistant", e.text) for e in said]
        return {f"variables.{name}": value for name, value in self.variables.items()} | {
            "message": next(text for role, text in reversed(texts) if role == "user"),
            "session_id": self._id,
            "messages": chat_history(self._events),
            "history": chat_history(self._events[:last]),
            "ui_messages": [
                {"id": str(index), "role": role, "parts": [{"type": "text", "text": text}]}
                for index, (role, text) in enumerate(texts)
            ],
            "instructions": self._target.settings.instructions,
            "variables": self.variables,
        }

    def _headers(self) -> dict[str, str]:
        headers = {self._header: str(self._id)} if self._header and self._id else {}
        if self._cookies:
            own = self._target.settings.secret_headers().get("cookie")
            headers["cookie"] = "; ".join(
                filter(None, [own, *(f"{k}={v}" for k, v in self._cookies.items())])
            )
        return headers

    def _read(self, reply: Reply, sent: str) -> list[Event]:
        target, settings = self._target, self._target.settings
        calls = reply.calls(settings.tool_calls_path) if settings.tool_calls_path else []
        if text := reply.text(settings.reply_path, sent):
            return [*calls, AgentMessage(text=text)]
        # Only a request made of the messages alone can bring a tool's response without repeating the message.
        waiting = [call for call in calls if not call.answered_by]
        if not waiting or "messages" not in target.placeholders or "message" in target.placeholders:
            raise reply.missing("reply", settings.reply_path)
        for call in waiting:
            call.awaits_answer = True
        return [*calls]

    def _keep_session(self, response: httpx2.Response, reply: Reply) -> None:
        self._cookies |= {cookie.name: cookie.value for cookie in response.cookies.jar}
        path = self._target.session_path
        if self._header:
            self._id = response.headers.get(self._header) or self._id
        elif (
            path or not self._target.settings.request
        ):  # By default, an agent may replace the id that we made.
            self._id = reply.session_id(path or "session_id") or self._id
        if self._id is None:
            raise reply.missing("session id", path)
