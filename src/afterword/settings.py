"""The environment's settings. `make reference` copies their docstrings into the manual."""

from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from afterword.core.errors import InputError, Problem

DEFAULT_PORT = 8400


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="AFTERWORD_", env_ignore_empty=True, use_attribute_docstrings=True
    )

    home: Path = Field(default_factory=lambda: user_data_path("afterword", appauthor=False))
    """The data folder. By default it is `afterword` in the platform's folder for user data, such as
    `~/.local/share/afterword`."""
    database_url: SecretStr | None = None
    """A `postgresql://` address, which needs the `postgres` extra. Without one, the data is in SQLite, in
    the data folder."""
    secret_key: SecretStr | None = None
    """The secret that signs logins and encrypts stored keys. Without one, `secret.key` in the data folder
    is made and used."""
    judge: str = "local"
    """The model that reads conversations, as `PROVIDER:MODEL`. `local` is the embedded judge, and `none`
    leaves only what code decides."""
    judge_url: str | None = None
    """The base URL of the judge's API, if it is not the provider's own."""
    judge_key: SecretStr | None = None
    """The judge's API key."""
    judge_concurrency: int = Field(default=64, ge=1)
    """How many calls each worker may have in flight to each hosted judge. Give all workers the same value.
    A sixteenth is kept for live conversations."""
    judge_timeout: float = Field(default=120, gt=0)
    """Seconds to wait for a hosted judge's answer."""
    drain_seconds: float = Field(default=25, ge=0)
    """Seconds that a stopping server waits for running work."""
    url: str = f"http://127.0.0.1:{DEFAULT_PORT}"
    """The server's public address. Links start with it, and the client and the commands send to it. If it
    is unset, links use the address on the Alerts page, or else the one where `serve` listens."""
    trusted_proxies: Annotated[list[IPv4Network | IPv6Network], NoDecode] = [
        IPv4Network("127.0.0.0/8"),
        IPv6Network("::1"),
    ]
    """The addresses or networks of the proxies that may say who a visitor is, separated by commas."""
    api_key: SecretStr | None = None
    """The API key that the client and the commands send to the server."""
    log_format: Literal["json", "text"] | None = None
    """`json` or `text`. By default the log is text on a terminal, and JSON elsewhere."""
    trace_quiet_seconds: float = Field(default=30, gt=0)
    """Seconds without a new span, after which a traced conversation counts as finished."""
    idle_seconds: float = Field(default=3600, gt=0, le=365 * 24 * 3600)
    """Seconds of silence after which a conversation that was left `active` is completed and graded, to
    within a minute."""
    audit_days: int = Field(
        default=2557,
        ge=0,
        le=36_500,
        description="How many days the audit log keeps an entry: 180 or more, or 0 for ever.",
    )
    history_days: int = Field(
        default=365,
        ge=0,
        le=36_500,
        description="How many days old test runs, sent alerts and product events are kept. 0 is for ever.",
    )
    span_days: int = Field(
        default=90,
        ge=0,
        le=36_500,
        description="How many days a conversation's raw spans are kept after the last of them arrived. "
        "0 keeps them as long as the conversation.",
    )
    siem_backlog: int = Field(
        default=1_000_000,
        ge=0,
        description="How many events may wait for one SIEM destination: 1,000 or more, or 0 for no limit.",
    )
    topics: bool = True
    """`off` stops the sorting of conversations into topics, and the download of its model."""
    names_model: str = "en_core_web_sm"
    """The spaCy model that finds names to redact."""
    slack_token: SecretStr | None = None
    """The bot token for Slack alerts, in place of one saved on the Alerts page."""
    slack_url: str = "https://slack.com/api"
    """The base URL of Slack's Web API."""

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @field_validator("audit_days", "siem_backlog")
    @classmethod
    def _not_too_little(cls, value: int, field: ValidationInfo) -> int:
        """Refuse a likely slip, such as years given for days, since what it deletes would not come back."""
        least = 180 if field.field_name == "audit_days" else 1_000
        if 0 < value < least:
            raise ValueError(f"should be at least {least:,}, or 0 for no limit")
        return value

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _networks(cls, given: object) -> object:
        return list(map(ip_network, given.replace(",", " ").split())) if isinstance(given, str) else given

    @field_validator("url", "judge_url", "slack_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url and not url.startswith(("http://", "https://")):
            raise ValueError("should start with http:// or https://")
        return url and url.rstrip("/")


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = (
            Problem(f"AFTERWORD_{str(item['loc'][0]).upper()}", item["msg"].removeprefix("Value error, "))
            for item in error.errors()
        )
        raise InputError(*problems) from None
