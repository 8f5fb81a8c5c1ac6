-- name: list
select id, topic, left(event, 2000) as event, cause, created_at from dead_letters
where (org_id = $1 or $2 and not exists (select from organisations where id = org_id))
order by id offset $3 limit $4;

-- name: events
select id, topic, event from dead_letters
where (org_id = $1 or $2 and not exists (select from organisations where id = org_id))
  and ($3::bigint[] is null or id = any($3))
order by id;

-- name: delete
delete from dead_letters
where (org_id = $1 or $2 and not exists (select from organisations where id = org_id))
  and id = any($3::bigint[])
returning id;
