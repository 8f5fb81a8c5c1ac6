"""Gather what the rules find in a repository, and hand each file the facts that belong in it.

A finding may belong in another file than its site: that of the caller which gave a wrapper its
address, or that of a route's handler.
"""

from msgspec import Struct

from graphcore.facts import Blind, FileFacts, Provide, Use
from repomesh_scanner.code.languages import language_of, production_sources, reading_of
from repomesh_scanner.evaluator.core import Allowance, Evaluator, OutOfStepsError
from repomesh_scanner.frameworks import matching
from repomesh_scanner.frameworks.http.assembly import assembled
from repomesh_scanner.frameworks.http.named import rules_named_for
from repomesh_scanner.frameworks.matching import Placed
from repomesh_scanner.frameworks.messages.presumed.reading import presumed_in
from repomesh_scanner.frameworks.messages.presumed.settling import settled
from repomesh_scanner.frameworks.rules import Mounted, Presumed, Served
from repomesh_scanner.frameworks.triggers import rules_for
from repomesh_scanner.linking.tree import ContentLostError, Tree, kept_query, query
from repomesh_scanner.sources import SourceError


class _Findings(Struct, omit_defaults=True):
    """Those of the sites in one file, each with the path of the file that it belongs in."""

    provides: list[tuple[str, Provide]] = []
    uses: list[tuple[str, Use]] = []
    blind: list[tuple[str, Blind]] = []
    unsettled: list[tuple[str, Served | Mounted | Presumed]] = []


def facts_in(tree: Tree, path: str) -> FileFacts:
    return _by_file(tree, language_of(path).family).get(path) or FileFacts()


@query
def _by_file(tree: Tree, family: str) -> dict[str, FileFacts]:
    findings: list[Placed] = []
    for path in production_sources(tree, family):
        found = _found_at(tree, path)
        findings += [*found.provides, *found.uses, *found.blind, *found.unsettled]
    grouped: dict[str, list[Provide | Use | Blind]] = {}
    for path, fact in dict.fromkeys(assembled(tree, settled(tree, findings))):
        grouped.setdefault(path, []).append(fact)
    return {
        path: FileFacts(
            tuple(fact for fact in facts if isinstance(fact, Provide)),
            tuple(fact for fact in facts if isinstance(fact, Use)),
            tuple(fact for fact in facts if isinstance(fact, Blind)),
        )
        for path, facts in grouped.items()
    }


@kept_query(_Findings)
def _found_at(tree: Tree, path: str) -> _Findings:
    found = _Findings()
    for place, finding in _apply_rules(tree, path):
        match finding:
            case Provide():
                found.provides.append((place, finding))
            case Use():
                found.uses.append((place, finding))
            case Blind():
                found.blind.append((place, finding))
            case _:
                found.unsettled.append((place, finding))
    return found


def _apply_rules(tree: Tree, path: str) -> list[Placed]:
    rules = rules_for(tree, path) + rules_named_for(tree, path)
    evaluator = Evaluator(tree, Allowance(reading_of(tree, path).line_count))
    found: dict[Placed, None] = {}
    try:
        module = evaluator.module(path) if rules else None
        for each in matching.apply(evaluator, module, rules) if module else ():
            found[each] = None
        presumed = presumed_in(evaluator, path)
        limits = ((path, Blind(reason, line)) for reason, line in evaluator.limits_passed.items())
        return [*found, *limits, *presumed]
    except OutOfStepsError:
        reason = "its sites take too many steps to work out, so some are left out"
        return [*found, (path, Blind(reason, evaluator.line))]
    except (SourceError, ContentLostError):
        raise
    except Exception as error:
        # Every file's facts pass through here, and one file's oddity must not cost them all.
        return [*found, (path, Blind(f"its framework rules failed ({type(error).__name__})"))]
