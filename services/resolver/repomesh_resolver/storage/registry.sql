-- name: team_handle
select codeowners_handle from teams where id = $1;
