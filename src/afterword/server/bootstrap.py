"""Opens the installation: its data folder, its secret, Django and the database."""

import secrets
from pathlib import Path

import django
from django.conf import settings as django_config
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError
from filelock import FileLock

from afterword.core.errors import InputError
from afterword.server.config import django_settings
from afterword.settings import Settings


def open_installation(settings: Settings) -> None:
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Two commands may meet a new or outdated installation at the same moment.
        with FileLock(settings.home / "setup.lock"):
            django_config.configure(**django_settings(settings, _secret_key(settings)))
            if not settings.database_url:
                (settings.home / "afterword.sqlite3").touch(mode=0o600)
            django.setup()
            call_command("migrate", verbosity=0)
    except OSError as error:
        raise InputError.at("AFTERWORD_HOME", f"{settings.home} cannot be used: {error.strerror}") from None
    except ImproperlyConfigured as error:
        advice = f"{error}. For PostgreSQL, install afterword[postgres]."
        raise InputError.at("AFTERWORD_DATABASE_URL", advice) from None
    except DatabaseError as error:
        raise InputError.at("The database cannot be opened", str(error)) from None


def _secret_key(settings: Settings) -> str:
    if settings.secret_key:
        return settings.secret_key.get_secret_value()
    path: Path = settings.home / "secret.key"
    path.touch(mode=0o600)
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(48))
    return path.read_text().strip()
