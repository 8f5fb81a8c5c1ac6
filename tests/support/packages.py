"""Short forms of what the package readers say of a repository held in a dict."""

from graphcore.identity.keys import split_key
from repomesh_scanner.readers.catalog import readers_for
from tests.support.linking import link_repo


def required(files, path=None, **options):
    """`LINE NAME [VERSION] [(SCOPE)] [<- URL[//FOLDER] or local]` for each use in one file."""
    uses = link_repo(files, **options)[path or next(iter(files))].uses
    packages = (use for use in uses if use.via != "symbol")
    return [_describe(use) for use in sorted(packages, key=lambda use: use.line)]


def published(files, **options):
    """`NAME [VERSION] [private]` for each package."""
    return [
        _words(split_key(fact.key)[1], fact.version, fact.traits.private and "private")
        for facts in link_repo(files, **options).values()
        for fact in facts.provides
        if fact.via == "package"
    ]


def blind_lines(files, path=None):
    return [blind.line for blind in link_repo(files)[path or next(iter(files))].blind]


def reading_of(path, text):
    return readers_for(path)[0].read(text.encode())


def _describe(use):
    traits = use.traits
    source = traits and (
        "local" if traits.local else "//".join(filter(None, (traits.url, traits.folder)))
    )
    scope = use.scope != "runtime" and f"({use.scope})"
    name = split_key(use.key)[1]
    return _words(str(use.line), name, use.version, scope, source and f"<- {source}")


def _words(*words):
    return " ".join(filter(None, words))
