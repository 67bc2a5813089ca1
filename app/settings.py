"""The operator's settings, from SOMALAB_* environment variables."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.store.database import sqlite_url


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SOMALAB_", env_ignore_empty=True, hide_input_in_errors=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("somalab", appauthor=False))
    database_url: SecretStr | None = None
    dask_scheduler: str | None = None
    processes: int = Field(default_factory=lambda: min(os.process_cpu_count() or 1, 4), ge=0)
    lessons_dir: Path | None = None
    root_path: str = Field("", pattern=r"^(/[\w~-][\w.~-]*)*/?$")
    access_code: SecretStr | None = Field(None, min_length=8)
    log_requests: bool = False
    workspace_mb: PositiveFloat = 1000
    total_mb: PositiveFloat = 20_000
    requests_per_minute: PositiveInt = 30_000
    address_requests_per_minute: PositiveInt = 120_000
    address_sockets: PositiveInt = 600
    sockets: PositiveInt = 800  # with the rest, within the 1,024 open files that a process is often allowed

    @field_validator("root_path")
    @classmethod
    def _without_last_slash(cls, path: str) -> str:
        return path.removesuffix("/")

    @field_validator("database_url")
    @classmethod
    def _of_a_known_database(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not re.match(r"(postgres|postgresql|sqlite)(\+\w+)?://", url.get_secret_value()):
            raise ValueError("it should be like postgresql://user:password@host/name")
        return url

    def prepare_database_url(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        folder = self.data_dir.expanduser()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return sqlite_url(folder / "somalab.db")
