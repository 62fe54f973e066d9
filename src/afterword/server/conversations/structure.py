"""The record in which FTS5 lists an index's segments: see "Structure Record Format" in its manual."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple, Self

_SECOND_FORMAT = b"\xff\x00\x00\x01"


class Level(NamedTuple):
    merging: int  # How many of its segments are being merged into the next level.
    segments: int
    places: tuple[int, ...]  # Each segment's id, first page and last page.


EMPTY = Level(0, 0, ())


class Structure(NamedTuple):
    cookie: bytes
    writes: int
    levels: list[Level]  # The newest first.

    @classmethod
    def decode(cls, record: bytes) -> Self | None:
        """None unless every byte is accounted for."""
        if record[4:].startswith(_SECOND_FORMAT):
            return None
        numbers, levels = _numbers(record[4:]), []
        try:
            count, _, writes = islice(numbers, 3)
            for _ in range(count):
                merging, segments = islice(numbers, 2)
                levels.append(Level(merging, segments, tuple(islice(numbers, 3 * segments))))
        except ValueError:
            return None
        structure = cls(record[:4], writes, levels)
        is_whole = all(len(level.places) == 3 * level.segments for level in levels)
        return structure if is_whole and structure.encode() == record else None

    def encode(self) -> bytes:
        totals = (len(self.levels), sum(level.segments for level in self.levels), self.writes)
        each = ((level.merging, level.segments, *level.places) for level in self.levels)
        return self.cookie + b"".join(map(_varint, chain(totals, *each)))

    @property
    def has_new_segment(self) -> bool:
        """One that no merge has touched."""
        return any(level.segments > level.merging for level in self.levels[:1])


def _numbers(varints: bytes) -> Iterator[int]:
    number = 0
    for byte in varints:
        number = number << 7 | byte & 0x7F
        if byte < 0x80:
            yield number
            number = 0


def _varint(number: int) -> bytes:
    shifts = reversed(range(0, number.bit_length() or 1, 7))
    return bytes(number >> shift & 0x7F | (0x80 if shift else 0) for shift in shifts)
