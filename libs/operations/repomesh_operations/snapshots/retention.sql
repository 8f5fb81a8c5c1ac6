-- name: repos
select id from repos where org_id = $1;

-- name: drop_snapshots
with oldest as (
    select max(number) as number from snapshots
    where repo_id = $1 and created_at <= now() - $2::interval
), versions as (
    delete from file_versions where repo_id = $1 and until <= (select number from oldest)
), dropped as (
    delete from snapshots where repo_id = $1 and number < (select number from oldest) returning 1
)
select count(*) from dropped;

-- name: drop_values
-- A scan on its way may have stored them. Moving the generation makes it start again.
with dropped as (
    delete from file_values
    where repo_id = $1 and hash in (
        select hash from file_values where repo_id = $1
        except select value_hash from files where repo_id = $1
    )
    returning 1
), restarted as (
    update repos set generation = nextval('generations')
    where id = $1 and exists (select from dropped)
)
select count(*) from dropped;
