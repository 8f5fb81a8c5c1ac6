-- name: candidates
-- For names that may come from any of several namespaces: which, in each file.
select distinct uses.repo_id, path, key, traits
from questions
join repos on repos.id = questions.repo_id
join uses on uses.question_id = questions.id
where org_id = $1 and via = 'symbol' and strpos(key, '__*') > 0 and strpos(key, $2) > 0;
