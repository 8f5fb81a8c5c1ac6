-- name: evidence
-- Up to $2 places for each via of each edge, with its number in $1. The rest is an `Evidence`.
select number, total, via, key, repo, path, line, version, component, symbol, scope, environments,
       resolver
from (
    select number, via, links.key, repos.name as repo, path, line, version, component, symbol,
           scope, environments, presumed_by as resolver,
           count(*) over (partition by number) as total,
           row_number() over (
               partition by number, via
               order by role <> 'production', path, line, links.key, environments
           ) as position
    from unnest($1::uuid[]) with ordinality as wanted (id, number)
    join repo_dependencies edge using (id)
    join repos on repos.id = edge.from_repo_id
    join links using (from_repo_id, to_repo_id, kind, source)
    join questions on questions.id = links.question_id
    join uses on uses.question_id = links.question_id
    where certainty in ('certain', 'proposed')
      and ($3::text is null or environments = '{}' or $3 = any(environments))
) places
where position <= $2
order by number, via, position;

-- name: matching
-- It begins the two queries after it.
with matching as not materialized (
    select * from repo_dependencies edge
    where org_id = $1 and to_repo_id is not null
      and ($2::text is null or status = $2) and ($3::text is null or kind = $3)
      and ($4::text is null or source <> 'static' or exists (
          select from links
          where (links.from_repo_id, links.to_repo_id, links.kind, links.source)
                  = (edge.from_repo_id, edge.to_repo_id, edge.kind, edge.source)
            and certainty in ('certain', 'proposed')
            and (environments = '{}' or $4 = any(environments))
      ))
)

-- name: counts
select id, edges
from (select from_repo_id as id, count(*) as edges from matching group by 1) counted
join repos using (id)
order by name, id;

-- name: page
-- Among the edges of the repos $5, which are in the order of `counts`.
select edge.id, dependent.name as "from", target.name as "to", kind, source, status, confidence
from unnest($5::uuid[]) with ordinality as wanted (id, position)
join repos dependent using (id)
join matching edge on from_repo_id = wanted.id
join repos target on target.id = to_repo_id
order by position, target.name, kind, source
offset $6 limit $7;

-- name: of_repo
select edge.*, dependent.name as "from", target.name as "to"
from repo_dependencies edge
join repos dependent on dependent.id = from_repo_id
join repos target on target.id = to_repo_id
where to_repo_id is not null and (from_repo_id = $1 or to_repo_id = $1)
order by dependent.name, target.name, kind, source;
