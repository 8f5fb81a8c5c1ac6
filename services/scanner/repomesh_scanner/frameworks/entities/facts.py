"""What entity rules state, and the database that a component opens."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from graphcore.facts import service_facts
from graphcore.facts.services import Entity
from graphcore.facts.text import Text
from repomesh_scanner.evaluator.values import String, Value, string
from repomesh_scanner.frameworks.conditions import nearby
from repomesh_scanner.frameworks.rules import (
    Finding,
    Found,
    Rule,
    Site,
    rule,
)
from repomesh_scanner.frameworks.selectors import (
    Match,
    Selector,
    as_value,
    concat,
)
from repomesh_scanner.programs.entries import may_run_together


def _maps(found: Found) -> Iterator[Finding]:
    """Fields: `table`, and perhaps `database`."""
    if table := found.literal("table"):
        yield from service_facts.entity(
            Entity(table, found.text("database")), found.line, found.symbol
        )


def _persists(found: Found) -> Iterator[Finding]:
    """Likewise."""
    if table := found.literal("table"):
        yield service_facts.persists(
            Entity(table, found.text("database")), found.line, found.symbol
        )


def connected_by(names: str, address: Selector, word: str = "") -> Selector:
    """The address in the component's calls of these names, if they all give one and the same."""

    def select(match: Match) -> list[Value]:
        evaluator, here = match.evaluator, match.scope.module
        found: dict[Text, Value] = {}
        for name in names.split():
            for module in evaluator.modules_beside(here, name, word or name):
                for call in (
                    module.calls.get(name, ())
                    if may_run_together(evaluator.tree, module.path, here.path)
                    else ()
                ):
                    there = Match(evaluator, call.scope, call.line, name, as_value(call), call)
                    found |= {
                        v.text: string(v.text) for v in address(there) if isinstance(v, String)
                    }
        return [*found.values()] if len(found) == 1 else []

    return Selector(select)


def address_in(given: Selector, host: str, name: str) -> Selector:
    return concat("db://", given.option(host), "/", given.option(name))


def django_databases(match: Match) -> list[Value]:
    evaluator = match.evaluator
    modules = evaluator.modules_beside(match.scope.module, "DATABASES")
    bindings = [each for module in modules for each in module.definitions.get("DATABASES", ())]
    return evaluator.values(bindings[0].value) if len(bindings) == 1 else []


def mapper(
    families: str,
    database: Selector,
    *,
    maps: Mapping[Site, Selector],
    persists: Mapping[Site, Selector],
) -> list[Rule]:
    return [
        rule(
            families,
            replace(site, is_traced=bool(site.of)),
            gives,
            table=nearby(table),
            database=database,
        )
        for gives, sites in ((_maps, maps), (_persists, persists))
        for site, table in sites.items()
    ]
