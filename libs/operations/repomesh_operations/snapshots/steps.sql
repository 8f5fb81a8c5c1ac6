-- name: versions
-- Those that came or went after snapshot $2, up to and including $3.
select since, until, record from file_versions
where repo_id = $1 and ((since > $2 and since <= $3) or (until > $2 and until <= $3));
