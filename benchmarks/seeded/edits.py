"""Load the edits, and make one in a checkout."""

import re
import tomllib
from pathlib import Path

from benchmarks.workspaces import git

EDITS = Path(__file__).with_name("edits.toml")


def load_edits():
    """By the name of each workspace."""
    return tomllib.loads(EDITS.read_text(encoding="utf-8"))


def apply(edit, checkout):
    """A step that changes nothing is an error: it would pass for a harmless edit."""
    for action, *arguments in edit["steps"]:
        if not _ACTIONS[action](checkout, *arguments):
            raise ValueError(f"{edit['what']}: {action} {arguments} changes nothing")


def undo(checkout):
    git(checkout, "checkout", "-q", "--", ".")
    git(checkout, "clean", "-fdq")


def _files(checkout, glob):
    return sorted(path for path in checkout.glob(glob) if ".git" not in path.parts)


def _substitute(checkout, glob, pattern, replacement):
    changed = False
    for path in _files(checkout, glob):
        before = path.read_bytes()
        after = re.sub(pattern.encode(), replacement.encode(), before)
        if after != before:
            changed = path.write_bytes(after) is not None
    return changed


def _rename(checkout, glob, old, new):
    """A whole word, in files and in their names."""
    for path in _files(checkout, glob):
        if path.stem == old:
            path.rename(path.with_stem(new))
    return _substitute(checkout, glob, rf"\b{old}\b", new)


def _delete(checkout, glob):
    return [path.unlink() for path in _files(checkout, glob)]


def _extract(checkout, glob, pattern, name, template):
    """Cut what matches out of a file, and put it for `%s` into a new file beside it."""
    (path,) = _files(checkout, glob)
    text = path.read_text(encoding="utf-8")
    if found := re.search(pattern, text):
        path.write_text(text.replace(found[0], ""), encoding="utf-8")
        path.with_name(name).write_text(template.replace("%s", found[0]), encoding="utf-8")
    return found


def _reformat(checkout, glob):
    """Put each parameter of a definition on its own line, add blank lines, and use CRLF."""

    def spread(found):
        return found[1] + b"\n        " + found[2].replace(b", ", b",\n        ") + b")"

    definition = rb"(?m)^(\s*(?:def|func|function|public|pub fn) [^\n\"'=]*?\()([\w ,:.*<>]+)\)"
    for path in (paths := _files(checkout, glob)):
        text = re.sub(definition, spread, path.read_bytes().replace(b"\r\n", b"\n"))
        path.write_bytes(text.replace(b"\n\n", b"\n\n\n").replace(b"\n", b"\r\n"))
    return paths


_ACTIONS = {
    "substitute": _substitute,
    "rename": _rename,
    "delete": _delete,
    "extract": _extract,
    "reformat": _reformat,
}
