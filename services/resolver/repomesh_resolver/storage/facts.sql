-- name: drop_files
delete from files where repo_id = $1 and path = any($2::text[]) returning value_hash;

-- name: keep_facts
insert into files (repo_id, path, problem, stale) values ($1, $2, $3, $4)
on conflict (repo_id, path) do update set problem = excluded.problem, stale = excluded.stale;

-- name: drop_values
-- Two files with the same content can share a value.
delete from file_values
where repo_id = $1 and hash in (
    select unnest($2::bytea[]) except select value_hash from files where repo_id = $1
);

-- name: drop_offers
with keyed as (
    delete from provides where repo_id = $1 and path = any($2::text[])
    returning key as name, via, key, component, traits
), filed as (
    delete from buckets where repo_id = $1 and path = any($2::text[])
    returning bucket as name, via, key, component, traits
)
select * from keyed union all select * from filed;

-- name: drop_uses
delete from uses where repo_id = $1 and path = any($2::text[]) returning question_id;

-- name: paths
select path from files where repo_id = $1;

-- name: names
select key from provides where repo_id = $1 union select bucket from buckets where repo_id = $1;
