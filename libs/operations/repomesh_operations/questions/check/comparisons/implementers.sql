-- name: importers
-- The files that use a package of repo $1. $2 is what its symbols' keys start with.
select distinct uses.repo_id, path
from links
join questions on questions.id = links.question_id
join uses on uses.question_id = questions.id
join repos on repos.id = uses.repo_id
where to_repo_id = $1 and links.key >= $2 and links.key < $2 || chr(1114111)
  and certainty = 'certain' and state = 'active' and role in ('production', 'test')
order by 1, 2;
