"""How to reach Kafka, read from `REPOMESH_BUS_*` variables."""

import re
import ssl
from typing import Literal

from faststream.security import BaseSecurity, SASLPlaintext, SASLScram256, SASLScram512
from pydantic import Field, FilePath, SecretStr
from pydantic_settings import SettingsConfigDict

from graphcore.environment import FromEnvironment
from graphcore.errors import RepomeshError

_MECHANISMS = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}
_URL = re.compile(r"(?:(?P<scheme>kafkas?)://)?(?P<servers>[\w.:,\[\]-]+)/?")


class BusSettings(FromEnvironment):
    model_config = SettingsConfigDict(env_prefix="REPOMESH_BUS_")

    url: SecretStr | None = None
    # Put before every topic and group, for installations that share a cluster.
    prefix: str = Field(default="", pattern=r"^[A-Za-z0-9._-]*$")
    partitions: int = Field(default=12, ge=1)
    # How long a killed replica keeps its partitions.
    session_seconds: float = Field(default=30, gt=0)
    ca_file: FilePath | None = None
    cert_file: FilePath | None = None
    key_file: FilePath | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "SCRAM-SHA-512"
    username: str | None = None
    password: SecretStr | None = None

    def servers(self) -> list[str]:
        return self._address()["servers"].split(",")

    def security(self) -> BaseSecurity:
        context = None
        if self._address()["scheme"] == "kafkas":
            context = ssl.create_default_context(cafile=self.ca_file)
            if self.cert_file:
                context.load_cert_chain(self.cert_file, self.key_file)
        elif self.ca_file or self.cert_file:
            raise RepomeshError("Certificates are set, so REPOMESH_BUS_URL must be kafkas://...")
        if self.username and self.password:
            password = self.password.get_secret_value()
            return _MECHANISMS[self.sasl_mechanism](self.username, password, ssl_context=context)
        if self.username or self.password:
            raise RepomeshError("Set both REPOMESH_BUS_USERNAME and REPOMESH_BUS_PASSWORD.")
        return BaseSecurity(ssl_context=context)

    def _address(self) -> re.Match[str]:
        if found := _URL.fullmatch(self.url.get_secret_value() if self.url else ""):
            return found
        raise RepomeshError(
            "Set REPOMESH_BUS_URL to kafka://HOST:PORT[,HOST:PORT], or kafkas://... for TLS. "
            "A password goes in REPOMESH_BUS_PASSWORD."
        )
