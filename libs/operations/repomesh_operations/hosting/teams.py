"""Take teams and their members from a host."""

from collections.abc import Sequence
from uuid import UUID

from graphcore.hosts.model import HostedTeam
from graphcore.store.queries import load_queries
from repomesh_operations.core.changes import Change

_SQL = load_queries(__file__)


def owning_teams(teams: Sequence[HostedTeam]) -> dict[int, HostedTeam]:
    """Each repository's team: the one with most access to it, then the one with fewest others."""
    claims = [
        (strength, -len(team.repos), team.name, repo_id, team)
        for team in teams
        for repo_id, strength in team.repos.items()
        if strength
    ]
    return {repo_id: team for *_, repo_id, team in sorted(claims, key=lambda claim: claim[:4])}


async def take_teams(change: Change, owner: str, teams: Sequence[HostedTeam]) -> dict[int, UUID]:
    """Make an owner's memberships those that its host lists. Returns each repository's team.

    A team is known by its handle alone, since a host may let anyone make a team of any name.
    """
    connection, org_id = change.connection, change.caller.org_id
    ids: dict[str, UUID] = {}
    for team in teams:
        known = await connection.fetchval(_SQL["by_handle"], org_id, team.handle)
        if known is None:
            known = await connection.fetchval(_SQL["add"], org_id, team.name, team.handle)
            await change.touch()
            await change.record("team.added", team.name, f"{team.handle} of {owner}")
        ids[team.handle] = known
    roles = [
        (ids[team.handle], login, "LEAD" if leads else "ENGINEER")
        for team in teams
        for login, leads in team.members.items()
    ]
    columns = [[role[index] for role in roles] for index in range(3)]
    await connection.execute(_SQL["add_members"], org_id, sorted(set(columns[1]), key=str))
    if changed := await connection.fetch(_SQL["roles"], org_id, owner, *columns):
        await change.touch()
    for member, team_name, role in changed:
        what = f"{role} of {team_name}" if role else f"no longer in {team_name}"
        await change.record("member.changed", member, f"{what}, as {owner} says")
    return {repo_id: ids[team.handle] for repo_id, team in owning_teams(teams).items()}
