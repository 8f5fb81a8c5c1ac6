-- name: shared
select key, path, symbol from provides
where repo_id = $1 and via = 'symbol' and path = any($2::text[])
order by path, line, key;

-- name: dependencies
select url, name, source, confidence
from repo_dependencies join repos on repos.id = to_repo_id
where from_repo_id = $1 and status = 'active'
order by name, source, kind;
