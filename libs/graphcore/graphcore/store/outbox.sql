-- name: names
select id, name from repos where id = any($1::uuid[]);

-- name: reserve
-- Take the next numbers and return the first. Readers are woken at commit.
update organisations set outbox_number = outbox_number + $2 where id = $1
returning outbox_number - $2 + 1, pg_notify($3, id::text);

-- name: newest
select outbox_number from organisations where id = $1;

-- name: page
select number, event from outbox where org_id = $1 and number > $2 order by number limit $3;

-- name: edges
select id, from_repo_id, to_repo_id, kind, source, status, confidence
from repo_dependencies
where org_id = $1 and to_repo_id is not null
order by id;
