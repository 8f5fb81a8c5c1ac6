-- name: behind
with behind as (
    select id, org_id is null as is_new
    from organisations left join relay_cursors on org_id = id
    where outbox_number > coalesce(number, 0)
), added as (
    insert into relay_cursors (org_id) select id from behind where is_new on conflict do nothing
)
select id from behind;

-- name: take
select number from relay_cursors where org_id = $1 for update skip locked;

-- name: advance
update relay_cursors set number = $2 where org_id = $1;
