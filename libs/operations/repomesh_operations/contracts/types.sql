-- name: exports
-- What stands under each of some symbol keys, unless several repos provide it.
select distinct on (key) key, repo_id, path, symbol, traits
from provides join repos on repos.id = repo_id
where org_id = $1 and state = 'active' and key = any($2::text[]) and not exists (
    select from provides other join repos rival on rival.id = other.repo_id
    where other.key = provides.key and rival.id <> repos.id
      and rival.org_id = $1 and rival.state = 'active'
)
order by key, symbol is null, path, line;
