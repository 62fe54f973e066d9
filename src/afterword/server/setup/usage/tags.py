"""Template filters that show credits with their worth in dollars."""

from django import template

from afterword.judge.spec import JudgeSpec
from afterword.server.setup.usage import credits

register = template.Library()
register.filter(credits.in_dollars)


@register.filter("credits")
def in_credits(number: int, judges: str | list[str] = "") -> str:
    """Write credits with their dollars. The embedded judge's count towards the limit, but cost nothing."""
    names = [judges] if isinstance(judges, str) else judges
    if names and all(JudgeSpec(name).is_embedded for name in names):
        return f"{number:,} credit{'' if number == 1 else 's'} (free of charge)"
    return credits.in_words(number)
