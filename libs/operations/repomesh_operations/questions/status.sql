-- name: repos
select repos.id, repos.name, url, teams.name as team, state, commit, scanned_at, failure,
       (select count(*) from files where repo_id = repos.id and problem is not null)
           as unreadable_files,
       (
           select count(distinct from_repo_id) from repo_dependencies
           where to_repo_id = repos.id and status = 'active'
       ) as dependents
from repos join teams on teams.id = team_id
where repos.org_id = $1 and state <> 'removed'
order by repos.name;

-- name: edges
select status, count(*) from repo_dependencies where org_id = $1 group by status order by status;

-- name: dead_letters
select count(*) from dead_letters where org_id = $1;
