-- name: gone
select id from repos
where org_id = $1 and imported_from = $2 and state <> 'removed' and url <> all($3::text[]);
