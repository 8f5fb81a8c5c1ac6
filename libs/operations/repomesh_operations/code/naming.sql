-- name: files_mentioning
-- The stored value holds each symbol's name as plain UTF-8.
select files.repo_id, repos.name, path, value
from files
join repos on repos.id = files.repo_id
join file_values on (file_values.repo_id, hash) = (files.repo_id, value_hash)
where org_id = $1 and state = 'active' and ($2::uuid is null or repos.id = $2)
  and position($3::bytea in value) > 0
order by repos.name, path;

-- name: provided
select repo_id, path, symbol, key, traits
from provides join repos on repos.id = provides.repo_id
where org_id = $1 and state = 'active' and via = 'symbol' and key = any($2::text[])
order by repos.name, path, line;

-- name: files_at
-- The source files at a path, or in the folder of that path.
select repo_id, path
from files join repos on repos.id = files.repo_id
where org_id = $1 and state = 'active' and ($2::uuid is null or repos.id = $2)
  and value_hash is not null and (path = $3 or starts_with(path, $3 || '/'))
order by repos.name, path;
