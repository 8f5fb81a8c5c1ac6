-- name: at
-- A window on each direction of repo $1's edges. $2 and $3 narrow by id and by status, unless null.
with edge as (
    select edge.*, dependent.name as "from", target.name as "to",
           dependent.team_id as dependent_team, target.team_id as target_team,
           row_number() over (
               partition by from_repo_id = $1
               order by dependent.name, target.name, to_ref, kind, source
           ) as position
    from repo_dependencies edge
    join repos dependent on dependent.id = from_repo_id
    left join repos target on target.id = to_repo_id
    -- Spelled out, so that each case can use its partial index.
    where (from_repo_id = $1 and to_repo_id is not null or from_repo_id = $1 and to_repo_id is null
           or to_repo_id = $1)
      and ($2::uuid is null or edge.id = $2) and ($3::text is null or status = $3)
)
select edge.*, claims.reason,
       dependent_team = any(agreed) as dependent_agreed,
       (target_team = any(agreed)) is true as target_agreed,
       (
           select json_build_object(
               'id', repos.id, 'name', repos.name, 'url', url, 'description', description,
               'team_id', team_id, 'team', teams.name
           )
           from repos join teams on teams.id = team_id
           where repos.id = case edge.from_repo_id when $1 then edge.to_repo_id
                                                   else edge.from_repo_id end
       ) as neighbour,
       (
           select to_json(dismissals) from dismissals
           where (from_repo_id, to_repo_id) = (edge.from_repo_id, edge.to_repo_id)
       ) as veto
from edge
left join claims using (from_repo_id, to_repo_id, kind, source)
cross join lateral (
    select array(
        select team_id from consents
        where (from_repo_id, to_repo_id, kind, source)
            = (edge.from_repo_id, edge.to_repo_id, edge.kind, edge.source)
    ) as agreed
) halves
where position > $4::bigint and position <= $4 + $5::bigint
order by position;

-- name: unresolved_uses
select suggestion, total, via, key, repo, path, line, version, component, symbol, scope,
       '{}'::text[] as environments
from (
    select suggestion, via, key, repos.name as repo, path, line, version, component, symbol, scope,
           count(*) over (partition by suggestion) as total,
           row_number() over (partition by suggestion order by path, line, key) as position
    from questions
    join repos on repos.id = questions.repo_id
    join uses on uses.question_id = questions.id
    where questions.repo_id = $1 and suggestion = any($2::text[])
) places
where position <= $3
order by position;
