-- name: repo
select name, url, changed_generation from repos where id = $1 and org_id = $2 and state = 'active';

-- name: hashes
select path, value_hash from files where repo_id = $1 and value_hash is not null order by path;

-- name: components
select distinct component from provides where repo_id = $1 and via = 'package'
union
select distinct component from questions where repo_id = $1 and via = 'package';
