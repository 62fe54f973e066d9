"""A Python function as the agent. It runs the user's code, so only the command line may import this."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from afterword.core.conversation import Message
from afterword.core.daemon_thread import in_thread
from afterword.core.errors import InputError
from afterword.core.golden.events import Event, UserMessage, events_of
from afterword.core.text import storable_json
from afterword.replay.targets.base import Input, Session, Target, TargetError
from afterword.replay.targets.chat import ChatMessage, chat_history, chat_input
from afterword.replay.targets.settings import Visibility


class PythonSettings(BaseModel):
    shows: list[Visibility] | None = None


def load_function(address: str) -> Callable[..., Any]:
    """Import the function at `package.module:function` or `path/to/file.py:function`."""
    source, _, name = address.rpartition(":")
    if not source or not name.isidentifier():
        raise InputError.at(address, "should be module:function or file.py:function")
    is_file = source.endswith(".py")
    sys.path.insert(0, str(Path(source).resolve().parent if is_file else Path.cwd()))
    try:
        module = importlib.import_module(Path(source).stem if is_file else source)
    except (Exception, SystemExit) as error:
        raise InputError.at(source, f"could not be imported ({_describe(error)})") from None
    if is_file and Path(module.__file__ or "").resolve() != Path(source).resolve():
        raise InputError.at(source, f"does not exist, or has the name of another module, {module.__name__}")
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        raise InputError.at(source, f"has no function {name}")
    return function


class PythonTarget(Target):
    def __init__(self, function: Callable[..., Any], shows: list[Visibility] | None = None) -> None:
        self._function = function
        self._takes_variables = "variables" in inspect.signature(function).parameters
        usual: list[Visibility] = ["tool_calls", "transfers"]
        if self._takes_variables:
            usual.append("variables")
        self.shows = frozenset(usual if shows is None else shows)

    async def start(self, history: list[Event], variables: dict[str, Any]) -> Session:
        return _Session(self, history, variables)

    async def close(self) -> None:
        pass

    async def call(self, messages: list[ChatMessage], variables: dict[str, Any]) -> Any:
        extra = {"variables": variables} if self._takes_variables else {}

        def begin() -> Any:
            try:
                return self._function(messages, **extra)
            except (SystemExit, StopIteration) as error:  # Neither can cross from a thread to a coroutine.
                raise RuntimeError(repr(error)) from error

        try:
            reply = await in_thread(begin)
            return await reply if inspect.isawaitable(reply) else reply
        except (Exception, SystemExit) as error:
            raise TargetError(f"The agent raised {_describe(error)}") from error


class _Session(Session):
    def __init__(self, target: PythonTarget, history: list[Event], variables: dict[str, Any]) -> None:
        self._target, self._messages, self.variables = target, chat_history(history), variables

    async def send(self, given: Input) -> list[Event]:
        variables = deepcopy(self.variables | (given.variables if isinstance(given, UserMessage) else {}))
        self._messages += chat_input(given)
        reply = await self._target.call(deepcopy(self._messages), variables)
        self.variables = to_jsonable_python(storable_json(variables), fallback=repr)
        added = [_as_message(item) for item in (reply if isinstance(reply, list) else [reply])]
        if any(message.role == "user" for message in added):
            raise TargetError("The agent returned the user's messages too; return only the new ones")
        events = events_of(added)
        self._messages += chat_history(events)
        return events


def _as_message(item: Any) -> Message:
    if isinstance(item, BaseModel):
        item = item.model_dump()
    if not isinstance(item, str | dict):
        raise TargetError(f"The agent returned {type(item).__name__}, not text, a message or a list of them")
    return Message.model_validate(
        {"role": "assistant"} | ({"content": item} if isinstance(item, str) else item)
    )


def _describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    where = "" if frame.filename.startswith("<") else f", at {Path(frame.filename).name} line {frame.lineno}"
    return f"{type(error).__name__}: {error}{where}"
