"""What is taken out of source text before it is kept or shown."""

import re

from graphcore.facts.secrets import is_secret_name
from graphcore.identity.urls import without_credentials

# Configuration is often written as code: settings.py, config/database.php, app.config.ts.
_CONFIGURATION = re.compile(
    r"(?i)(^|[/._-])(conf|configs?|settings|secrets?|credentials?|env|environments?)[/._-]"
)
_URL = re.compile(r"://[^\s\"'`<>]+")
_PARAMETER = re.compile(r"(?<=[?&;])([\w.-]+)=[\w%][^&;#]*")
# A long run of letters and digits, such as the end of a webhook's URL.
_TOKEN = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*+\d)[A-Za-z0-9]{20,}")


def is_configuration(path: str) -> bool:
    return bool(_CONFIGURATION.search(path))


def without_url_secrets(content: bytes) -> bytes:
    """Every line keeps its number."""

    def parameter(found: re.Match[str]) -> str:
        is_secret = is_secret_name(found[1]) or found[1] == "sig"
        return f"{found[1]}=HIDDEN" if is_secret else found[0]

    def url(found: re.Match[str]) -> str:
        return _TOKEN.sub("HIDDEN", _PARAMETER.sub(parameter, without_credentials(found[0])))

    # Latin-1 carries any bytes through unchanged.
    return _URL.sub(url, content.decode("latin-1")).encode("latin-1")
