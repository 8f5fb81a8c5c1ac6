-- name: between
-- The surest first, so that of two edges that would form a cycle the weaker is dropped.
select from_repo_id, to_repo_id
from repo_dependencies
join repos dependent on dependent.id = from_repo_id
join repos target on target.id = to_repo_id
where from_repo_id = any($1::uuid[]) and to_repo_id = any($1) and status = 'active'
group by from_repo_id, to_repo_id, dependent.name, target.name
order by max(confidence) desc, bool_and(kind = 'build'), dependent.name, target.name;
