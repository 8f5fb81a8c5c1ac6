-- name: repos
-- One with no code, route or topic needs no index.
select id, name, changed_generation + edits, edits,
       case when stored.generation = changed_generation + edits then true else not (
           exists (select from files where repo_id = repos.id and value_hash is not null offset 0)
           or exists (
               select from provides
               where repo_id = repos.id and via in ('http', 'grpc', 'graphql', 'message', 'data')
               offset 0
           )
           or exists (select from questions where repo_id = repos.id and via = 'message' offset 0)
       ) end,
       digest,
       case when stored.generation = changed_generation + edits then stored.files else 0 end
from repos left join lateral (
    -- A probe even by a plan that was made while the table was empty.
    select generation, digest, files from search_indexes where repo_id = id and version = $3 offset 0
) stored on true
where org_id = $1 and state = 'active' and ($2::uuid[] is null or id = any($2))
order by name;

-- name: load
select repo_id, value from search_indexes
where repo_id = any($1::uuid[]) and ($2::bigint[] is null or terms && $2);

-- name: save
-- Not if the repo has changed since, and may be removed.
insert into search_indexes
select $1, $2, $3, $4, $5, $6, $7 from repos where id = $1 and changed_generation + edits = $2
on conflict (repo_id) do update
set generation = $2, version = $3, digest = $4, files = $5, terms = $6, value = $7;

-- name: renew
update search_indexes set generation = $2
where repo_id = $1 and generation < $2 and version = $3 and digest = $4;
