"""The entry point, and the list of commands."""

import atexit
import gc
import importlib
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from graphcore.errors import RepomeshError

if TYPE_CHECKING:
    import typer

# By heading: each command's name, what implements it under `commands`, and what it is for.
COMMANDS = {
    "Build the graph": {
        "scan": ("building.scan:scan", "Scan a repository, or a folder of them."),
        "onboard": ("building.onboard:onboard", "Register an organisation from its git host."),
        "status": ("building.status:status", "Show each repository's last scan, and the gaps."),
        "remove": ("building.remove:remove", "Forget a repository."),
    },
    "Ask": {
        "edges": ("asking.edges:edges", "List the edges between repositories."),
        "deps": ("asking.edges:deps", "Show a repository's dependencies and dependents."),
        "impact": ("asking.impact:impact", "Show what a change can break."),
        "trace": ("asking.services:trace", "Follow a route or a topic across services."),
        "orphans": ("asking.services:orphans", "List routes and topics with no other side."),
        "unresolved": (
            "asking.services:unresolved",
            "List calls that could not be linked, and why.",
        ),
        "drift": ("asking.drift:drift", "Compare what producers send with what consumers need."),
        "uses": ("asking.uses:uses", "Show who is on which version of a package."),
        "callers": ("asking.code:callers", "Show who calls a function, in any repository."),
        "callees": ("asking.code:callees", "Show what a function calls."),
        "exports": ("asking.code:exports", "Show a repository's exports, and who uses them."),
        "audit": ("asking.code:audit", "Show undeclared and unused dependencies."),
        "graph": ("asking.code:graph", "Show the typed nodes and edges of some code."),
        "order": ("asking.order:order", "Show in which order to release packages."),
        "suggestions": ("asking.suggestions:suggestions", "Show what is worth onboarding next."),
        "owners": ("asking.owners:owners", "Show who owns a repository or a path."),
        "who": (
            "asking.history:who",
            "Show who wrote and reviewed something, and what changes with it.",
        ),
        "conventions": ("asking.history:conventions", "Show a repository's frameworks and habits."),
        "rules": ("asking.rules:rules", "Check allowed and forbidden dependencies, and cycles."),
        "check": ("asking.check:check", "Show what a branch would break, before it is merged."),
        "export": ("asking.export:export", "Write the graph to stdout."),
    },
    "For coding agents": {
        "mcp": ("agents.mcp:mcp", "Serve MCP on stdin and stdout."),
        "context": ("agents.questions:context", "Print a context pack for a target or a task."),
        "search": ("agents.questions:search", "Find symbols, routes, topics and files by words."),
        "symbol": ("agents.questions:symbol", "Show a symbol's definition, callers and callees."),
        "overview": (
            "agents.questions:overview",
            "Show the repositories, or the main parts of one.",
        ),
        "neighbours": (
            "agents.neighbours:neighbours",
            "Show a repository's neighbours, for a prompt.",
        ),
        "checkout": ("agents.checkout:checkout", "Copy upstream repositories beside a workspace."),
    },
    "Share": {
        "up": ("sharing.up:up", "Serve the graph, and keep it current."),
        "run": ("sharing.run:run", "Run one service on Kafka."),
        "dead-letters": ("sharing.dead_letters:app", "List and replay events that failed."),
        "token": ("sharing.tokens:app", "Create, list and revoke bearer tokens."),
        "org": ("sharing.teams:org", "Create and list organisations."),
        "team": ("sharing.teams:team", "Manage teams and their members."),
        "member": ("sharing.teams:member", "Manage the organisation's people."),
        "repo": ("sharing.repos:app", "Onboard, edit, move and retire repositories."),
        "whoami": ("sharing.teams:whoami", "Show who commands act as."),
    },
    "Decide": {
        "edge": ("sharing.decisions:app", "Declare, confirm, dismiss and delete edges."),
        "infer": ("sharing.decisions:infer", "Ask a model for the edges that no file states."),
        "decisions": ("sharing.decisions:log", "Show who decided what, when and why."),
    },
    "Look back and prove": {
        "log": ("keeping.snapshots:log", "Show a repository's snapshots, and what each changed."),
        "diff": ("keeping.snapshots:diff", "Show what changed between two snapshots or dates."),
        "changes": (
            "keeping.snapshots:changes",
            "Show what changed lately upstream of a repository.",
        ),
        "roots": ("keeping.proofs:roots", "Show each repository's root."),
        "prove": ("keeping.proofs:prove", "Prove a dependency, or its absence."),
        "verify": ("keeping.verify:verify", "Check a proof against trusted roots, offline."),
    },
    "Keep the store": {
        "sync": ("keeping.exchange:sync", "Pull a server's graph and decisions."),
        "bundle": ("keeping.exchange:bundle", "Export and import one repository's facts."),
        "fsck": ("keeping.upkeep:fsck", "Check the store, and repair it."),
        "gc": ("keeping.upkeep:gc", "Delete old snapshots and unused caches."),
        "backup": ("keeping.upkeep:backup", "Write the whole store to a file."),
        "restore": ("keeping.upkeep:restore", "Fill an empty store from a backup."),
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
    _start_quickly()
    # Registered first, so that it runs after all others.
    status: list[object] = []
    atexit.register(_end_quickly, status)
    # A polite kill then unwinds like Ctrl-C, and stops the embedded server. A shell starts
    # background jobs with SIGINT ignored, which would make them deaf to that kill.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        _run(sys.argv[1:])
    except SystemExit as ending:
        status.append(ending.code or 0)
        raise
    except RepomeshError as error:
        _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from pydantic import ValidationError

        if isinstance(error, ValidationError):
            _fail("; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()))
        if isinstance(error, OSError):
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(2)


def _run(words: list[str]) -> NoReturn:
    """A scan with no options needs no parser, and so begins its store a parser's load sooner."""
    if len(words) > 1 and words[0] == "scan" and all(map(_is_plain_path, words[1:])):
        from repomesh_cli.commands.building.scan_start import start

        try:
            start(list(map(Path, words[1:])))
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
    else:
        build(next((word for word in words if word != "--"), None))()
    sys.exit(0)


def _is_plain_path(word: str) -> bool:
    return not word.startswith("-") and os.access(word, os.R_OK)


def _start_quickly() -> None:
    # Imports make many objects and no garbage.
    gc.set_threshold(100_000)
    # Or else pydantic reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")


def _end_quickly(status: list[object]) -> None:
    """An ending process need not take its modules apart, nor look for garbage."""
    gc.freeze()
    if status and isinstance(status[0], int):
        # If they cannot be written, Python's own ending says so.
        with suppress(OSError, ValueError, AttributeError):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status[0])


def _fail(message: str) -> NoReturn:
    from repomesh_cli.output import note

    for line in f"error: {message}".split("\n"):
        note(line)
    sys.exit(2)
