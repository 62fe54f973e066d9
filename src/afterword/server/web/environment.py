"""The environment's settings, as the server's features see them."""

from typing import Any

from django.conf import settings
from django.urls import reverse

from afterword.settings import Settings


def environment() -> Settings:
    configured: Settings = settings.AFTERWORD
    return configured


def public_url(route: str, *args: Any, **query: str) -> str:
    return environment().url + reverse(route, args=args, query=query)
