-- name: repo
select * from repos
where org_id = $1 and state <> 'removed' and (name = $2 or id = $3 or url = $4)
order by name = $2 desc
limit 1;

-- name: names
select name from repos where org_id = $1 and state <> 'removed';
