-- name: concerned
select repos.id, url, repos.state, host_id
from repos left join hosted_repos on repo_id = repos.id
where repos.id in (
    select repo_id from hosted_repos where org_id = $1 and host = $2 and host_id = $3
    union
    select id from repos where org_id = $1 and url = $4
);

-- name: is_onboarded
select exists (select from hosted_owners where org_id = $1 and starts_with($2, url || '/'));
