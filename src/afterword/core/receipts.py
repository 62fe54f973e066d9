"""Counts of what happened to incoming conversations, as reported by the API, uploads and imports."""

from enum import StrEnum

from pydantic import BaseModel, Field


class ReceiptOutcome(StrEnum):
    ADDED = "added"
    EXTENDED = "extended"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"


class Totals(BaseModel):
    """Each incoming conversation is counted in exactly one of the first four fields."""

    added: int = 0
    extended: int = Field(default=0, description="They went on, or were completed.")
    replaced: int = Field(default=0, description="They were edited, or replaced on purpose.")
    unchanged: int = Field(default=0, description="They were identical or older copies.")
    kept_apart: int = Field(default=0, description="They had the id of a different one. Both are kept.")
    redated: int = Field(default=0, description="They were dated in the future, and are dated on arrival.")

    @property
    def count(self) -> int:
        return self.added + self.extended + self.replaced + self.unchanged

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(**{name: getattr(self, name) + getattr(other, name) for name in Totals.model_fields})

    def in_words(self) -> str:
        sentences = [", ".join(f"{getattr(self, outcome):,} {outcome}" for outcome in ReceiptOutcome) + "."]
        if self.kept_apart:
            sentences.append(
                f"{self.kept_apart:,} had the id of a different conversation. Both are kept, and the older"
                ' has "~" and a code after its id.'
            )
        if self.redated:
            sentences.append(f"{self.redated:,} had a date in the future, and got today's date instead.")
        return " ".join(sentences)
