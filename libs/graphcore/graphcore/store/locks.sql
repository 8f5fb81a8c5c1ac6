-- name: lock
select pg_advisory_xact_lock(hashtextextended($1::uuid::text, 0));

-- name: mark_changed
with organisation as (
    update organisations set generation = nextval('generations') where id = $1 returning generation
)
update repos set changed_generation = organisation.generation
from organisation
where repos.id = any($2::uuid[]);
