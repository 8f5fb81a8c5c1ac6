-- name: offers
-- $2 holds the names to find anywhere in organisation $1; $3 and $4 those to find in one repo.
with found as (
    select $1::uuid as scope, key as name, repo_id, via, key, component, traits
    from provides where key = any($2::text[])
    union all
    select $1::uuid, bucket, repo_id, via, key, component, traits
    from buckets where bucket = any($2::text[])
    union all
    select repo_id, key, repo_id, via, key, component, traits
    from unnest($3::uuid[], $4::text[]) as wanted (repo_id, key) join provides using (repo_id, key)
    union all
    select repo_id, bucket, repo_id, via, key, component, traits
    from unnest($3::uuid[], $4::text[]) as wanted (repo_id, bucket)
    join buckets using (repo_id, bucket)
)
select scope, found.name, repos.id, repos.url, repos.name, via, key, component, traits
from found join repos on repos.id = found.repo_id
where repos.org_id = $1 and repos.state = 'active';
