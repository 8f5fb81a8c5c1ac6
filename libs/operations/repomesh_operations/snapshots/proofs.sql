-- name: is_used
select exists (select from links where from_repo_id = $1 and key = $2)
    or exists (select from questions where repo_id = $1 and key = $2);
