-- name: values
select hash, value from file_values where repo_id = $1;
