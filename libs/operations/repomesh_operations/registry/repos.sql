-- name: by_url
select * from repos where org_id = $1 and (url = $2 or $2 = any(former_urls))
order by url = $2 desc limit 1;

-- name: is_taken
select exists (
    select from repos where org_id = $1 and state <> 'removed' and $2 in (name, id::text)
);

-- name: onboard
insert into repos (org_id, team_id, url, name, clone_url, description, package_names)
values ($1, $2, $3, $4, $5, coalesce($6, ''), coalesce($7, '{}'::text[]))
on conflict (org_id, url) do update
set name = $4, clone_url = $5, description = coalesce($6, repos.description),
    package_names = coalesce($7, repos.package_names), state = 'active', registry_pending = true,
    local_path = null
returning id;

-- name: edit
update repos
set state = $2, name = coalesce($3, name), description = coalesce($4, description),
    package_names = coalesce($5, package_names), registry_pending = true
where id = $1;

-- name: move
-- A promotion was the old team's own consent.
with voided as (
    delete from consents where $1 in (from_repo_id, to_repo_id)
), demoted as (
    update claims set promoted = false where $1 in (from_repo_id, to_repo_id)
)
update repos set team_id = $2, registry_pending = true where id = $1;
