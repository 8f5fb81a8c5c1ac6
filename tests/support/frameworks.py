"""What the framework rules find in a repository held in a dict, as lines of text."""

from textwrap import dedent

from graphcore.facts.services import HttpCall, Lead, Route
from graphcore.facts.text import Hole, HoleKind
from graphcore.identity.services import port_key
from repomesh_scanner.code.languages import is_source
from repomesh_scanner.frameworks.placing import facts_in
from repomesh_scanner.linking.tree import Tree
from tests.support.linking import DictFiles
from tests.support.look_alikes import with_look_alikes


def spelled(value):
    """A text with `${ENV}`, `#{config}`, `@{constant}` and `{}`, and defaults after `=`."""

    def part_of(part):
        if not isinstance(part, Hole):
            return part
        if part.kind is HoleKind.UNKNOWN:
            return "{}"
        default = "" if part.default is None else f"={spelled(part.default)}"
        mark = {HoleKind.ENV: "$", HoleKind.CONFIG: "#", HoleKind.CONSTANT: "@"}[part.kind]
        return f"{mark}{{{part.name}{default}}}"

    return "".join(map(part_of, value))


def facts_of(files):
    """Each (path, fact). A failure of the rules fails the test."""
    tree = Tree(DictFiles({p: dedent(c) for p, c in files.items()}, "github.com/acme/app"))
    found = {path: facts_in(tree, path) for path in files if is_source(path)}
    assert [blind for facts in found.values() for blind in facts.blind] == []
    return [(path, fact) for path, facts in found.items() for fact in facts.provides + facts.uses]


def ruled(uses):
    return [use for use in uses if not isinstance(use.traits, Lead)]


def described(fact):
    traits = fact.traits
    if isinstance(traits, HttpCall):
        verb = "reads" if traits.weak else f"calls {traits.method or '*'}"
        return f"{verb} {spelled(traits.url)}"
    if isinstance(traits, Lead):
        return f"reads {spelled(traits.text)}"
    if isinstance(traits, Route):
        target = f" to {spelled(traits.forwards_to)}" if traits.forwards_to else ""
        return f"serves {traits.method or '*'} {spelled(traits.path)}{target}"
    return f"listens {spelled(traits.text)}" if fact.key.startswith(port_key("")) else None


def http_of(files):
    """A set such as {"serves GET /a", "calls POST ${URL}/b", "reads ${URL}", "listens 80"}."""
    with with_look_alikes({path: dedent(source) for path, source in files.items()}):
        facts = facts_of(files)
    return {line for _, fact in facts if (line := described(fact))}
