"""Defines how data point values are indexed, and how lists filter by them."""

from enum import StrEnum
from typing import Self

from django.db.models import Q
from pydantic import BaseModel

from afterword.core.answers import typed_value
from afterword.core.errors import InputError
from afterword.core.rubric import DataPoint, DataType
from afterword.core.verdict import DataResult, DataValue
from afterword.server.setup.rubrics.versions import current_versions

INDEXED_CHARACTERS = 500
MAX_CONDITIONS = 20
NUMERIC = (DataType.INTEGER, DataType.NUMBER)


class Operator(StrEnum):
    IS = "is"
    CONTAINS = "contains"
    AT_LEAST = "min"
    AT_MOST = "max"
    UNDER = "under"
    PRESENT = "present"
    MISSING = "missing"

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)

    def suits(self, data_type: DataType) -> bool:
        if self in (Operator.AT_LEAST, Operator.AT_MOST, Operator.UNDER):
            return data_type in NUMERIC
        return self is not Operator.CONTAINS or data_type is DataType.STRING


_LABELS = {
    Operator.AT_LEAST: "is at least",
    Operator.AT_MOST: "is at most",
    Operator.UNDER: "is under",
    Operator.PRESENT: "has a value",
    Operator.MISSING: "has no value",
}
_EXPECTED = {DataType.STRING: "some text", DataType.BOOLEAN: "yes or no"}


def current_points(agent_id: str) -> dict[str, DataPoint]:
    """Return the current data points by id, for one agent or, with "", for all."""
    return {point.id: point for version in current_versions(agent_id) for point in version.config.data_points}


def find_point(points: dict[str, DataPoint], wanted: str, place: str) -> DataPoint:
    """Find a data point by its id or its name."""
    named = (point for point in points.values() if point.name.casefold() == wanted.casefold())
    if not (point := points.get(wanted) or next(named, None)):
        raise InputError.at(place, f"{wanted!r} is not a data point of the rubric")
    return point


def key_of(point: DataPoint | DataResult) -> str:
    """Return the index key. A change of type starts a new key, except between integer and number."""
    return f"{'number' if point.data_type in NUMERIC else point.data_type}:{point.id}"


def namesakes_of(point: DataPoint, points: dict[str, DataPoint]) -> list[DataPoint]:
    """Return the other data points with this one's name, which nobody could tell from it on a page."""
    name = point.name.casefold()
    return [other for other in points.values() if other.name.casefold() == name and other.id != point.id]


def keys_of(point: DataPoint, namesakes: list[DataPoint], any_type: bool = False) -> list[str]:
    """Return the index keys of a data point and of the namesakes whose values compare with its own."""
    keys = [key_of(each) for each in (point, *namesakes)]
    return [key for key in keys if any_type or key.partition(":")[0] == keys[0].partition(":")[0]]


def indexed(value: bool | float | str) -> tuple[float, str]:
    """Return the number and the text by which a value is found and sorted."""
    if isinstance(value, str):
        return 0, value.casefold()[:INDEXED_CHARACTERS]
    # Large integers, such as order numbers, may round to the same float. Their digits tell them apart.
    return float(value), "" if abs(value) < 2**53 else str(int(value))


def shown(value: DataValue) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)


class DataFilter(BaseModel):
    point: DataPoint
    test: Operator
    value: DataValue = None
    namesakes: list[DataPoint] = []  # Other agents' data points with the same name. They count as this one.

    @classmethod
    def read(cls, text: str, points: dict[str, DataPoint]) -> Self:
        """Parse `POINT:TEST:VALUE`. The data point's name and the value may themselves contain colons."""
        pieces = text.split(":")
        tests = [n for n, piece in enumerate(pieces) if n and piece in list(Operator)]
        if not tests:
            raise InputError.at(
                "where", f"should be POINT:TEST:VALUE, with one of {', '.join(Operator)} as the test"
            )
        point, test = find_point(points, ":".join(pieces[: tests[0]]), "where"), Operator(pieces[tests[0]])
        if not test.suits(point.data_type):
            raise InputError.at("where", f"{test.label!r} does not suit the type of {point.name}")
        if test in (Operator.PRESENT, Operator.MISSING):
            return cls(point=point, test=test, namesakes=namesakes_of(point, points))
        written, numeric = ":".join(pieces[tests[0] + 1 :]), point.data_type in NUMERIC
        value = typed_value(written, point.data_type)
        if value is None and numeric:
            value = typed_value(written, DataType.NUMBER)
        if value is None:
            raise InputError.at("where", f"{point.name} needs {_EXPECTED.get(point.data_type, 'a number')}")
        return cls(point=point, test=test, value=value, namesakes=namesakes_of(point, points))

    def written(self) -> str:
        value = "" if self.value is None else f":{self.value}"
        return f"{self.point.id}:{self.test}{value}"

    def __str__(self) -> str:
        return f"{self.point.name} {self.test.label} {shown(self.value)}".strip()

    def data(self) -> Q:
        """Select the `DataPointValue` rows that match. For MISSING, the caller must negate the result."""
        number, text = indexed("" if self.value is None else self.value)
        by_test = {
            Operator.IS: Q(number=number, text=text),
            Operator.CONTAINS: Q(text__contains=text),
            Operator.AT_LEAST: Q(number__gte=number),
            Operator.AT_MOST: Q(number__lte=number),
            Operator.UNDER: Q(number__lt=number),
        }
        keys = keys_of(self.point, self.namesakes, any_type=self.test not in by_test)
        return Q(point__in=keys) & by_test.get(self.test, Q())


def read_conditions(written: list[str], points: dict[str, DataPoint]) -> list[DataFilter]:
    if len(written) > MAX_CONDITIONS:
        raise InputError.at("where", f"the limit is {MAX_CONDITIONS} conditions on data points")
    return [DataFilter.read(text, points) for text in written]
