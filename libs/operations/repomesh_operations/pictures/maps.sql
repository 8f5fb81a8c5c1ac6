-- name: repos
select repos.id, repos.name, teams.name as team, failure is not null as is_stale
from repos join teams on teams.id = team_id
where repos.org_id = $1 and state = 'active';

-- name: edges
-- By dependent, since tens of thousands of rows would take longer to receive than to draw.
select from_repo_id, kind, status, array_agg(to_repo_id) as targets
from repo_dependencies
where org_id = $1 and to_repo_id is not null
group by from_repo_id, kind, status;
