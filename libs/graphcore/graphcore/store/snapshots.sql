-- name: latest
select * from snapshots where repo_id = $1 order by number desc limit 1;

-- name: chain
select * from snapshots where repo_id = $1 order by number;

-- name: records
select record from file_versions where repo_id = $1 and until is null order by path;

-- name: roots
select repos.name as repo, header::json ->> 'url' as url, root, former_urls, package_names,
       codeowners_handle as team_handle
from repos
join teams on teams.id = team_id
cross join lateral (
    select root, header from snapshots where repo_id = repos.id order by number desc limit 1
) newest
where repos.org_id = $1 and state = 'active'
order by repos.name;
