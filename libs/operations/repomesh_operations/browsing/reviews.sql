-- name: edges
-- $2 to $7 narrow unless null. $8 keeps the edges that lack the half of one of the teams $9, or
-- of any team if that is null.
select *, count(*) over () as total
from (
    select edge.*, dependent.name as "from", target.name as "to",
           dependent.team_id as dependent_team, target.team_id as target_team,
           exists (
               select from consents
               where (from_repo_id, to_repo_id, kind, source, team_id)
                   = (dependent.id, target.id, edge.kind, edge.source, dependent.team_id)
           ) as dependent_agreed,
           exists (
               select from consents
               where (from_repo_id, to_repo_id, kind, source, team_id)
                   = (dependent.id, target.id, edge.kind, edge.source, target.team_id)
           ) as target_agreed,
           (
               select reason from claims
               where (from_repo_id, to_repo_id, kind, source)
                   = (dependent.id, target.id, edge.kind, edge.source)
           ) as reason,
           (
               select to_json(dismissals) from dismissals
               where (from_repo_id, to_repo_id) = (dependent.id, target.id)
           ) as veto
    from repo_dependencies edge
    join repos dependent on dependent.id = from_repo_id
    join repos target on target.id = to_repo_id
    join teams from_team on from_team.id = dependent.team_id
    join teams to_team on to_team.id = target.team_id
    where edge.org_id = $1
      and ($2::uuid is null or from_repo_id = $2) and ($3::uuid is null or to_repo_id = $3)
      and ($4::text is null or from_team.name = $4) and ($5::text is null or to_team.name = $5)
      and ($6::text is null or status = $6) and ($7::text is null or source = $7)
) edge
where not $8 or status = 'proposed' and (
    not dependent_agreed and ($9::uuid[] is null or dependent_team = any($9))
    or not target_agreed and ($9::uuid[] is null or target_team = any($9))
)
order by status <> 'proposed', "from", "to", kind, source
offset $10 limit $11;
