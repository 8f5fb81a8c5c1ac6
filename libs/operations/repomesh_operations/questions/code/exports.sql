-- name: exports
-- A repo's exported symbols, with the other repos that use each or any of its members.
with used as (
    select distinct links.key, repos.name
    from links join repos on repos.id = from_repo_id
    where to_repo_id = $1 and from_repo_id <> $1 and starts_with(links.key, '__shared__')
)
select key, component, path, line, symbol, detail, traits,
       array(select name from used where used.key = provides.key order by name) as users
from provides
where repo_id = $1 and via = 'symbol' and symbol is not null
order by path, line, symbol;
