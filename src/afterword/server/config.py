"""Django's settings, derived from ours."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from afterword.core.errors import InputError
from afterword.server import folder, logs
from afterword.settings import Settings

MAX_REQUEST_BYTES = 100_000_000

# Each app may import only the apps listed before it. `make lint` checks that.
APPS = {
    "platform": ["web", "tasks", "accounts", "audit", "sso", "events"],
    "setup": ["judges", "agents", "mappings", "redaction", "rubrics", "gallery", "usage"],
    "ingest": ["conversations", "traces"],
    "grading": ["labels", "evaluations", "sampling", "reviews", "teaching", "trials", "scorers"],
    "monitoring": ["alerts", "topics", "analytics", "issues", "exports"],
    "improvement": ["goldens", "comparisons", "reflections", "policy"],
    "integrations": ["sources"],
    "governance": ["compliance", "siem", "retention", "confirmations"],
    "admin": ["onboarding", "configuration", "operations"],
    "overview": ["home"],
}


def django_settings(settings: Settings, secret_key: str) -> dict[str, Any]:
    contrib = ["auth", "contenttypes", "humanize", "messages", "sessions", "staticfiles"]
    return {
        "AFTERWORD": settings,
        "SECRET_KEY": secret_key,
        # Links come from AFTERWORD_URL and never from the Host header, and every page needs a login.
        "ALLOWED_HOSTS": ["*"],
        "DATABASES": {"default": _database(settings)},
        "DEFAULT_AUTO_FIELD": "django.db.models.BigAutoField",
        "INSTALLED_APPS": [
            *(f"django.contrib.{name}" for name in contrib),
            "django.forms",
            "ninja",
            *(f"afterword.server.{group}.{app}" for group, apps in APPS.items() for app in apps),
        ],
        "MIDDLEWARE": [
            "afterword.server.platform.web.proxies.behind_proxy",
            "django.middleware.security.SecurityMiddleware",
            "whitenoise.middleware.WhiteNoiseMiddleware",
            "afterword.server.platform.database.pause.refuse_during_long_pause",
            "afterword.server.platform.web.middleware.page_headers",
            "afterword.server.platform.web.middleware.viewers_time_zone",
            "afterword.server.platform.web.submissions.keep_responses",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "afterword.server.body_limits.BodyLimitMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
            "afterword.server.platform.accounts.access.RoleMiddleware",
            "afterword.server.platform.web.submissions.RepeatMiddleware",
            "afterword.server.governance.confirmations.middleware.ConfirmationMiddleware",
            "afterword.server.governance.request_audit.middleware.AuditMiddleware",
        ],
        "ROOT_URLCONF": "afterword.server.urls",
        "TEMPLATES": [_TEMPLATES],
        "FORM_RENDERER": "afterword.server.platform.web.forms.Renderer",
        "STATIC_URL": "/static/",
        "WHITENOISE_USE_FINDERS": True,
        "WHITENOISE_MAX_AGE": 0,
        "AUTH_USER_MODEL": "accounts.User",
        "AUTH_PASSWORD_VALIDATORS": [
            {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
            for name in ("MinimumLength", "CommonPassword")
        ],
        "LOGIN_URL": "login",
        "SESSION_COOKIE_NAME": "afterword_session",
        "CSRF_COOKIE_NAME": "afterword_csrf",
        "CSRF_FAILURE_VIEW": "afterword.server.platform.web.unsaved.csrf_failure",
        **transport_settings(settings.url),
        "MESSAGE_STORAGE": "django.contrib.messages.storage.session.SessionStorage",
        "DATA_UPLOAD_MAX_MEMORY_SIZE": MAX_REQUEST_BYTES,
        "DATA_UPLOAD_MAX_NUMBER_FIELDS": 10_000,  # An agent may have 1,000 tools, with four fields each.
        "FILE_UPLOAD_HANDLERS": [
            "django.core.files.uploadhandler.MemoryFileUploadHandler",
            "afterword.server.platform.web.uploads.NamelessFileUploadHandler",
        ],
        "TIME_ZONE": "UTC",
        "USE_I18N": False,
        "LOGGING": logs.configuration(settings),
    }


def transport_settings(url: str) -> dict[str, Any]:
    https = url.startswith("https://")
    return {
        "SESSION_COOKIE_SECURE": https,
        "CSRF_COOKIE_SECURE": https,
        "CSRF_TRUSTED_ORIGINS": [url],
        "SECURE_SSL_REDIRECT": https,  # web/proxies.py says which requests came over plain HTTP.
        "SECURE_SSL_HOST": urlsplit(url).netloc,
        # Programs follow no redirect, or follow it without their body.
        "SECURE_REDIRECT_EXEMPT": [r"^(healthz|metrics)$", r"^(api/)?v1/(?!docs$)"],
        "SECURE_HSTS_SECONDS": 365 * 24 * 3600 if https else 0,
        # HSTS for subdomains, and preloading, would bind hosts that are not ours, and are hard to undo.
        "SILENCED_SYSTEM_CHECKS": ["security.W005", "security.W021"],
    }


def _database(settings: Settings) -> dict[str, Any]:
    if settings.database_url:
        return postgresql_database(settings.database_url.get_secret_value())
    return sqlite_database(folder.database(settings), "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")


def postgresql_database(url: str) -> dict[str, Any]:
    if not url.startswith(("postgresql://", "postgres://")):
        raise InputError.at("AFTERWORD_DATABASE_URL", "should start with postgresql://")
    if not find_spec("psycopg"):
        raise InputError.at("AFTERWORD_DATABASE_URL", "needs Afterword installed with its `postgres` extra.")
    try:
        database = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    except ValueError:
        advice = "cannot be read. In a password, write / ? # @ [ ] as %2F %3F %23 %40 %5B %5D."
        raise InputError.at("AFTERWORD_DATABASE_URL", advice) from None
    if not database["NAME"]:
        raise InputError.at("AFTERWORD_DATABASE_URL", "should end with the database's name, as in /afterword")
    options: Any = database.get("OPTIONS", {})
    return database | {"OPTIONS": {"connect_timeout": 10, **options}}


def sqlite_database(path: Path, pragmas: str) -> dict[str, Any]:
    return {
        "ENGINE": "afterword.server.platform.database",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction that reads and then writes must hold the lock from its start, or it fails.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": f"{pragmas}; PRAGMA secure_delete=ON",
        },
    }


_TEMPLATES = {
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "APP_DIRS": True,
    "OPTIONS": {
        "builtins": [
            "afterword.server.platform.web.tags",
            "afterword.server.setup.usage.tags",
            "django.contrib.humanize.templatetags.humanize",
            "django.templatetags.static",
        ],
        "context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ],
    },
}
