"""The settings of inference, which the api and the inferrer both read."""

from typing import Literal

from pydantic import Field, HttpUrl, SecretStr
from pydantic_settings import SettingsConfigDict

from graphcore.environment import FromEnvironment

# A run that has not ended by then has failed, and frees its repository.
LEASE_SECONDS = 900

NOT_CONFIGURED = "No model is configured. The operator sets REPOMESH_INFERENCE_MODEL."


class InferenceSettings(FromEnvironment):
    model_config = SettingsConfigDict(env_prefix="REPOMESH_INFERENCE_")

    model: str | None = None
    protocol: Literal["openai", "anthropic"] = "openai"
    # The protocol's own service if unset.
    url: HttpUrl | None = None
    api_key: SecretStr | None = None
    # For one attempt, in seconds.
    timeout: float = Field(default=120, gt=0, le=600)
    max_tokens: int = Field(default=8192, ge=1)
    # Above 1, nothing is promoted.
    auto_promote_threshold: float = Field(default=0.9, ge=0)
