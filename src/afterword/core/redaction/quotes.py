"""Finds a quote that was taken from redacted text in the text as it is stored."""

from afterword.core.redaction.kinds import PLACEHOLDER, Span


def locate(quote: str, text: str) -> Span | None:
    """A placeholder matches anything. Where one starts or ends the quote, the span leaves it out."""
    if (at := text.find(quote)) >= 0:
        return at, at + len(quote)
    start, end = None, 0
    for piece in PLACEHOLDER.split(quote):
        # In JSON, a placeholder for a number has brought quotation marks with it.
        if piece := piece.strip('"'):
            if (at := text.find(piece, end)) < 0:
                return None
            start, end = at if start is None else start, at + len(piece)
    return (0, len(text)) if start is None else (start, end)
