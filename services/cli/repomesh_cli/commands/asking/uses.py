"""`repomesh uses`."""

from typing import Annotated

import typer

from repomesh_cli.commands.asking.code import show_symbol_uses
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import note, place, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.questions.code.references import SymbolUses, SymbolUsesRequest, symbol_uses
from repomesh_operations.questions.uses import operation
from repomesh_operations.questions.uses.standing import Uptake

_HEADINGS = {
    Uptake.EDIT_MANIFEST: "Must change a manifest to get {}",
    Uptake.UPDATE_LOCK: "Allow {}, and must update a lock file",
    Uptake.AUTOMATIC: "Take {} by themselves",
    Uptake.CURRENT: "Already on {}",
    Uptake.UNKNOWN: "Cannot tell for {}",
}


def uses(
    package: Annotated[
        str, typer.Argument(help="A package's name, ECOSYSTEM:NAME, or an import path.")
    ],
    version: Annotated[
        str | None,
        typer.Option("--version", help="Show what it takes for each to get this version."),
    ] = None,
    offset: Annotated[int, typer.Option(help="Skip this many consumers.")] = 0,
    symbol: Annotated[
        bool,
        typer.Option("--symbol", help="Take the name as an import path, even if a package has it."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show who requires a package, your own or a third party's, and on which version.

    Given an import path, such as `requests.Session`, show every line that uses it.
    """
    if symbol:
        show_symbol_uses(_symbol_uses(package, offset), as_json)
        return
    try:
        request = operation.UsesRequest(package=package, version=version, offset=offset)
        reply = ask(operation.uses, request)
    except RefusalError as refusal:
        is_unknown = refusal.code == "PACKAGE_NOT_FOUND" and not version
        if not is_unknown or not ((found := _symbol_uses(package, offset)).uses or offset):
            raise
        show_symbol_uses(found, as_json)
        return
    _show_packages(reply, version, as_json)


def _symbol_uses(name: str, offset: int) -> SymbolUses:
    return ask(symbol_uses, SymbolUsesRequest(symbol=name, offset=offset))


def _show_packages(reply: operation.Uses, version: str | None, as_json: bool) -> None:
    if as_json:
        print_json(reply)
        return
    for provider in reply.providers:
        release = " ".join(filter(None, (provider.package, provider.version)))
        say(f"{provider.repo} publishes {release} ({provider.ecosystem})")
    if not reply.consumers:
        say("No scanned repository requires it.")
    for uptake in _HEADINGS if version else (None,):
        if consumers := [consumer for consumer in reply.consumers if consumer.uptake is uptake]:
            if uptake:
                say()
                say(f"{_HEADINGS[uptake].format(version)}:")
            _show(consumers, len({(each.ecosystem, each.package) for each in reply.consumers}) > 1)
    if reply.next:
        note(f"There are more: repeat with --offset {reply.next}")
    warn_of(reply.gaps)


def _show(consumers: list[operation.PackageUse], with_names: bool) -> None:
    rows = (
        (
            consumer.repo,
            *([f"{consumer.ecosystem}:{consumer.package}"] if with_names else []),
            consumer.constraint,
            consumer.version,
            f"{consumer.hold}, behind" if consumer.behind else consumer.hold,
            consumer.scope,
            f"{consumer.repo}/{place(consumer.path, consumer.line)}",
        )
        for consumer in consumers
    )
    table(rows, ("repo", *["package"] * with_names, "asks for", "on", "hold", "scope", "where"))
