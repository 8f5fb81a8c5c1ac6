"""Tell a credential by its own shape, whatever name it stands under."""

import re

# How the tokens of well-known services start, with enough of the rest to tell them from words.
_KNOWN = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z2-7]{16}(?![A-Za-z0-9])"
    r"|(?:gh[pousr]|npm|hf|gsk|whsec|lin_api|do[opr]_v1|shp(?:at|ss|ca|pa)|[sr]k_(?:live|test))"
    r"_[A-Za-z0-9]{24,}"
    r"|(?:github_pat_|gl(?:pat|dt|rt|ptt|cbt|oas|sa)[-_](?=[a-z_-]*+[A-Z\d])|rmsh_|dckr_pat_"
    r"|pypi-AgE|AIza|GOCSPX-|sk-(?:ant|proj|svcacct)-|xox[abeoprs]-\d|xapp-\d|eyJ[A-Za-z0-9])"
    r"[\w-]{16,}"
    r")",
    re.ASCII,
)
# The characters of hexadecimal, base32 and both kinds of base64, unless they are a 64-bit number.
_RUN = re.compile(r"(?<![\w+/-])(?!-?0x\w{1,24}\b)[\w+/-]{20,}", re.ASCII)
# These find out whether there is one several times sooner.
_RUN_BYTES, _SHORTEST_RUN = re.sub(rb"[\w+/-]", b"w", bytes(range(256))), b"w" * 20
_HEXADECIMAL = re.compile(
    r"(?i)(?<![a-z\d])(?:(?:0x)?(?=\d*+[a-f])[\da-f]{32,}"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?![a-z\d])"
)
_PRIVATE_KEY = re.compile(r"(?<=PRIVATE KEY-----)(?>[^-]|-(?!----)){40,20000}+(?=-----END)")
_BASE64 = re.compile(r"(?<!\\)[A-Za-z0-9+/]{16,}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_UNBROKEN = re.compile(r"[A-Za-z0-9]{20,}")
_DIGITS = re.compile(r"\d+")
_MIN_DISTINCT = 8


def without_known_tokens(text: str, stand_in: str) -> str:
    return _KNOWN.sub(stand_in, text)


def without_tokens(text: str, stand_in: str) -> str:
    """Also without what only looks random, which takes in hashes and generated ids."""
    if "PRIVATE KEY-----" in text:
        text = _PRIVATE_KEY.sub(lambda body: _BASE64.sub(stand_in, body[0]), text)
    if _SHORTEST_RUN not in text.encode("ascii", "replace").translate(_RUN_BYTES):
        return text
    return _RUN.sub(lambda run: _cleared(run[0], stand_in), text)


def _cleared(run: str, stand_in: str) -> str:
    def if_varied(found: re.Match[str]) -> str:
        return stand_in if len(set(found[0])) >= _MIN_DISTINCT else found[0]

    def if_random(found: re.Match[str]) -> str:
        return stand_in if _is_random(found[0]) else found[0]

    if _is_random(run):
        return stand_in
    run = _HEXADECIMAL.sub(if_varied, without_known_tokens(run, stand_in))
    return _UNBROKEN.sub(if_random, run)


def _is_random(run: str) -> bool:
    """Names are made of words. Random text changes its kind of character every few places."""
    pieces = _PIECE.findall(run)
    size = sum(map(len, pieces))
    if len(run) - size > len(run) / 7 or len(set(run)) < _MIN_DISTINCT:
        return False
    if run.islower() or run.isupper():
        return size == len(run) and len(_DIGITS.findall(run)) >= max(4, size / 9)
    return size < 2.8 * len(pieces)
