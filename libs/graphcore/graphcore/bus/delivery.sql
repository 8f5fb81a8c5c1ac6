-- name: keep_dead_letter
insert into dead_letters (org_id, topic, event, cause) values ($1, $2, $3, $4);
