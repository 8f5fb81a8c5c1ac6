"""`repomesh status`."""

from graphcore.identity.urls import without_credentials
from graphcore.model import RepoState
from graphcore.settings import Settings
from graphcore.vocabulary import Status
from repomesh_cli.commands.options import AsJson
from repomesh_cli.embedded.server import store_folder
from repomesh_cli.output import counted, print_json, say, table, warn_of
from repomesh_cli.session import ask
from repomesh_operations.questions import status as question


def status(as_json: AsJson = False) -> None:
    """Show where the store is, each repository's last scan, and all that the graph cannot see."""
    settings = Settings()
    store = "REPOMESH_DATABASE_URL" if settings.database_url else str(store_folder(settings.home))
    store = without_credentials(settings.url) if settings.url else store
    reply = ask(question.status, question.StatusRequest())
    if as_json:
        print_json({"store": store, **reply.model_dump()})
        return
    say(f"Store: {store}")
    if not reply.repos:
        say("Nothing is scanned yet. Run `repomesh scan PATH`.")
        return
    edges = dict(reply.edges)
    waiting = edges.pop(Status.UNRESOLVED, 0)
    say("Edges: " + (", ".join(f"{n:,} {name}" for name, n in edges.items()) or "none"))
    if waiting:
        say(f"Dependencies on what is not scanned: {waiting:,}; see `repomesh suggestions --all`")
    if reply.dead_letters:
        say(f"Dead letters: {reply.dead_letters:,}")
    say()
    table(map(_row, reply.repos), header=("repo", "state", "scanned", "commit", "url"))
    warn_of(reply.gaps, most=None)


def _row(repo: question.RepoStatus) -> tuple[object, ...]:
    if repo.state is not RepoState.ACTIVE:
        state = str(repo.state)
    elif repo.failure:
        state = "stale" if repo.scanned_at else "failed"
    elif repo.unreadable_files:
        state = counted(repo.unreadable_files, "unreadable file")
    else:
        state = "ok" if repo.scanned_at else "waiting"
    when = repo.scanned_at and f"{repo.scanned_at.astimezone():%Y-%m-%d %H:%M}"
    return repo.name, state, when, repo.commit and repo.commit[:8], repo.url
