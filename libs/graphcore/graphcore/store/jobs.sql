-- name: submit
-- A caller that was killed leaves its row behind.
with abandoned as (
    delete from jobs where created_at < now() - interval '1 hour'
)
insert into jobs (id, org_id, request) values ($1, $2, $3);

-- name: request
select request from jobs where id = $1 and org_id = $2 and result is null and failure is null;

-- name: finish
update jobs set result = $2, failure = $3, request = '' where id = $1;

-- name: outcome
select result, failure from jobs where id = $1 and (result is not null or failure is not null);

-- name: forget
delete from jobs where id = $1;
