"""Settings that every process shares, read from `REPOMESH_*` variables."""

import os
from pathlib import Path

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


def _default_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "repomesh"


class FromEnvironment(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="REPOMESH_", env_ignore_empty=True, hide_input_in_errors=True
    )


class Settings(FromEnvironment):
    home: Path = Field(default_factory=_default_home)
    database_url: SecretStr | None = None
    bus_url: SecretStr | None = None
    # The folder of the PostgreSQL programs that the embedded store runs. Found by itself if unset.
    postgres_bin: Path | None = None
    # The organisation that local commands act in.
    organisation: str = "default"
    # A server that questions and decisions go to instead of the store, and the token for it.
    url: str | None = None
    token: SecretStr | None = None
    workers: int | None = Field(default=None, ge=1)

    @field_validator("home")
    @classmethod
    def _expanded(cls, home: Path) -> Path:
        """No shell stands between an agent's settings file and this process."""
        return home.expanduser()
