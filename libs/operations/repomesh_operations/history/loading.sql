-- name: due
-- The repositories whose cursor is behind their last scan. With $2, also those read only in part.
select repos.id, read_at
from repos left join histories on repo_id = repos.id
where repos.id = any($1) and state = 'active' and repos.commit is not null
  and imported_from is null
  and (histories.commit is distinct from repos.commit or ($2 and is_partial));

-- name: read_at
select repo_id, read_at from histories where repo_id = any($1);

-- name: others
-- A folder's history is cheap. On a host it spends the rate limit, so only neighbours are read.
(
    select id from repos
    where org_id = $1 and id <> $2 and state = 'active' and local_path is not null
) union (
    select id from repos
    where org_id = $1 and id <> $2 and state = 'active' and local_path is null
      and exists (
          select from repo_dependencies
          where status = 'active'
            and (from_repo_id, to_repo_id) in ((repos.id, $2), ($2, repos.id))
      )
    order by name limit $3
);

-- name: unread
select name
from repos left join histories on repo_id = repos.id
where org_id = $1 and repos.id <> $2 and state = 'active' and repos.commit is not null
  and histories.commit is distinct from repos.commit
order by name;

-- name: sharing
select name, url, value
from histories join repos on repos.id = repo_id
where org_id = $1 and repo_id <> $2 and state = 'active' and tickets && $3
order by name;
