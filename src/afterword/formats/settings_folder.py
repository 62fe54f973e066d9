"""Read and write the folder of `afterword config`, which has a subfolder for each agent."""

import hashlib
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from afterword.core.agent_settings import TEST, AgentSettings, PulledSettings
from afterword.core.errors import InputError, Problem, errors_within, field_path, parse
from afterword.core.golden import Golden
from afterword.core.rubric import Rubric
from afterword.formats.goldens.reader import MAX_YAML_CHARACTERS, read_goldens
from afterword.formats.goldens.typed_yaml import load_typed_yaml
from afterword.formats.readable_yaml import write_yaml
from afterword.formats.rubric import in_the_pages_words, load_document, read_rubric, write_rubric
from afterword.formats.text import decode, json_line, load_yaml

FILES = {
    "agent": "agent.yaml",
    "rubric": "rubric.yaml",
    "policy": "policy.md",
    "sampling": "sampling.yaml",
    "redaction": "redaction.yaml",
    "tests": "tests.yaml",
}
MANY_TESTS = "tests.jsonl"  # It replaces tests.yaml where that would be too large to be read.
LOCK = "afterword.lock"
POLICY_FILE = "policy_file"  # The key by which a rubric takes its policy from the policy.md beside it.

_LOCK_HEADER = "# Written by `afterword config pull`, so that apply can detect newer edits. Commit it.\n"
_LOOKS_LIKE_A_SETTING = re.compile(
    r"(?i)(agent|rubric|policy|sampling|redaction|tests)\.(ya?ml|jsonl?|csv|md|txt)"
)
_MERGE_CONFLICT = re.compile(r"^<{7} \S", re.MULTILINE)  # In a policy, nothing else would notice one.
_RESERVED_ON_WINDOWS = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")


class _Lock(BaseModel):
    agent: str = ""
    base: dict[str, str] = {}


@dataclass(frozen=True)
class AgentFolder:
    path: Path
    settings: AgentSettings
    base: dict[str, str]

    def file_of(self, part: str) -> Path:
        return _file_of(self.path, "tests" if part.startswith(TEST) else part)


def find_agents(folder: Path) -> dict[str, Path]:
    """Return the subfolders that hold settings, by their agents' ids."""
    if _holds_settings(folder):
        raise InputError.at(str(folder), "holds one agent's files; give the folder above it, and --agent")
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not path.name.startswith(".") and _holds_settings(path):
            agent_id = _id_of(path)
            if found.setdefault(agent_id, path) != path:
                message = f"is for the agent {agent_id!r}, and so is {found[agent_id]}; change the id in one"
                raise InputError.at(str(path / FILES["agent"]), message)
    return found


def new_folder_name(agent_id: str, taken: Collection[str]) -> str:
    """Name a folder so that it is valid, and distinct from those `taken`, on every system."""
    is_plain = re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]*", agent_id)
    is_free = agent_id.casefold() not in {name.casefold() for name in taken}
    if is_plain and is_free and not _RESERVED_ON_WINDOWS.fullmatch(agent_id):
        return agent_id
    words = re.findall(r"[A-Za-z0-9]+", agent_id[:50]) or ["agent"]
    return "-".join([*words, hashlib.sha256(agent_id.encode()).hexdigest()[:8]])


def read_agent(path: Path, agent_id: str) -> AgentFolder:
    """Read an agent's files. An `InputError` lists the mistakes of all of them."""
    files = {field: _file_of(path, field) for field in FILES}
    expected = [file.name for file in files.values()]
    problems = [
        Problem(str(file), f"would not be read; the settings are in {', '.join(expected)}")
        for file in sorted(path.iterdir())
        if _LOOKS_LIKE_A_SETTING.fullmatch(file.name) and file.name not in expected
    ]
    fields: dict[str, Any] = {}
    for field, file in files.items():
        try:
            if file.exists():
                fields[field] = _read_field(field, file)
        except InputError as error:
            problems += error.problems
    if (rubric := fields.get("rubric")) and rubric.policy:  # As in a rubric that the browser exported.
        fields["rubric"] = rubric.model_copy(update={"policy": ""})
        own = AgentSettings(policy=rubric.policy).policy
        if fields.get("policy") not in (None, "", own):
            problems.append(Problem(f"{files['rubric']}, policy", "differs from policy.md; keep one of them"))
        fields["policy"] = own
    if problems:
        raise InputError(*problems)
    lock = _read_lock(path)  # In a folder that was copied for another agent, it says nothing.
    return AgentFolder(path, AgentSettings(**fields), lock.base if lock.agent == agent_id else {})


