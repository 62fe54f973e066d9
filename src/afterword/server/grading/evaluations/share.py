"""The one form in which the API reports a proportion."""

from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from afterword.core.statistics.rate import Rate


class Share(BaseModel):
    """A proportion: `hits` out of `count`."""

    hits: int = Field(description="The numerator.")
    count: int = Field(description="The denominator.")
    rate: float | None = Field(
        description="`hits` divided by `count`, but weighted where the agent samples. Null if `count` is 0."
    )
    interval: tuple[float, float] = Field(description="The 95% Wilson score interval of the rate.")

    @classmethod
    def of(cls, rate: Rate) -> Self:
        return cls(hits=rate.hits, count=rate.count, rate=rate.value, interval=rate.interval())

    @model_validator(mode="before")
    @classmethod
    def _read_old_form(cls, data: Any) -> Any:
        """Accept `count` out of `of`, which is how release 0.1.0 stored shares in compliance reports."""
        if isinstance(data, dict) and "of" in data:
            return data | {"hits": data["count"], "count": data["of"], "rate": data["value"]}
        return data
