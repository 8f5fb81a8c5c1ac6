-- name: repos
select repos.name, teams.name as team, team_id, url, commit
from repos join teams on teams.id = team_id
where repos.org_id = $1 and state = 'active'
order by repos.name;

-- name: organisation
select name, outbox_number from organisations where id = $1;
