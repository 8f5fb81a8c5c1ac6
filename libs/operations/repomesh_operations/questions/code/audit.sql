-- name: undeclared
-- Imports of another repo that no manifest or submodule of the importing repo declares.
select distinct on (consumer.name, provider.name)
       consumer.name as repo, provider.name as provider, questions.component, uses.path, uses.line,
       links.key, role
from links
join repos consumer on consumer.id = from_repo_id
join repos provider on provider.id = to_repo_id
join questions on questions.id = links.question_id and via = 'symbol'
join uses on uses.question_id = links.question_id
where consumer.org_id = $1 and ($2::uuid is null or consumer.id = $2)
  and certainty in ('certain', 'proposed') and from_repo_id <> to_repo_id
  and (from_repo_id, to_repo_id) not in (
      select from_repo_id, to_repo_id
      from links join questions on questions.id = links.question_id
      where via in ('package', 'submodule') and certainty <> 'inert'
  )
order by consumer.name, provider.name, role <> 'production', uses.path, uses.line, links.key;

-- name: not_linked
-- Required packages of other repos that export symbols, none of which the requirer is linked to.
select distinct on (consumer.name, questions.component, questions.key)
       consumer.id as repo_id, consumer.name as repo, provider.name as provider,
       questions.component, uses.path, uses.line, questions.key, scope
from links
join repos consumer on consumer.id = from_repo_id
join repos provider on provider.id = to_repo_id
join questions on questions.id = links.question_id and via = 'package' and scope <> 'build'
join uses on uses.question_id = links.question_id
where consumer.org_id = $1 and ($2::uuid is null or consumer.id = $2)
  and certainty = 'certain' and from_repo_id <> to_repo_id
  and (to_repo_id, coalesce(to_component, '')) in (
      select distinct repo_id, unnest(array[component, '']) from provides where via = 'symbol'
  )
  and not exists (
      select from links imported
      where (imported.from_repo_id, imported.to_repo_id) = (links.from_repo_id, links.to_repo_id)
        and starts_with(imported.key, '__shared__')
        and coalesce(links.to_component, imported.to_component) = imported.to_component
  )
order by consumer.name, questions.component, questions.key, uses.path, uses.line;

-- name: imports_by_name
-- Whether a repo imports from a package that is named in import paths, found there or not.
select exists (
    select from questions
    where repo_id = $1 and via = 'symbol'
      and (key = $2 or left(key, length($2) + 1) in ($2 || '#', $2 || '/', $2 || '.'))
);
