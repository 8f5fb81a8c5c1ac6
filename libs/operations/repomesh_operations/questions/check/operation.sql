-- name: repos
select id, name from repos where org_id = $1 and state = 'active';

-- name: dismissals
select from_repo_id, to_repo_id, wrong_match
from dismissals join repos on repos.id = to_repo_id where org_id = $1;

-- name: edges
select edge.*, dependent.name as "from", target.name as "to"
from repo_dependencies edge
join repos dependent on dependent.id = from_repo_id
join repos target on target.id = to_repo_id
where edge.org_id = $1 and status = 'active';

-- name: schema_only
select id from unnest($1::uuid[]) as repo (id)
where not exists (
    select from provides
    where repo_id = repo.id and via in ('http', 'grpc', 'graphql')
      and traits::json ->> 'documented' is distinct from 'true'
) and not exists (
    select from questions
    where repo_id = repo.id and via in ('http', 'grpc', 'graphql') and role = 'production'
);
