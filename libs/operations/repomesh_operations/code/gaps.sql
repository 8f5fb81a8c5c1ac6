-- name: dependents
-- The repositories whose code can call that of $2, less those in $3.
select id from repos
where org_id = $1 and state = 'active' and id <> all($3::uuid[]) and exists (
    select from repo_dependencies
    where from_repo_id = repos.id and to_repo_id = any($2::uuid[])
      and kind = 'code' and status = 'active'
)
order by name;
