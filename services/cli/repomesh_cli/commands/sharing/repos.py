"""`repomesh repo`."""

from typing import Annotated

import typer

from repomesh_cli.commands.building.remove import remove
from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import counted, report, report_list
from repomesh_cli.session import ask, ask_all
from repomesh_operations.core.fields import Nothing
from repomesh_operations.registry import repos, scans, shown

app = typer.Typer(help="Onboard, edit, move and retire repositories.", no_args_is_help=True)

Repo = Annotated[str, typer.Argument(help="A repository's name or URL.")]
Name = Annotated[str | None, typer.Option(help="What to call it.")]
Description = Annotated[str | None, typer.Option(help="What it is.")]
PackageNames = Annotated[
    list[str] | None,
    typer.Option("--package-name", help="A name that it publishes. Repeat it for more."),
]


@app.command("list")
def list_repos(
    search: Annotated[str | None, typer.Argument(help="Part of a name or description.")] = None,
    team: Annotated[str | None, typer.Option(help="Only this team's.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the repositories."""
    found = ask_all(shown.list_repos, shown.RepositoriesRequest(search=search, team=team))
    header = ("repo", "team", "state", "url")
    report_list(found, as_json, header, lambda r: (r.name, r.team, r.state, r.url))


@app.command()
def add(
    url: Annotated[str, typer.Argument(help="Its git URL.")],
    team: Annotated[str | None, typer.Option(help="The team that holds it.")] = None,
    name: Name = None,
    description: Description = None,
    package_names: PackageNames = None,
    as_json: AsJson = False,
) -> None:
    """Onboard a hosted repository, and scan it."""
    request = repos.OnboardRequest(
        url=url, team=team, name=name, description=description, package_names=package_names
    )
    reply = ask(repos.onboard_repo, request)
    summary = f"Onboarded {reply.name} for {reply.team}. `repomesh status` shows its scan."
    report(reply, as_json, summary)


@app.command()
def edit(
    repo: Repo,
    name: Name = None,
    description: Description = None,
    package_names: PackageNames = None,
    as_json: AsJson = False,
) -> None:
    """Change a name, a description or the package names. One empty name clears those."""
    names = None if package_names is None else list(filter(None, package_names))
    _edit(repos.RepoEdit(id=repo, name=name, description=description, package_names=names), as_json)


@app.command()
def move(repo: Repo, team: str, as_json: AsJson = False) -> None:
    """Give a repository to another team. Consent to its edges is void; its vetoes go with it."""
    _edit(repos.RepoEdit(id=repo, team=team), as_json)


@app.command()
def deactivate(repo: Repo, as_json: AsJson = False) -> None:
    """Stop scanning a repository. Edges to it become suggestions."""
    _edit(repos.RepoEdit(id=repo, active=False), as_json)


@app.command()
def reactivate(repo: Repo, as_json: AsJson = False) -> None:
    """Bring a deactivated repository back, and scan it."""
    _edit(repos.RepoEdit(id=repo, active=True), as_json)


app.command("delete")(remove)


@app.command()
def rescan(
    repo: Annotated[str | None, typer.Argument(help="All of them if left out.")] = None,
    as_json: AsJson = False,
) -> None:
    """Scan registered repositories again."""
    reply = (
        ask(scans.scan_repo, shown.RepoRequest(id=repo)) if repo else ask(scans.scan_all, Nothing())
    )
    report(reply, as_json, f"Asked for {counted(reply.requested, 'scan')}.")


def _edit(request: repos.RepoEdit, as_json: bool) -> None:
    reply = ask(repos.edit_repo, request)
    report(reply, as_json, f"{reply.name} is {reply.state}, and held by {reply.team}.")
