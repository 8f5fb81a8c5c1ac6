"""The code graph of a repository held in a dict, as lines of text."""

from textwrap import dedent

from graphcore.code.model import FILE
from graphcore.identity.symbols import split_symbol_key
from tests.support.linking import link_repo


def linked(files):
    return link_repo({p: dedent(c) if isinstance(c, str) else c for p, c in files.items()})


def code_of(files, path):
    return linked(files)[path].code


def edges_of(files, path):
    """A set of `SOURCE KIND TARGET`. A target is `path:name`, or an outside import path."""
    code = code_of(files, path)
    return {
        " ".join(
            (
                "file" if owner == FILE else code.symbols[owner].name,
                edge.kind,
                f"{edge.path}:{edge.name}".rstrip(":")
                if edge.path
                else split_symbol_key(edge.name)[1],
            )
        )
        for edge in code.edges
        for owner, _ in edge.sites()
    }
