"""Template filters that show credits with their worth in dollars."""

from django import template

from afterword.server.setup.usage import credits

register = template.Library()
register.filter("credits", credits.in_words)
register.filter(credits.in_dollars)
