-- name: repos
select id, name, changed_generation from repos
where org_id = $1 and state = 'active' and ($2::uuid[] is null or id = any($2))
order by name;
