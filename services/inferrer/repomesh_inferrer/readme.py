"""The start of a repository's README, with nothing in it that looks like a secret."""

import asyncio
import os
import re
from pathlib import Path

import webencodings

from graphcore.facts.redaction import TOKEN
from graphcore.facts.secrets import is_secret_name
from graphcore.facts.tokens import without_tokens
from graphcore.model import Repo
from graphcore.store import Pool
from graphcore.store.texts import load_text, load_tree

MAX_CHARACTERS = 4000
MAX_BYTES = 32 * 1024

_README = re.compile(r"readme(\.(md|markdown|rst|txt|adoc))?", re.IGNORECASE)
# Comments, badges and pictures: a reader does not see them, or learns nothing from them.
_NOISE = re.compile(r"<!--.*?(?:-->|\Z)|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)", re.DOTALL)
_KEY_BLOCK = re.compile(r"-----BEGIN .*?(?:-----END [^\n]*|\Z)", re.DOTALL)
_URL_SECRETS = re.compile(r"(?<=://)\S{0,500}@|(?<=\w)\?[\w.-]{1,100}=\S*")
_SETTING = re.compile(
    r"(?<![\w.-])(?:--([\w-]{1,80})[ =]|([\w.-]{1,80})[\"'`*]{0,2}[ \t]{0,20}[:=|])"
)
_TOKEN = re.compile(rf"{TOKEN.pattern}|(?<=Bearer )\S+")
_HIDDEN = "[hidden]"


async def readme_excerpt(pool: Pool, repo: Repo) -> str:
    """Empty where no text is at hand, as for a bare repository."""
    content = None
    if repo.local_path:
        content = await asyncio.to_thread(_from_folder, Path(os.fsdecode(repo.local_path)))
    else:
        entries = (await load_tree(pool, repo.id)).entries
        if name := min(filter(_README.fullmatch, entries), default=None):
            content = await load_text(pool, repo.id, entries[name].blob_id)
    return excerpt(content or b"")


def excerpt(content: bytes) -> str:
    text = webencodings.decode(content[:MAX_BYTES], "utf-8")[0]
    text = _URL_SECRETS.sub("", _KEY_BLOCK.sub(_HIDDEN, _NOISE.sub("", text)))
    text = _TOKEN.sub(_HIDDEN, without_tokens(text, _HIDDEN))
    lines = (_without_secret(line).strip() for line in text.splitlines())
    return "\n".join(filter(None, lines))[:MAX_CHARACTERS]


def _without_secret(line: str) -> str:
    for setting in _SETTING.finditer(line):
        if is_secret_name(setting[1] or setting[2]):
            return line[: setting.end()] + _HIDDEN
    return line


def _from_folder(folder: Path) -> bytes | None:
    try:
        for path in sorted(folder.iterdir()):
            if _README.fullmatch(path.name) and path.is_file() and not path.is_symlink():
                with path.open("rb") as file:
                    return file.read(MAX_BYTES)
    except OSError:
        # The folder may be on the machine that scanned it, and not on this one.
        pass
    return None
