-- name: repos
select id, name from repos
where org_id = $1 and state = 'active' and ($2::uuid is null or id = $2)
  and (
      exists (
          select from provides
          where repo_id = repos.id and via in ('http', 'grpc', 'graphql', 'message', 'data')
      )
      or exists (select from questions where repo_id = repos.id and via = any($3::text[]))
  )
order by name;

-- name: unresolved
select repos.name as repo, component, path, line, symbol, via, questions.key, outcome, reason, traits,
       array(
           select distinct target.name || coalesce(':' || nullif(to_component, '.'), '')
           from links join repos target on target.id = to_repo_id
           where question_id = questions.id order by 1
       ) as candidates
from questions
join repos on repos.id = questions.repo_id
join uses on uses.question_id = questions.id
where org_id = $1 and state = 'active' and ($2::uuid is null or repos.id = $2)
  and via = any($3::text[]) and outcome = any($4::text[])
  -- The evaluator may read one line in several ways. One that links settles it.
  and not exists (
      select from uses same join questions other on other.id = same.question_id
      where (same.repo_id, same.path, same.line) = (uses.repo_id, uses.path, uses.line)
        and other.key = questions.key and other.outcome = 'linked'
  )
order by repos.name, path, line, questions.key, traits
offset $5 limit $6;
