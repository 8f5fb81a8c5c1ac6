-- name: consumers
-- The uses that are linked to what some symbols provide. An empty name stands for the file.
select wanted.path as to_path, wanted.name as to_name, uses.repo_id, uses.path, uses.line,
       coalesce(uses.symbol, '') as name, questions.via, questions.key as asked_key, links.key,
       questions.role, dismissed, possible,
       provides.traits,
       array(
           select array[rival.path, coalesce(rival.symbol, '')] from provides rival
           where (rival.key, rival.repo_id, rival.component) = (provides.key, $1, provides.component)
       ) as rivals
from unnest($2::text[], $3::text[]) as wanted (path, name)
join provides on provides.repo_id = $1 and provides.path = wanted.path collate "C"
    and coalesce(provides.symbol, '') = wanted.name
join judged_links links on links.to_repo_id = $1 and links.key = provides.key
    and coalesce(to_component, provides.component) = provides.component
join questions on questions.id = links.question_id and questions.via = provides.via
join uses on uses.question_id = links.question_id
where questions.via = 'symbol'
   or certainty <> 'inert' and questions.via not in ('http', 'grpc', 'graphql', 'message', 'data')
order by uses.repo_id, uses.path, uses.line, links.key;

-- name: linked
-- The places of a repo that any link leads to.
select distinct repo_id, path, coalesce(symbol, '') from provides
where repo_id = $1 and key in (select key from links where to_repo_id = $1);

-- name: definitions
-- What the symbol uses in some files are linked to. A definition comes before a re-export of it.
select uses.path, questions.key as asked_key, provides.repo_id, provides.path as to_path,
       coalesce(provides.symbol, '') as to_name, links.key, certainty = 'possible' as possible
from (
    select distinct path, question_id from uses where repo_id = $1 and path = any($2::text[])
) uses
join questions on questions.id = uses.question_id and questions.via = 'symbol'
join links on links.question_id = questions.id
join provides on (provides.repo_id, provides.key) = (links.to_repo_id, links.key)
    and coalesce(to_component, provides.component) = provides.component
order by provides.symbol is null, provides.path, provides.line;

-- name: versions
-- What each component of a repo asks for, of the packages that another repo publishes.
select distinct on (questions.component, links.key) questions.component, links.key, uses.version
from links
join questions on questions.id = links.question_id and via = 'package'
join uses on uses.question_id = links.question_id
where from_repo_id = $1 and to_repo_id = $2 and uses.version is not null
order by questions.component, links.key, scope <> 'runtime', uses.path, uses.line;
