"""The one way from async code to the ORM."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.db import Error, connection

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


async def in_database(
    function: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    def call() -> _Result:
        try:
            return function(*args, **kwargs)
        except Error:
            connection.close()  # It may be broken; the next call opens another.
            raise

    return await sync_to_async(call)()
