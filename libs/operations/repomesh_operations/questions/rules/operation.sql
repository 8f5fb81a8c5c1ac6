-- name: teams
select repos.name as repo, teams.name, codeowners_handle
from repos join teams on teams.id = team_id
where repos.org_id = $1 and state = 'active';
