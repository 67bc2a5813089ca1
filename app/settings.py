"""The operator's settings, from SOMALAB_* environment variables."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SOMALAB_", env_ignore_empty=True, hide_input_in_errors=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("somalab", appauthor=False))
    database_url: SecretStr | None = None
    lessons_dir: Path | None = None

    def prepare_database_url(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        folder = self.data_dir.expanduser()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return URL.create("sqlite", database=str(folder / "somalab.db")).render_as_string()
