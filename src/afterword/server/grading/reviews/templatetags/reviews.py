from django import template

from afterword.core.statistics.agreement import MIN_LABELS

register = template.Library()


@register.filter
def share(value: float | None) -> str:
    """Format a percentage, with a decimal near 0% and 100% so that rare cases stay visible."""
    if value is None:
        return "–"
    return f"{value:.1%}" if 0 < value < 0.01 or 0.99 < value < 1 else f"{value:.0%}"


@register.filter
def is_enough(count: int) -> bool:
    """Tell whether this many answers are enough to show a percentage of them."""
    return count >= MIN_LABELS
