"""Reads the filters on metadata from a URL, and finds the parameters that are no filter at all."""

from collections.abc import Collection

from django.http import QueryDict

from afterword.core.errors import InputError
from afterword.core.metadata import NOT_SEGMENTS
from afterword.core.text import storable
from afterword.server.grading.evaluations.query.data_points import MAX_CONDITIONS
from afterword.server.grading.evaluations.segments.values import METADATA
from afterword.server.platform.web.parameters import ANY_KEY

ANY_METADATA = METADATA + ANY_KEY  # The name under which an API route documents these filters.


def read_metadata(query: QueryDict) -> dict[str, str]:
    """Return the value of each `metadata.KEY=VALUE`, for `Filter.metadata`."""
    wanted = {}
    for name, values in query.lists():
        if not name.startswith(METADATA):
            continue
        key = name.removeprefix(METADATA)
        if not key:
            raise InputError.at(name, "needs a key after the dot, as in metadata.plan=gold")
        if key.partition(".")[0] in NOT_SEGMENTS:
            raise InputError.at(name, "only says where a conversation came from, and is not a filter")
        if len(set(values)) > 1:
            raise InputError.at(name, "takes one value at a time")
        wanted[storable(key)] = storable(values[0])
    if len(wanted) > MAX_CONDITIONS:
        raise InputError.at("metadata", f"the limit is {MAX_CONDITIONS} conditions on metadata")
    return wanted


def unknown_parameters(query: QueryDict, known: Collection[str]) -> list[str]:
    """Return the names in a list's URL that are neither `known` nor a filter on metadata."""
    return [name for name in query if name not in known and not name.startswith(METADATA)]
