"""The types of a golden's fields. Each is normalised, so that a golden survives a spreadsheet unchanged."""

import base64
import json
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from afterword.core.json_size import has_too_many_values
from afterword.core.matching import check_matchers
from afterword.core.text import as_text, storable, storable_json

_STRAIGHT_QUOTES = str.maketrans("“”„‟\xa0", '"""" ')
_DATA_URL = re.compile(r"data:[^,]{0,100};base64,", re.IGNORECASE)
_EXCEL_CELL_LIMIT = 32_767
_CUT_OFF = f"was cut off at the {_EXCEL_CELL_LIMIT:,} characters that Excel keeps of a cell"
_MAX_JSON_VALUES = 500_000


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _whole_number(value: Any) -> Any:
    # A spreadsheet writes 1 as 1.0, or as 1,0 where the comma marks decimals.
    return re.sub(r"[.,]0{1,2}$", "", value.strip()) if isinstance(value, str) else value


def _names(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str | int | float) for item in items):
        return value
    names = (_tidy(name) for item in items for name in storable(str(item)).split(";"))
    return list(dict.fromkeys(filter(None, names)))


def _refuse_constant(name: str) -> None:
    raise ValueError(f"is not valid JSON ({name} is not a number)")


def _json(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return _parse_json(value.strip())
    except json.JSONDecodeError as error:
        if len(value) == _EXCEL_CELL_LIMIT:
            raise ValueError(_CUT_OFF) from None
        reason = error.msg.removesuffix(" at")
        raise ValueError(f"is not valid JSON ({reason} at character {error.pos + 1})") from None
    except RecursionError:
        raise ValueError("is nested too deeply") from None


def _object(value: Any) -> Any:
    if not isinstance(value := _json(value), dict):
        raise ValueError("should be a JSON object")
    return storable_json(value)


def _parse_json(text: str) -> Any:
    try:
        return _load(text)
    except json.JSONDecodeError:
        # Straighten quotes only now, since curly quotes inside a valid string are part of its text.
        return _load(text.translate(_STRAIGHT_QUOTES))


def _load(text: str) -> Any:
    if has_too_many_values(text, _MAX_JSON_VALUES):
        raise ValueError(f"has more than the limit of {_MAX_JSON_VALUES:,} JSON values")
    return json.loads(text, strict=False, parse_constant=_refuse_constant)


def _with_valid_matchers(value: dict[str, Any]) -> dict[str, Any]:
    check_matchers(value)
    return value


def _base64(text: str) -> str:
    prefix = _DATA_URL.match(text)
    bare = "".join(text[prefix.end() if prefix else 0 :].split()).replace("-", "+").replace("_", "/")
    if len(text) == _EXCEL_CELL_LIMIT:
        raise ValueError(_CUT_OFF)
    try:
        base64.b64decode(bare, validate=True)
    except ValueError:
        raise ValueError("is not base64") from None
    return bare


def _mime_type(value: Any) -> Any:
    return "image/jpeg" if _word(value) == "image/jpg" else _word(value)


def sized(limit: int, required: bool = True) -> AfterValidator:
    def check(text: str) -> str:
        if required and not text:
            raise ValueError("is empty")
        if len(text) > limit:
            raise ValueError(f"is longer than the limit of {limit:,} characters")
        return text

    return AfterValidator(check)


any_case = BeforeValidator(_word)
from_json = BeforeValidator(_json)
whole_number = BeforeValidator(_whole_number)
Cell = Annotated[str, AfterValidator(_tidy), as_text]
Names = Annotated[list[str], BeforeValidator(_names)]
Object = Annotated[dict[str, Any], BeforeValidator(_object), AfterValidator(_with_valid_matchers)]
Base64 = Annotated[Cell, AfterValidator(_base64)]
ImageType = Annotated[
    Literal["image/png", "image/jpeg", "image/webp", "image/heic", "image/heif"], BeforeValidator(_mime_type)
]
