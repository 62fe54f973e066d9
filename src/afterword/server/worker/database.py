"""The one way from async code to the ORM."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import Error, connection

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_thread: ContextVar[ThreadPoolExecutor | None] = ContextVar("database thread", default=None)


@cache
def _thread_of(queue: str) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(1, f"database-{queue}")


def use_thread_of(queue: str) -> None:
    """Each queue has a thread and a connection, so that an alert never waits in line behind 64 runs."""
    _thread.set(_thread_of(queue))


async def in_database(
    function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    def call() -> _Result:
        try:
            return function(*args, **kwargs)
        except Error:
            connection.close()  # It may be broken; the next call opens another.
            raise

    thread = _thread.get()
    return await sync_to_async(call, thread_sensitive=not thread, executor=thread)()
