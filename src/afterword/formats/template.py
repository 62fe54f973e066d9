"""Templates as YAML files, and the list of them that makes a catalogue."""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BaseModel, StringConstraints, field_validator

from afterword.core.errors import InputError, Problem, TooLargeError, parse
from afterword.core.rubric import QUOTAS
from afterword.core.rubric_template import SHARED, Template
from afterword.core.text import as_text
from afterword.formats.rubric import MAX_RUBRIC_BYTES, load_document
from afterword.formats.text import decode

MAX_TEMPLATES = 100
_ABOUT = ("id", "name", "version", "description")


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
    if len(data) > MAX_RUBRIC_BYTES:
        raise TooLargeError(Problem(name, "is larger than the limit of 1 MB for a template"))
    try:
        text = decode(data)
        _refuse_aliases(text)
        document = load_document(text, name)
        if isinstance(document, dict) and "templates" in document:
            return parse(Index, document)
        if not isinstance(document, dict) or not any(map(document.get, QUOTAS)):
            raise InputError.at("", "is not a template: it has no criteria, tags or data_points")
        return parse(Template, {"id": "-".join(PurePosixPath(name).name.split(".")[0].split())} | document)
    except InputError as error:
        raise error.within(name) from None


def _refuse_aliases(text: str) -> None:
    """Aliases of aliases let a stranger's few lines stand for gigabytes."""
    with suppress(yaml.YAMLError, ValueError):  # Loading says what is wrong.
        for token in yaml.scan(text):
            if isinstance(token, yaml.AliasToken):
                raise InputError.at(f"line {token.start_mark.line + 1}", "has an alias (*); write it out")


def write_template(template: Template) -> str:
    data = template.model_dump(mode="json", include=SHARED, exclude_defaults=True)
    about = {key: getattr(template, key) for key in _ABOUT}
    return yaml.safe_dump(about | data, sort_keys=False, allow_unicode=True, width=100)
