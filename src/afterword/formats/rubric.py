"""Read and write rubrics and templates as YAML or JSON, and read a catalogue's index of templates."""

import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BaseModel, StringConstraints, field_validator

from afterword.core.checks.expressions import refuse_invalid_checks
from afterword.core.errors import InputError, errors_within, parse
from afterword.core.rubric import QUOTAS, Priority, Rubric
from afterword.core.rubric_template import SHARED, Template, id_from
from afterword.core.stored_reading import is_edited
from afterword.core.text import MAX_NESTING, as_text
from afterword.formats.readable_yaml import write_yaml
from afterword.formats.text import MAX_SMALL_FILE_BYTES, decode_small_file, load_json, load_yaml

MAX_RUBRIC_BYTES = MAX_SMALL_FILE_BYTES
MAX_TEMPLATES = 100
_ABOUT = ("id", "name", "version", "description")


def read_rubric(data: bytes, name: str) -> Rubric:
    """Read a rubric as written. Call `Rubric.with_ids` to fill in missing ids."""
    with errors_within(name):
        rubric = parse(Rubric, _unwrap(load_document(decode_small_file(data, "a rubric"), name)))
        refuse_invalid_checks(rubric)
    # An empty rubric passes everything, so the wrong file must not be taken for one.
    if rubric.model_fields_set.isdisjoint([*QUOTAS, "sentiment"]):
        raise InputError.at(name, "is not a rubric: it has no criteria, tags, data_points or sentiment")
    return rubric


def load_document(text: str, name: str) -> Any:
    try:
        return load_json(text) if name.lower().endswith(".json") else load_yaml(text)
    except InputError as error:
        # Quote the line, which reveals causes that the parser's message doesn't, such as a code fence.
        (problem,) = error.problems
        number = re.match(r"line (\d+)", problem.place)
        if number and (line := "".join(text.split("\n")[int(number[1]) - 1 :][:1]).rstrip("\r")):
            raise InputError.at(problem.place, f"{problem.message}, in {line[:80]!r}") from None
        raise


def _unwrap(data: Any) -> Any:
    """Unwrap the API's `{config}` reply, so that it can be saved and used as a rubric file."""
    return data.get("config", data) if isinstance(data, dict) else data or {}


def write_rubric(rubric: Rubric) -> str:
    data = _stamped(rubric, rubric.model_dump(mode="json", include=set(Rubric.model_fields)))
    data.setdefault("exempt_errors", [])  # Without it, sending the file to the API would keep the old ones.
    return write_yaml(in_the_pages_words(data))


def _stamped(rubric: Rubric, data: dict[str, Any]) -> dict[str, Any]:
    """Stamp the proposed readings, so that they follow a rule that is reworded in the file.

    An author's own reading has no stamp, and holds for as long as the file says so.
    """
    for criterion, written in zip(rubric.criteria, data.get("criteria", []), strict=True):
        if criterion.fails_when and not is_edited(criterion):
            written["reading_stamp"] = criterion.stamp()
    return data


def _inside_the_catalogue(path: str) -> str:
    if path.startswith("/") or ".." in path.split("/") or ":" in path or "\\" in path:
        raise ValueError(f"should be a path inside the catalogue, such as team/support.yaml, not {path!r}")
    return path


class Index(BaseModel):
    templates: list[
        Annotated[
            str,
            StringConstraints(min_length=1, max_length=200),
            as_text,
            AfterValidator(_inside_the_catalogue),
        ]
    ]

    @field_validator("templates", mode="before")
    @classmethod
    def _within_limit(cls, paths: Any) -> Any:
        if isinstance(paths, list) and len(paths) > MAX_TEMPLATES:
            raise ValueError(f"there are more than {MAX_TEMPLATES}, which is the limit for a catalogue")
        return paths


def read_catalogue_file(data: bytes, name: str) -> Template | Index:
    with errors_within(name):
        text = decode_small_file(data, "a template")
        _refuse_aliases_and_tags(text)
        document = load_document(text, name)
        if isinstance(document, dict) and "templates" in document:
            return parse(Index, document)
        if not isinstance(document, dict) or not any(map(document.get, QUOTAS)):
            raise InputError.at("", "is not a template: it has no criteria, tags or data_points")
        template = parse(Template, {"id": id_from(PurePosixPath(name).stem)} | document)
        refuse_invalid_checks(template)
        return template


def _refuse_aliases_and_tags(text: str) -> None:
    """Reject aliases and tags. The file is untrusted, and nested aliases can expand to gigabytes."""
    depth = 0
    with suppress(yaml.YAMLError, ValueError, OverflowError):  # The loader will report the error.
        for event in yaml.parse(text):
            place = f"line {event.start_mark.line + 1}" if event.start_mark else ""
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
                raise InputError.at(place, "has an alias (*) or a tag (!); write the value out, in quotes")
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise InputError.at(place, "is nested too deeply")


def write_template(template: Template) -> str:
    data = template.model_dump(mode="json", include=SHARED, exclude_defaults=True)
    about = {key: getattr(template, key) for key in _ABOUT}
    return write_yaml(about | in_the_pages_words(_stamped(template, data)))


def in_the_pages_words(data: dict[str, Any]) -> dict[str, Any]:
    """Write the priorities of a rubric's or a golden's criteria as Critical and Warning."""
    if "criteria" not in data:
        return data
    criteria = [
        {key: Priority(value).name.title() if key == "priority" else value for key, value in each.items()}
        for each in data["criteria"]
    ]
    return data | {"criteria": criteria}
