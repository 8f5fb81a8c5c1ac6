-- name: known_ids
select host_id from hosted_repos where org_id = $1 and host = $2 and host_id = any($3::bigint[]);

-- name: by_id
select repos.*, hosted.state as host_state
from hosted_repos hosted join repos on repos.id = repo_id
where hosted.org_id = $1 and host = $2 and host_id = $3;

-- name: by_url
select repos.*, hosted.state as host_state
from repos left join hosted_repos hosted on repos.id = repo_id
where repos.org_id = $1 and url = $2;

-- name: taken
select exists (
    select from repos
    where org_id = $1 and name = $2 and state <> 'removed' and id is distinct from $3
);

-- name: add
insert into repos (org_id, team_id, name, url, description) values ($1, $2, $3, $4, $5) returning *;

-- name: remember
insert into hosted_repos (org_id, host, host_id, repo_id, state) values ($1, $2, $3, $4, $5)
on conflict (repo_id) do update
set host = excluded.host, host_id = excluded.host_id, state = excluded.state
where hosted_repos is distinct from excluded;

-- name: set_state
-- A name is given to one that was removed. It comes back as the host's, wherever it was read before.
update repos
set state = $2, name = coalesce($3, name), registry_pending = true,
    local_path = case when $3 is null then local_path end
where id = $1;

-- name: rename
-- A URL that `vacate` made up was never the repo's.
update repos
set url = $2, name = $3, clone_url = null, registry_pending = true,
    former_urls = case when url like '%~%' then former_urls else former_urls || url end
where id = $1;

-- name: vacate
-- Its URL is another's now. One that the host knows gets its own from the host again; any other
-- was a second registration of the repo that is moving in.
update repos
set url = url || '~' || left(id::text, 8), name = name || '~' || left(id::text, 8),
    registry_pending = true,
    state = case when id in (select repo_id from hosted_repos) then state else 'removed' end
where id = $1;

-- name: release_former
update repos set former_urls = array_remove(former_urls, $2), registry_pending = true
where org_id = $1 and $2 = any(former_urls)
returning id;
