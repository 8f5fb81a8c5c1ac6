-- name: published
select distinct on (via, key) via, key, path, line, version
from provides
where repo_id = $1 and via in ('package', 'image', 'helm', 'terraform') and path <> ''
order by via, key, path, line;

-- name: has_components
select exists (
    select from links join questions on questions.id = question_id
    where from_repo_id = $1 and component <> $2
    union all
    select from links where to_repo_id = $1 and to_component <> $2
);