def write_agent(path: Path, agent_id: str, pulled: PulledSettings, old: AgentSettings | None) -> list[Path]:
    """Write an agent's files, and return those that changed.

    A file that already says the same, by `old`, is left alone, so that it keeps its comments and its order.
    """
    path.mkdir(parents=True, exist_ok=True)
    new, before = parse(AgentSettings, pulled.settings), old.to_json() if old else {}
    texts = {}
    for field, value in new.to_json().items():
        file = _file_of(path, field)
        if file.exists() and _in_any_order(value) == _in_any_order(before.get(field)):
            continue
        text = as_file(field, {"id": agent_id} | value if field == "agent" else value)
        if field == "rubric":
            text = write_yaml({POLICY_FILE: FILES["policy"]}) + text
        if field == "tests" and (file.name == MANY_TESTS or len(text) > MAX_YAML_CHARACTERS // 2):
            file, text = path / MANY_TESTS, b"".join(map(json_line, value)).decode()
        if field != "tests" or value or file.exists():
            texts[file] = text
    # The lock comes last. If the pull is cut short, the old one still protects the server's newer edits.
    if not old or _read_lock(path) != _Lock(agent=agent_id, base=pulled.base):
        texts[path / LOCK] = _LOCK_HEADER + write_yaml({"agent": agent_id, "base": pulled.base})
    for file, text in texts.items():
        partial = file.with_name(f".{file.name}.part")
        partial.write_bytes(text.encode())
        partial.replace(file)
        if file.name == MANY_TESTS:
            (path / FILES["tests"]).unlink(missing_ok=True)
    return list(texts)


def as_file(part: str, value: Any) -> str:
    """Return a part, or the list of all tests, as the text of its file."""
    if part == "policy":
        return f"{value}\n" if value else ""
    if part == "rubric":
        return write_rubric(Rubric.model_validate(value))
    if part == "tests":
        return "\n".join(as_file(TEST, test) for test in value) or "[]\n"
    if part.startswith(TEST):
        return write_yaml(
            [in_the_pages_words({key: each for key, each in value.items() if each or key == "steps"})]
        )
    return write_yaml(value)


def _in_any_order(value: Any) -> str:
    items = value if isinstance(value, list) else [value]
    return repr(sorted(map(repr, items)))


def _holds_settings(path: Path) -> bool:
    return any(_LOOKS_LIKE_A_SETTING.fullmatch(file.name) for file in path.iterdir())


def _file_of(path: Path, field: str) -> Path:
    return path / (MANY_TESTS if field == "tests" and (path / MANY_TESTS).exists() else FILES[field])


def _id_of(path: Path) -> str:
    details = _load(file, load_yaml) if (file := path / FILES["agent"]).exists() else None
    if isinstance(details, dict):
        return str(details.get("id") or path.name)
    return _read_lock(path).agent or path.name


def _read_lock(path: Path) -> _Lock:
    file = path / LOCK
    return _load(file, lambda text: parse(_Lock, load_yaml(text) or {})) if file.exists() else _Lock()


def _load(file: Path, load: Callable[[str], Any]) -> Any:
    with errors_within(str(file)):
        text = decode(file.read_bytes())
        if marker := _MERGE_CONFLICT.search(text):
            line = text.count("\n", 0, marker.start()) + 1
            raise InputError.at(f"line {line}", "has a merge conflict that was not resolved")
        return load(text)


def with_named_policy(rubric: Rubric, data: bytes, file: Path) -> Rubric:
    """Give a rubric the policy.md beside it only if it asks for that, since a judge may be sent it."""
    with errors_within(str(file)):
        if not _names_policy_file(load_document(decode(data), file.name)):
            return rubric
        if rubric.policy:
            raise InputError.at(POLICY_FILE, "cannot stand beside `policy`; keep one of them")
        if not (policy_file := file.with_name(FILES["policy"])).is_file():
            raise InputError.at(POLICY_FILE, f"{policy_file} is missing")
    return rubric.model_copy(update={"policy": _read_field("policy", policy_file)})


def _names_policy_file(document: Any) -> bool:
    if (name := document.get(POLICY_FILE)) not in (None, FILES["policy"]):
        raise InputError.at(POLICY_FILE, f"can only be {FILES['policy']}")
    return bool(name)


def _read_field(field: str, file: Path) -> Any:
    if field == "rubric":
        rubric = read_rubric(file.read_bytes(), str(file))
        _load(file, lambda text: _refuse_unknown_keys(load_document(text, file.name)))
        return rubric
    if field == "tests":
        return _load(file, lambda text: _read_tests(text, file.name))
    return _load(file, lambda text: _read_simple(field, text))


def _read_simple(field: str, text: str) -> Any:
    value = text if field == "policy" else load_document(text, FILES[field])
    if field != "policy" and not isinstance(value, dict):
        raise InputError.at("", "should have lines such as `key: value`; to change nothing, delete the file")
    if field == "agent" and isinstance(value, dict):
        value.pop("id", None)
    if field == "sampling":  # Its numbers are strict, and its metadata keeps its types.
        value = load_typed_yaml(text, [])
    try:
        return getattr(parse(AgentSettings, {field: value}), field)
    except InputError as error:
        problems = (Problem(p.place.removeprefix(field).lstrip("."), p.message) for p in error.problems)
        raise InputError(*problems) from None


def _refuse_unknown_keys(rubric: Any) -> None:
    """Refuse what `afterword grade` would ignore, since a key that is committed is meant to take effect."""
    if _names_policy_file(rubric):
        del rubric[POLICY_FILE]
    try:
        Rubric.model_validate(rubric, extra="forbid")
    except ValidationError as error:
        unknown = [each["loc"] for each in error.errors() if each["loc"][-1:] != ("reading_stamp",)]
        if unknown:
            raise InputError(*(Problem(field_path(at), "is no key of a rubric") for at in unknown)) from None


def _read_tests(text: str, name: str) -> list[Golden]:
    if text.strip() == "[]" or (name == MANY_TESTS and not text.strip()):
        return []
    read = read_goldens(text.encode(), name)
    dropped = [note for note in read.notes if note.message.startswith("was not imported")]
    if mistakes := read.problems or dropped:
        raise InputError(
            *(Problem(m.where, ". ".join(filter(None, [m.message, m.remedy]))) for m in mistakes)
        )
    return read.goldens
