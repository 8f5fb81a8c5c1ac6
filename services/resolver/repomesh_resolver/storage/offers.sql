-- name: offers
-- $2 holds the names to find anywhere in organisation $1; $3 and $4 those to find in one repo.
-- Each `offset 0` keeps a subquery an index probe, whatever the statistics say.
with found as materialized (
    select $1::uuid as scope, name, offer.*
    from unnest($2::text[]) as name, lateral (
        select repo_id, path, via, key, component, traits from provides where key = name
        union all
        select repo_id, path, via, key, component, traits from buckets where bucket = name
        offset 0
    ) offer
    union all
    select scope, name, offer.*
    from unnest($3::uuid[], $4::text[]) as wanted (scope, name), lateral (
        select repo_id, path, via, key, component, traits from provides
        where key = name and repo_id = scope
        union all
        select repo_id, path, via, key, component, traits from buckets
        where bucket = name and repo_id = scope
        offset 0
    ) offer
)
select scope, found.name, repo_id, path, repo.url, repo.name, via, key, component, traits
from found, lateral (select * from repos where id = found.repo_id offset 0) repo
where repo.org_id = $1 and repo.state = 'active';
