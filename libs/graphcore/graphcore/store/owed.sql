-- name: owe
insert into owed_scans (repo_id, correlation_id, due_at)
select unnest($1::uuid[]), $2, now() + make_interval(secs => $3)
on conflict (repo_id) do update
set ticket = excluded.ticket, correlation_id = excluded.correlation_id, attempts = 0,
    due_at = excluded.due_at;

-- name: ticket
select ticket from owed_scans where repo_id = $1;

-- name: settle
delete from owed_scans where repo_id = $1 and ticket = $2;

-- name: try_again
insert into owed_scans (repo_id, correlation_id, due_at)
values ($1, $2, now() + make_interval(secs => coalesce($3::float8, $4::float8)))
on conflict (repo_id) do update set due_at = excluded.due_at where $3 is not null;

-- name: overdue
update owed_scans
set attempts = attempts + 1,
    due_at = now() + make_interval(secs => least($1 * 2 ^ least(attempts + 1, 20), $2::float8))
from repos
where repos.id = repo_id
  and repo_id in (select repo_id from owed_scans where due_at <= now() for update skip locked)
returning org_id, repo_id, correlation_id;
