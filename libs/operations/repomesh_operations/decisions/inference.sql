-- name: expire
update inference_runs
set status = 'failed', finished_at = now(), cause = 'no inferrer finished it in time'
where repo_id = $1 and status = 'running' and requested_at < now() - make_interval(secs => $2);

-- name: start
insert into inference_runs (repo_id, requested_by) values ($1, $2)
on conflict do nothing
returning *;

-- name: runs
select * from inference_runs where repo_id = $1 order by requested_at desc offset $2 limit $3;

-- name: cancel
update inference_runs set status = 'failed', finished_at = now(), cause = 'cancelled by ' || $2
where repo_id = $1 and status = 'running'
returning true;
