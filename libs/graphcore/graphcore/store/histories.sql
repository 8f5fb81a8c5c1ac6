-- name: load
select commit, value, failure from histories where repo_id = $1;

-- name: save
-- The lock keeps a removal from slipping in between the test and the insert.
insert into histories (repo_id, commit, value, tickets, is_partial)
select id, $3, $4, $5, $6 from repos where id = $1 and state <> 'removed' for share
on conflict (repo_id) do update
set commit = $3, value = $4, tickets = $5, is_partial = $6, failure = null,
    read_at = clock_timestamp()
where histories.commit is not distinct from $2;

-- name: fail
insert into histories (repo_id, value, failure)
select id, $3, $4 from repos where id = $1 and state <> 'removed' for share
on conflict (repo_id) do update set failure = $4, read_at = clock_timestamp()
where histories.commit is not distinct from $2;
