-- name: components
-- The components that a manifest publishes, or requires packages for.
select component from provides where repo_id = $1 and path = $2 and via = 'package'
union
select component from questions join uses on uses.question_id = questions.id
where questions.repo_id = $1 and path = $2 and via = 'package'
order by 1;

-- name: components_in_folder
select distinct component from provides
where repo_id = $1 and starts_with(component || '/', $2 || '/')
order by 1;
