"""The names of issues and topics, for lists to show. Later apps own both."""

from collections.abc import Callable, Collection

from afterword.server.grading.evaluations.rollups.counts import RollupKind

# For each kind, the function that finds the names of some ids. See `server/wiring.py`.
LOOKUPS: dict[RollupKind, Callable[[Collection[str]], dict[str, str]]] = {}


def names_of(kind: RollupKind, ids: Collection[str]) -> dict[str, str]:
    """Return the name of each id that exists. The ids may be any text from an address."""
    return LOOKUPS[kind](ids) if ids and kind in LOOKUPS else {}
