-- name: described
-- What a proto file, a schema or an API description says that some service serves.
select traits::json ->> 'key' from provides
where repo_id = $1 and path = $2 and via = 'declaration' and traits::json ->> 'type' = 'described'
order by line;
