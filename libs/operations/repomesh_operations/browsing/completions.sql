-- name: matching
-- Up to $3 of each sort whose name holds all the patterns $2, the shortest first.
(
    select 'repo' as sort, name as repo, name as key, null as path from repos
    where org_id = $1 and state = 'active' and name ilike all($2::text[])
    order by length(name), name limit $3
)
union all
(
    select via, name, key, null from provides join repos on repos.id = repo_id
    where org_id = $1 and state = 'active' and via in ('http', 'grpc', 'graphql', 'message', 'data')
      and name || ' ' || via || ' ' || key ilike all($2)
    group by via, name, key
    order by length(key), key, name limit $3
)
union all
(
    select via, name, symbol, path from provides join repos on repos.id = repo_id
    where org_id = $1 and state = 'active' and via = 'symbol' and symbol <> ''
      and name || ' ' || key ilike all($2)
    group by via, name, symbol, path
    order by not symbol ilike any($2), length(symbol), symbol, name, path limit $3
);
