"""A proportion of labels, in the API. There are often too few of them to go by."""

from pydantic import computed_field

from afterword.core.statistics.agreement import MIN_LABELS
from afterword.server.grading.evaluations.share import Share


class LabelShare(Share):
    @computed_field(description=f"Fewer than {MIN_LABELS} labels count, so do not go by the rate.")  # type: ignore[prop-decorator]
    @property
    def too_few(self) -> bool:
        return self.count < MIN_LABELS
