"""A target's settings, from a form or the command line, and the tools to offer a bare model."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import httpx2
from pydantic import (
    AfterValidator,
    AliasChoices,
    ConfigDict,
    Field,
    SecretStr,
    field_validator,
    model_validator,
)
from pydantic_core.core_schema import ValidationInfo

from afterword.core.conversation import Shape
from afterword.core.errors import InputError
from afterword.core.golden import Golden
from afterword.core.matching import example_of
from afterword.core.text import JsonObject, Text
from afterword.replay.targets.template import PLACEHOLDER, check_template, placeholders_in

TargetKind = Literal["openai", "adk", "a2a", "agui", "ces", "http"]
Visibility = Literal["tool_calls", "transfers", "variables"]

SESSION_HEADER = "header:"
# The settings that only some kinds of target have.
KINDS_WITH = {
    "model": ["openai"],
    "instructions": ["openai", "http"],
    "tools": ["openai", "agui"],
    **{name: ["http"] for name in ("request", "reply_path", "session_path", "tool_calls_path")},
}
CES_APP = re.compile(
    r"(?:(?P<host>https?://[^/]+)/(?:v1\w*/)?)?(?P<app>projects/[^/]+/locations/[^/]+/apps/[^/]+)"
)
_TYPES = {bool: "boolean", int: "number", float: "number", list: "array", dict: "object"}


def _fit_for_a_header(secret: SecretStr) -> SecretStr:
    value = secret.get_secret_value().strip()
    if not (value.isascii() and value.isprintable()):
        raise ValueError("should be one line of ASCII")
    return SecretStr(value)


Credential = Annotated[SecretStr, AfterValidator(_fit_for_a_header)]


def _check_path(path: str) -> str:
    event, _, keys = path.strip().rpartition(":")
    if (
        (keys or event)
        and keys != "."
        and any(re.search(r"^\d*$|^\$$|[\[\]*/]", key) for key in keys.split("."))
    ):
        raise ValueError(
            "should be keys joined by dots, such as choices.message.content, with no $ and no list indexes"
        )
    return path.strip()


ReplyPath = Annotated[Text, AfterValidator(_check_path)]


def refuse_foreign_settings(kind: str, settings: Mapping[str, Any]) -> None:
    """Raise for a setting that this kind of target would ignore."""
    for name, kinds in KINDS_WITH.items():
        if settings.get(name) and kind not in kinds:
            advice = "" if kinds == ["http"] else "; this agent has its own"
            raise InputError.at(name, f"is only for {' and '.join(kinds)}{advice}")


def shows_set_by(shows: list[Visibility] | None, tool_calls_path: str | None) -> list[Visibility] | None:
    """Return what a target's settings say that it shows, or None if they leave that to its protocol."""
    return ["tool_calls"] if shows is None and tool_calls_path else shows


class Tool(Shape):
    name: Annotated[Text, Field(min_length=1)]
    description: Text = ""
    parameters: JsonObject = Field(
        default={"type": "object", "properties": {}},
        validation_alias=AliasChoices("parameters", "input_schema", "inputSchema"),
    )

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, data: Any) -> Any:
        return data.get("function", data) if isinstance(data, dict) else data


class TargetSettings(Shape):
    model_config = ConfigDict(extra="forbid")

    kind: TargetKind
    url: Text
    key: Credential | None = None  # Sent as a bearer token.
    headers: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")], Credential] = {}
    model: Text = ""
    request: Annotated[JsonObject, AfterValidator(check_template)] | None = None
    reply_path: ReplyPath = ""
    session_path: ReplyPath = ""  # Where the agent returns a session id of its own.
    tool_calls_path: ReplyPath = ""
    instructions: Text = ""
    tools: list[Tool] | None = None
    shows: list[Visibility] | None = None  # Overrides what the protocol's agents usually reveal.

    @field_validator("url")
    @classmethod
    def _web_address(cls, url: str, info: ValidationInfo) -> str:
        url = url.strip()
        if info.data.get("kind") == "ces":
            if not CES_APP.fullmatch(url.rstrip("/")):
                raise ValueError("should be projects/PROJECT/locations/LOCATION/apps/APP")
            return url.rstrip("/")
        try:
            address = httpx2.URL(url)
        except httpx2.InvalidURL as error:
            raise ValueError(f"is not a web address ({error})") from None
        if address.scheme not in ("http", "https") or not address.host:
            raise ValueError("should start with http:// or https://")
        if address.userinfo:
            raise ValueError("should hold no password; give it as a key or a header")
        if (address.port or 0) > 65_535:
            raise ValueError("has a port above 65535")
        is_template = info.data.get("kind") == "http" and "{{" in url
        if is_template and (set(PLACEHOLDER.findall(url)) != {"session_id"} or "{" in urlsplit(url).netloc):
            raise ValueError("may hold only the placeholder {{session_id}}, in its path or query")
        return url

    @field_validator("session_path")
    @classmethod
    def _can_be_sent_back(cls, path: str, info: ValidationInfo) -> str:
        request = info.data.get("request")
        if path and "{{" in info.data.get("url", ""):
            raise ValueError(
                "cannot go with {{session_id}} in the address, since the first request has no id"
            )
        if path.startswith(SESSION_HEADER):
            if not re.fullmatch(r"[A-Za-z0-9_-]+", path.removeprefix(SESSION_HEADER)):
                raise ValueError("should name a header, as in header:X-Session-Id")
        elif path and request and "session_id" not in placeholders_in(request):
            raise ValueError("needs {{session_id}} in the request, to send the id back")
        return path

    @field_validator("instructions")
    @classmethod
    def _can_be_sent(cls, instructions: str, info: ValidationInfo) -> str:
        is_checked = instructions and info.data.get("kind") == "http" and "request" in info.data
        if is_checked and "instructions" not in placeholders_in(info.data["request"]):
            raise ValueError("would not be sent, since the request has no {{instructions}}")
        return instructions

    @property
    def takes_instructions(self) -> bool:
        return self.kind == "openai" or "instructions" in placeholders_in(self.request)

    def secret_headers(self) -> dict[str, str]:
        headers = {"authorization": f"Bearer {self.key.get_secret_value()}"} if self.key else {}
        return headers | {name.lower(): value.get_secret_value() for name, value in self.headers.items()}


def tools_named_in(suite: Iterable[Golden]) -> list[Tool]:
    """Define each tool by its argument names and types only, since a value would give the answer away."""
    arguments: dict[str, dict[str, Any]] = {}
    calls: list[tuple[str, Any]] = []
    for golden in suite:
        calls += [(step.tool_name, step.tool_call_args_json) for step in golden.steps if step.tool_name]
        calls += [(call.name, call.arguments) for call in golden.recording.calls] if golden.recording else []
    for tool, given in calls:
        known = arguments.setdefault(tool, {})
        for name, expected in given.items() if isinstance(given, dict) else ():
            if known.get(name) is None:
                known[name] = example_of(expected)
    return [Tool(name=name, parameters=_schema(example)) for name, example in arguments.items()]


def _schema(example: Any) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "type": next((n for t, n in _TYPES.items() if isinstance(example, t)), "string")
    }
    if isinstance(example, dict):
        schema["properties"] = {name: _schema(value) for name, value in example.items()}
    elif isinstance(example, list):
        schema["items"] = _schema(example[0] if example else "")
    return schema
