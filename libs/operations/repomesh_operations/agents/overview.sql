-- name: packages
select distinct key from provides
where repo_id = $1 and via = 'package' and coalesce(traits::json ->> 'alias', 'false') <> 'true'
order by key;
