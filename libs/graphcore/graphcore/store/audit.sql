-- name: append
insert into audit_log (org_id, actor, action, subject, detail, reason, repo_ids)
values ($1, $2, $3, $4, $5, $6, $7);
