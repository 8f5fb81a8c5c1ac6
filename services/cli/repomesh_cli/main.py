"""The entry point, and the list of commands."""

import atexit
import gc
import importlib
import os
import signal
import sys
from typing import TYPE_CHECKING, NoReturn

from graphcore.errors import RepomeshError

if TYPE_CHECKING:
    import typer

# By heading: each command's name, what implements it under `commands`, and what it is for.
COMMANDS = {
    "Build the graph": {
        "scan": ("scan:scan", "Scan a repository, or a folder of them."),
        "onboard": ("onboard:onboard", "Register an organisation from its git host."),
        "status": ("status:status", "Show each repository's last scan, and the gaps."),
        "remove": ("remove:remove", "Forget a repository."),
    },
    "Ask": {
        "edges": ("edges:edges", "List the edges between repositories."),
        "deps": ("edges:deps", "Show a repository's dependencies and dependents."),
        "impact": ("impact:impact", "Show what a change can break."),
        "trace": ("services:trace", "Follow a route or a topic across services."),
        "orphans": ("services:orphans", "List routes and topics with no other side."),
        "unresolved": ("services:unresolved", "List calls that could not be linked, and why."),
        "drift": ("drift:drift", "Compare what producers send with what consumers need."),
        "uses": ("uses:uses", "Show who is on which version of a package."),
        "callers": ("code:callers", "Show who calls a function, in any repository."),
        "callees": ("code:callees", "Show what a function calls."),
        "exports": ("code:exports", "Show a repository's exports, and who uses them."),
        "audit": ("code:audit", "Show undeclared and unused dependencies."),
        "graph": ("code:graph", "Show the typed nodes and edges of some code."),
        "order": ("order:order", "Show in which order to release packages."),
        "suggestions": ("suggestions:suggestions", "Show what is worth onboarding next."),
        "owners": ("owners:owners", "Show who owns a repository or a path."),
        "who": ("history:who", "Show who wrote and reviewed something, and what changes with it."),
        "conventions": ("history:conventions", "Show a repository's frameworks and habits."),
        "rules": ("rules:rules", "Check allowed and forbidden dependencies, and cycles."),
        "check": ("check:check", "Show what a branch would break, before it is merged."),
        "export": ("export:export", "Write the graph to stdout."),
    },
    "For coding agents": {
        "mcp": ("mcp:mcp", "Serve MCP on stdin and stdout."),
        "context": ("agents:context", "Print a context pack for a target or a task."),
        "search": ("agents:search", "Find symbols, routes, topics and files by words."),
        "symbol": ("agents:symbol", "Show a symbol's definition, callers and callees."),
        "overview": ("agents:overview", "Show the repositories, or the main parts of one."),
        "neighbours": ("neighbours:neighbours", "Show a repository's neighbours, for a prompt."),
        "checkout": ("checkout:checkout", "Copy upstream repositories beside a workspace."),
    },
    "Share": {
        "up": ("up:up", "Serve the graph, and keep it current."),
        "run": ("run:run", "Run one service on Kafka."),
        "dead-letters": ("dead_letters:app", "List and replay events that failed."),
        "token": ("tokens:app", "Create, list and revoke bearer tokens."),
        "org": ("teams:org", "Create and list organisations."),
        "team": ("teams:team", "Manage teams and their members."),
        "member": ("teams:member", "Manage the organisation's people."),
        "repo": ("repos:app", "Onboard, edit, move and retire repositories."),
        "whoami": ("teams:whoami", "Show who commands act as."),
    },
    "Decide": {
        "edge": ("decisions:app", "Declare, confirm, dismiss and delete edges."),
        "infer": ("decisions:infer", "Ask a model for the edges that no file states."),
        "decisions": ("decisions:log", "Show who decided what, when and why."),
    },
    "Look back and prove": {
        "log": ("snapshots:log", "Show a repository's snapshots, and what each changed."),
        "diff": ("snapshots:diff", "Show what changed between two snapshots or dates."),
        "changes": ("snapshots:changes", "Show what changed lately upstream of a repository."),
        "roots": ("proofs:roots", "Show each repository's root."),
        "prove": ("proofs:prove", "Prove a dependency, or its absence."),
        "verify": ("verify:verify", "Check a proof against trusted roots, offline."),
    },
    "Keep the store": {
        "sync": ("exchange:sync", "Pull a server's graph and decisions."),
        "bundle": ("exchange:bundle", "Export and import one repository's facts."),
        "fsck": ("upkeep:fsck", "Check the store, and repair it."),
        "gc": ("upkeep:gc", "Delete old snapshots and unused caches."),
        "backup": ("upkeep:backup", "Write the whole store to a file."),
        "restore": ("upkeep:restore", "Fill an empty store from a backup."),
    },
}


def build(wanted: str | None) -> "typer.Typer":
    """The application. Only the wanted command's module is loaded, to start quickly."""
    # Imported here because every worker process loads this module again.
    import typer

    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

    def show_version(asked: bool) -> None:
        if asked:
            from importlib.metadata import version

            print(version("repomesh"))
            raise typer.Exit

    @app.callback()
    def repomesh(
        version: bool = typer.Option(
            False, "--version", callback=show_version, is_eager=True, help="Show the version."
        ),
    ) -> None:
        """One graph of how your repositories depend on each other, with evidence for every edge."""

    is_known = any(wanted in commands for commands in COMMANDS.values())
    for heading, commands in COMMANDS.items():
        for name, (target, summary) in commands.items():
            if name == wanted:
                module, _, attribute = target.partition(":")
                command = getattr(
                    importlib.import_module(f"repomesh_cli.commands.{module}"), attribute
                )
                if isinstance(command, typer.Typer):
                    app.add_typer(command, name=name)
                else:
                    app.command(name)(command)
            elif not is_known:
                app.command(name, help=summary, rich_help_panel=heading)(lambda: None)
    return app


def main() -> None:
    """Exit 0, 1 for a finding, or 2 for an error."""
    _start_and_end_quickly()
    # A polite kill then unwinds like Ctrl-C, and stops the embedded server. A shell starts
    # background jobs with SIGINT ignored, which would make them deaf to that kill.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        build(next((word for word in sys.argv[1:] if word != "--"), None))()
    except RepomeshError as error:
        _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from pydantic import ValidationError

        if isinstance(error, ValidationError):
            _fail("; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()))
        if isinstance(error, OSError):
            _fail(str(error))
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(2)


def _start_and_end_quickly() -> None:
    # Imports make many objects and no garbage, and an ending process need not look for any.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Or else pydantic reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")


def _fail(message: str) -> NoReturn:
    from repomesh_cli.output import note

    for line in f"error: {message}".split("\n"):
        note(line)
    sys.exit(2)
