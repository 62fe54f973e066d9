"""The environment's settings."""

from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from afterword.core.errors import InputError, Problem

DEFAULT_PORT = 8400


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="AFTERWORD_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("afterword", appauthor=False))
    database_url: SecretStr | None = None
    secret_key: SecretStr | None = None
    judge: str = "local"
    judge_url: str | None = None
    judge_key: SecretStr | None = None
    judge_concurrency: int = Field(default=64, ge=1)
    judge_timeout: float = Field(default=120, gt=0)
    drain_seconds: float = Field(default=25, ge=0)
    url: str = f"http://127.0.0.1:{DEFAULT_PORT}"
    trusted_proxies: Annotated[list[IPv4Network | IPv6Network], NoDecode] = [
        IPv4Network("127.0.0.0/8"),
        IPv6Network("::1"),
    ]
    api_key: SecretStr | None = None
    log_format: Literal["json", "text"] | None = None
    trace_quiet_seconds: float = Field(default=30, gt=0)
    idle_seconds: float = Field(default=3600, gt=0, le=365 * 24 * 3600)
    topics: bool = True
    names_model: str = "en_core_web_sm"
    slack_token: SecretStr | None = None
    slack_url: str = "https://slack.com/api"

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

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
