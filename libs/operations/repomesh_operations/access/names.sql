-- name: team
select id, name from teams where org_id = $1 and $2 in (name, id::text)
order by name = $2 limit 1;

-- name: member
select id, name from members where org_id = $1 and $2 in (name, id::text)
order by name = $2 limit 1;
