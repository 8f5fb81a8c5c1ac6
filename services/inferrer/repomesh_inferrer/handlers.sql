-- name: is_running
select true from inference_runs where id = $1 and repo_id = $2 and status = 'running';

-- name: running
select org_id, repo_id, inference_runs.id as run_id
from inference_runs join repos on repos.id = repo_id
where status = 'running';
