-- name: repos
select repos.name, url, teams.name as team, commit
from repos join teams on teams.id = team_id
where repos.org_id = $1 and state = 'active'
order by repos.name;
