"""Finds the names of the people, agents and objects that entries refer to by id.

Names are looked up when the log is read. So the log keeps none that an erasure would have to remove.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from django.apps import apps
from django.urls import reverse
from django.utils.text import capfirst, slugify

from afterword.server.platform.accounts.models import User
from afterword.server.platform.audit.models import ActorKind, Entry
from afterword.server.platform.web.forms import is_id


@dataclass(frozen=True)
class ObjectType:
    """How to show a part of an entry's `target`, such as `conversation 812`."""

    noun: str  # `{}` stands for the id, where people know the object by it. If empty, the part is not shown.
    names: Callable[[Collection[int]], dict[int, str]] | None = None  # Finds the names of those that exist.
    route: str = ""  # The object's page, if its id is all that the address needs.
    is_private: bool = False  # Its name may come from a conversation, so it stays out of exports.


OBJECT_TYPES: dict[str, ObjectType] = {}  # By the word before the id. See `server/wiring.py`.


@dataclass(frozen=True)
class NamedObject:
    text: str
    url: str = ""


@dataclass(frozen=True)
class NamedEntry:
    entry: Entry
    actor_name: str
    agent_name: str
    objects: list[NamedObject]


def name_entries(entries: Sequence[Entry], for_export: bool = False) -> list[NamedEntry]:
    """Look up the names for a page of entries, with one query for each type of object."""
    people, agents = _people(), _agents()
    ids = defaultdict(set)
    for word, _, key in (part.partition(" ") for entry in entries for part in entry.target.split(", ")):
        if is_id(key):
            ids[word].add(int(key))
    names = {word: kind.names(ids[word]) for word, kind in OBJECT_TYPES.items() if kind.names and word in ids}
    return [
        NamedEntry(
            entry,
            _person_name(entry, people) or entry.actor,
            agents.get(entry.agent_id, entry.agent_id and f"{entry.agent_id} (deleted)"),
            [found for part in entry.target.split(", ") if (found := _named(part, names, for_export)).text],
        )
        for entry in entries
    ]


def _named(part: str, names: dict[str, dict[int, str]], for_export: bool) -> NamedObject:
    word, _, key = part.partition(" ")
    if not (kind := OBJECT_TYPES.get(word)) or not key:
        return NamedObject(part)
    if not kind.names:
        return NamedObject(capfirst(kind.noun.format(key)) or "")
    if not is_id(key):
        return NamedObject(part)
    if (name := names[word].get(int(key))) is None:
        return NamedObject(f"{kind.noun} (deleted)")
    text = kind.noun if for_export and kind.is_private else f"{kind.noun} {name}".strip()
    return NamedObject(text, reverse(kind.route, args=[key]) if kind.route else "")


def actors_called(text: str) -> list[str]:
    """Return the log's actor that is exactly `text`, or else those whose email or name contains it."""
    if Entry.objects.filter(actor=text).exists():
        return [text]
    people, wanted = _people(), text.casefold()
    return [
        entry.actor
        for entry in _one_for_each("actor")
        if wanted in entry.actor.casefold() or wanted in _person_name(entry, people).casefold()
    ]


def agents_called(text: str) -> list[str]:
    """Return the agent id that is exactly `text`, or else those whose name or id contains it.

    An id is usually made from the name, which is how a deleted agent is still found.
    """
    if Entry.objects.filter(agent_id=text).exists():
        return [text]
    agents, wanted, slug = _agents(), text.casefold(), slugify(text)
    ids = (entry.agent_id for entry in _one_for_each("agent_id"))
    return [id for id in ids if wanted in agents.get(id, "").casefold() or (slug and slug in id.casefold())]


def _one_for_each(field: str) -> Iterator[Entry]:
    """Yield an entry for each value of an indexed field. DISTINCT would read the whole log."""
    value = ""
    while entry := Entry.objects.filter(**{f"{field}__gt": value}).order_by(field, "at", "pk").first():
        yield entry
        value = getattr(entry, field)


def _people() -> dict[int, str]:
    return dict(User.objects.values_list("pk", "name"))


def _person_name(entry: Entry, people: dict[int, str]) -> str:
    return people.get(entry.actor_id or 0, "") if entry.actor_kind == ActorKind.PERSON else ""


def _agents() -> dict[str, str]:
    return dict(apps.get_model("agents.Agent").objects.values_list("pk", "name"))
