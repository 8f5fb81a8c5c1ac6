-- name: providers
select distinct on (key, repos.name, component) key, repos.name as repo, component, version
from provides join repos on repos.id = repo_id
where org_id = $1 and state = 'active' and via = 'package' and key = any($2::text[])
order by key, repos.name, component, version;

-- name: keys
-- The keys among $2 that are in use or provided, with every major version of the Go module $3.
with named as (
    select key, repo_id from questions
    where via = 'package' and (key = any($2::text[]) or key >= $3 || '/v0' and key < $3 || '/v:')
    union
    select key, repo_id from provides
    where via = 'package' and (key = any($2::text[]) or key >= $3 || '/v0' and key < $3 || '/v:')
)
select distinct key from named join repos on repos.id = repo_id
where org_id = $1 and state = 'active'
  and (key = any($2::text[]) or key = $3 || substring(key from '/v[0-9]+$'));

-- name: consumers
select questions.key, repos.name as repo, component, path, line, scope, role,
       version as constraint, detail::json ->> 'locked' as locked,
       traits::json ->> 'url' as url, traits::json ->> 'local' is not null as local,
       (
           select min(target.name) from links join repos target on target.id = to_repo_id
           where links.question_id = questions.id and certainty <> 'possible'
       ) as provider
from questions
join repos on repos.id = questions.repo_id
join uses on uses.question_id = questions.id
where org_id = $1 and state = 'active' and via = 'package' and questions.key = any($2::text[])
order by questions.key, repos.name, path, line, component, scope
offset $3 limit $4;

-- name: known
select key from questions join repos on repos.id = repo_id
where org_id = $1 and state = 'active' and via = 'package'
union
select key from provides join repos on repos.id = repo_id
where org_id = $1 and state = 'active' and via = 'package';
