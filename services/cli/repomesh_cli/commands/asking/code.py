"""The commands that ask about symbols."""

from collections import Counter
from typing import Annotated

import typer

from graphcore.identity.symbols import spoken
from graphcore.vocabulary import Role
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, note, place, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.questions.code import audit as auditing
from repomesh_operations.questions.code import calls
from repomesh_operations.questions.code import exports as exporting
from repomesh_operations.questions.code import graph as graphing
from repomesh_operations.questions.code.references import SymbolUse, SymbolUses

SymbolName = Annotated[str, typer.Argument(help="An import path, or [REPO:][PATH:]NAME.")]


def callers(symbol: SymbolName, as_json: AsJson = False) -> None:
    """Show every call of a function, or construction of a class, in any repository."""
    reply = ask(calls.callers, calls.CallsRequest(symbol=symbol))
    if as_json:
        print_json(reply)
        return
    say(f"{reply.target} has {counted(len(reply.calls), 'known call')}.")
    rows = (
        (call.caller.repo, place(call.caller.path, call.line), call.caller.symbol, _marks(call))
        for call in reply.calls
    )
    table(rows, indent=2)
    warn_of(reply.gaps)


def callees(symbol: SymbolName, as_json: AsJson = False) -> None:
    """Show every call that a function, class or file makes."""
    reply = ask(calls.callees, calls.CallsRequest(symbol=symbol))
    if as_json:
        print_json(reply)
        return
    say(f"{reply.target} makes {counted(len(reply.calls), 'known call')}.")
    rows = (
        (call.line, end.symbol, end.repo or "(outside)", place(end.path, end.line), _marks(call))
        for call in reply.calls
        for end in [call.callee]
    )
    table(rows, indent=2)
    warn_of(reply.gaps)


def _marks(call: calls.Call | SymbolUse) -> str:
    marks = {"possibly": call.possible, call.role: call.role != Role.PRODUCTION}
    return ", ".join(mark for mark, holds in marks.items() if holds)


def show_symbol_uses(reply: SymbolUses, as_json: bool) -> None:
    if as_json:
        print_json(reply)
        return
    rows = (
        (use.repo, place(use.path, use.line), use.symbol, spoken(use.import_path), _marks(use))
        for use in reply.uses
    )
    table(rows, ("repo", "where", "in", "uses", ""))
    if reply.next:
        note(f"There are more: repeat with --offset {reply.next}")
    warn_of(reply.gaps)


def exports(
    repo: Annotated[str, typer.Argument(help="A repository.")],
    unused: Annotated[
        bool, typer.Option("--unused", help="Only those that no other repository uses.")
    ] = False,
    members: Annotated[bool, typer.Option("--members", help="Methods and fields too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what a repository exports, and which other repositories use each symbol."""
    request = exporting.ExportsRequest(repo=repo, unused=unused, members=members)
    reply = ask(exporting.exports, request)
    if as_json:
        print_json(reply)
        return
    count = counted(len(reply.exports), "symbol")
    say(f"{reply.repo} exports {count}{' that no other repository uses' * unused}.")
    rows = (
        (spoken(e.import_path), place(e.path, e.line), ", ".join(e.used_by)) for e in reply.exports
    )
    table(rows, indent=2)
    warn_of(reply.gaps)


def audit(
    repo: Annotated[str | None, typer.Argument(help="A repository. All if left out.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show repositories that are imported and not declared, or declared and never imported."""
    reply = ask(auditing.audit, auditing.AuditRequest(repo=repo))
    if as_json:
        print_json(reply)
        return
    for heading, found in (("Undeclared", reply.undeclared), ("Unused", reply.unused)):
        say(f"{heading} dependencies: {len(found) or 'none'}")
        table(
            ((m.repo, m.provider, spoken(m.name), m.scope, place(m.path, m.line)) for m in found),
            indent=2,
        )
    warn_of(reply.gaps)


def graph(
    target: Annotated[str, typer.Argument(help="A repository, REPO:PATH or a symbol.")],
    history: Annotated[
        bool, typer.Option("--history", help="Add commits, people, tickets and conventions.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show the typed nodes and edges of a repository, file or symbol: counted, or all as JSON."""
    reply = ask(graphing.code_graph, graphing.GraphRequest(target=target, history=history))
    if as_json:
        print_json(reply)
        return
    table(Counter(node.kind for node in reply.nodes).most_common(), ("node", "count"))
    say()
    table(Counter(edge.kind for edge in reply.edges).most_common(), ("edge", "count"))
    warn_of(reply.gaps)
