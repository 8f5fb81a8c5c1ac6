"""Addresses inside the organisation, as any file writes them."""

import re
from collections.abc import Iterator

from graphcore.addresses import is_public
from graphcore.facts.secrets import is_secret_name, without_secrets
from graphcore.facts.text import UNKNOWN, Text, text

_HOST = r"(?:[A-Za-z][\w-]*+(?>\.[A-Za-z][\w-]*+)*+|\d++(?:\.\d++){3})"
_PATH = r"(?:/[\w./-]*+)?"
_ADDRESS = re.compile(
    rf"(?<![\w+])(?P<scheme>(?:https?|wss?|lb|h2c|grpcs?|https\+http|dns|discovery):///?)"
    rf"(?:[^\s/@\"']*+@)?(?P<host>{_HOST})(?<![_-])(?P<rest>(?::\d{{2,5}})?{_PATH})"
    rf"|(?<![^\s\"'`=>,])(?P<bare>{_HOST}):(?P<port>\d{{2,5}}{_PATH})(?![^\s\"'`;,<])"
)
# As two arguments or fields, in either order.
_LOCAL_PORT = re.compile(
    r"""["'](?:localhost|127\.0\.0\.1)["']\)?[,.]\s*(?:\w*[pP]ort\W{1,3})?(\d{4,5})\b"""
    r"""|\b(\d{4,5})\)?[,.]\s*(?:\w*[hH]ost\w*\W{1,3})?["'](?:localhost|127\.0\.0\.1)["']"""
)
_LOGIN = re.compile(r"(?i)basic|cred|login|passw|secret|token|key|header|auth\W{0,3}[=:(]")
_PATH_BESIDE = re.compile(rf"""["'](?=/)({_PATH})""")


def addresses_in(line: str) -> Iterator[tuple[int, Text]]:
    """Each with its position. A path that the line goes on to build is cut at its last slash."""
    for found in _ADDRESS.finditer(line) if ":" in line else ():
        host = (found["host"] or found["bare"]).lower()
        if is_public(host) or host == "0.0.0.0" or (found["bare"] and _is_a_login(line, found)):
            continue
        scheme = re.sub(r"(dns|discovery):/*|(?<=//)/", "", found["scheme"] or "")
        rest = found["rest"] if found["host"] else f":{found['port']}"
        if "/" in rest and line.startswith((*"${%#<",), found.end()):
            rest = rest.rpartition("/")[0]
        has_open_port = not rest and line.startswith(":", found.end())
        written = text(f"{scheme}{host}{rest}", *((":", UNKNOWN) if has_open_port else ()))
        yield found.start(), without_secrets(written)
    for found in _LOCAL_PORT.finditer(line) if "localhost" in line or "127." in line else ():
        path = _PATH_BESIDE.search(line, found.end())
        yield (
            found.start(),
            without_secrets((f"localhost:{found[1] or found[2]}{path[1] if path else ''}",)),
        )


def _is_a_login(line: str, found: re.Match[str]) -> bool:
    """`admin:12345` has the shape of a host and a port."""
    before = line[max(found.start() - 80, 0) : found.start()]
    return is_secret_name(found["bare"]) or bool(_LOGIN.search(before))
