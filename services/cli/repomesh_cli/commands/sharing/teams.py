"""`repomesh org`, `team`, `member` and `whoami`."""

from typing import Annotated

import typer

from repomesh_cli.commands.options import AsJson
from repomesh_cli.output import note, report, report_list
from repomesh_cli.session import ask, ask_all
from repomesh_operations.access import callers, members, organisations, teams
from repomesh_operations.core.fields import Nothing, PageRequest

org = typer.Typer(help="Create and list organisations.", no_args_is_help=True)
team = typer.Typer(help="Manage teams and their members.", no_args_is_help=True)
member = typer.Typer(help="Manage the organisation's people.", no_args_is_help=True)

Handle = Annotated[str | None, typer.Option(help="Its CODEOWNERS handle, as @acme/payments.")]


def whoami(as_json: AsJson = False) -> None:
    """Show who commands act as."""
    me = ask(callers.whoami, Nothing())
    marks = ", ADMIN" * me.admin + ", read-only" * me.read_only
    report(me, as_json, f"{me.name} in {me.organisation}{marks}")


@org.command("create")
def create_org(name: str, as_json: AsJson = False) -> None:
    """Create an organisation, and print its first ADMIN token."""
    reply = ask(organisations.create_organisation, organisations.OrganisationRequest(name=name))
    note(f"Created {reply.name}. Local commands act in it if REPOMESH_ORGANISATION names it.")
    report(reply, as_json, reply.token)


@org.command("list")
def list_orgs(as_json: AsJson = False) -> None:
    """List the organisations."""
    found = ask_all(organisations.list_organisations, PageRequest())
    report_list(found, as_json, ("name", "id"), lambda each: (each.name, each.id))


@team.command("create")
def create_team(name: str, handle: Handle = None, as_json: AsJson = False) -> None:
    """Create a team."""
    reply = ask(teams.create_team, teams.NewTeam(name=name, codeowners_handle=handle))
    report(reply, as_json, f"Created {reply.name}.")


@team.command("list")
def list_teams(as_json: AsJson = False) -> None:
    """List the teams, with their members."""
    report_list(
        ask_all(teams.list_teams, PageRequest()),
        as_json,
        ("team", "handle", "repos", "leads", "engineers"),
        lambda t: (
            t.name,
            t.codeowners_handle,
            t.repo_count,
            *map(", ".join, (t.leads, t.engineers)),
        ),
    )


@team.command("edit")
def edit_team(
    team: str,
    name: Annotated[str | None, typer.Option(help="Its new name.")] = None,
    handle: Handle = None,
    as_json: AsJson = False,
) -> None:
    """Rename a team, or change its handle. An empty handle removes it."""
    edits = {} if handle is None else {"codeowners_handle": handle or None}
    reply = ask(teams.edit_team, teams.TeamEdit(team=team, name=name, **edits))
    report(reply, as_json, f"Saved {reply.name}.")


@team.command("delete")
def delete_team(team: str, as_json: AsJson = False) -> None:
    """Delete a team that holds no repository."""
    report(ask(teams.delete_team, teams.TeamRequest(team=team)), as_json, f"Deleted {team}.")


@team.command("add")
def add_to_team(
    team: str,
    member: str,
    role: Annotated[
        members.TeamRole, typer.Option(case_sensitive=False)
    ] = members.TeamRole.ENGINEER,
    as_json: AsJson = False,
) -> None:
    """Add a person to a team, or change their role in it."""
    reply = ask(members.join_team, members.RoleRequest(team=team, member=member, role=role))
    report(reply, as_json, f"{member} is {role} of {reply.name}.")


@team.command("remove")
def remove_from_team(team: str, member: str, as_json: AsJson = False) -> None:
    """Take a person out of a team."""
    reply = ask(members.leave_team, members.Membership(team=team, member=member))
    report(reply, as_json, f"{member} has left {team}.")


@member.command("list")
def list_members(as_json: AsJson = False) -> None:
    """List the people, with their roles."""
    report_list(
        ask_all(members.list_members, PageRequest()),
        as_json,
        ("member", "roles"),
        lambda m: (
            m.name,
            ", ".join(["ADMIN"] * m.admin + [f"{r} of {t}" for t, r in m.roles.items()]),
        ),
    )


@member.command("set")
def set_member(
    member: str,
    admin: Annotated[bool | None, typer.Option(help="Make or unmake an ADMIN.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a person, or change whether they are an ADMIN."""
    reply = ask(members.set_member, members.MemberEdit(member=member, admin=admin))
    report(reply, as_json, f"{reply.name} is {'an ADMIN' if reply.admin else 'a member'}.")


@member.command("remove")
def remove_member(member: str, as_json: AsJson = False) -> None:
    """Remove a person, with their roles and tokens."""
    reply = ask(members.remove_member, members.MemberRequest(member=member))
    report(reply, as_json, f"Removed {member}.")
