"""The git hosts that the operator configured, as `REPOMESH_HOSTS__NAME__FIELD` variables."""

from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, SecretStr, model_validator
from pydantic_settings import NoDecode, SettingsConfigDict

from graphcore.environment import FromEnvironment
from graphcore.identity.urls import canonical_url


def _as_list(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _stripped(value: object) -> object:
    """A secret that was read from a file often ends in a line end."""
    return value.strip() or None if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_as_list)]
Secret = Annotated[SecretStr | None, BeforeValidator(_stripped)]


class HostConfig(BaseModel):
    """One organisation's access to one host."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    kind: Literal["github", "gitlab", "gitea", "forgejo", "git"]
    url: str
    # Only where the API is not at its usual place beside `url`.
    api_url: str | None = None
    organisation: str = "default"
    # The owners or groups that may be read. With none, all that the credentials reach.
    owners: Words = ()
    token: Secret = None
    # For plain git over HTTP.
    username: str = "git"
    ssh_key_file: Path | None = None
    app_id: str | None = None
    installation_id: int | None = None
    private_key: Secret = None
    webhook_secret: Secret = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        schemes = ("https", "http", "ssh", "git") if self.kind == "git" else ("https", "http")
        for url in map(urlsplit, filter(None, (self.url, self.api_url))):
            if url.scheme not in schemes or not url.hostname or url.port == 0:
                raise ValueError(f"a URL must begin with {' or '.join(s + '://' for s in schemes)}")
            if url.password or (url.username and url.scheme != "ssh"):
                raise ValueError("credentials go in TOKEN, not in the URL")
        token = self.token.get_secret_value() if self.token else ""
        if not (token.isascii() and token.isprintable()):
            raise ValueError("TOKEN holds a character that no token has")
        app = (self.app_id, self.installation_id, self.private_key)
        if any(app) and (self.kind != "github" or not all(app)):
            raise ValueError("a GitHub App needs APP_ID, INSTALLATION_ID and PRIVATE_KEY")
        return self

    @property
    def address(self) -> str:
        """What the host's own ids are unique within."""
        return self.url.lower().partition("://")[2].rstrip("/")

    def url_of(self, path: str) -> str:
        """The canonical URL of an owner or a repository on this host."""
        return canonical_url(f"{self.url.rstrip('/')}/{path}") or ""

    def path_of(self, url: str) -> str | None:
        """The path on this host of a canonical URL, if these credentials may be used for it."""
        root = self.url_of("x").removesuffix("x")
        path = url.removeprefix(root)
        if path == url or {"", ".", ".."} & set(path.split("/")):
            return None
        owners = tuple(f"{owner.strip('/').lower()}/" for owner in self.owners)
        return path if f"{path}/".startswith(owners or "") else None


class HostSettings(FromEnvironment):
    model_config = SettingsConfigDict(env_nested_delimiter="__")

    hosts: dict[str, HostConfig] = {}
    redis_url: SecretStr | None = None
