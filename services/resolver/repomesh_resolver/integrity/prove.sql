-- name: links
-- Declared dependencies of production code first: their proofs are the plainest.
select questions.*, repos.url, repos.name, links.key as link_key
from links
join questions on questions.id = question_id
join repos on repos.id = questions.repo_id
where from_repo_id = $1 and to_repo_id = $2 and certainty = 'certain'
  and ($3::text is null or via = $3)
order by role <> 'production', source <> 'manifest', via, links.key, questions.key, component
limit 200;
