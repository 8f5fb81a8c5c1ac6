"""The base of each part's own settings, which are read from `REPOMESH_*` variables."""

from pydantic_settings import BaseSettings, SettingsConfigDict


class FromEnvironment(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="REPOMESH_", env_ignore_empty=True, hide_input_in_errors=True
    )
