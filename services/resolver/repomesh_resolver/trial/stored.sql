-- name: repos
select id, url, name, generation from repos
where org_id = $1 and id = any($2::uuid[]) and state = 'active';

-- name: provides_in
select repo_id, path, line, via, key, component, symbol, version, traits, detail
from provides where repo_id = $1 and path = any($2::text[]);

-- name: buckets_in
select path, via, key, component, traits, bucket
from buckets where repo_id = $1 and path = any($2::text[]);

-- name: provides_of
select provides.repo_id, path, line, via, provides.key, component, symbol, version, traits, detail
from unnest($1::uuid[], $2::text[]) as wanted (repo_id, key)
join provides on provides.key = wanted.key collate "C" and provides.repo_id = wanted.repo_id;

-- name: uses_in
select uses.repo_id, path, line, via, key, component, symbol, version, scope, role, traits, detail
from uses join questions on questions.id = question_id
where uses.repo_id = $1 and path = any($2::text[]);

-- name: uses_of
select uses.repo_id, path, line, via, key, component, symbol, version, scope, role, traits, detail
from uses join questions on questions.id = question_id
where question_id = any($1::uuid[]);

-- name: requirements
select uses.repo_id, path, line, via, questions.key, component, symbol, version, scope, role,
       traits, detail
from unnest($1::uuid[], $2::text[]) as wanted (repo_id, key)
join questions on questions.key = wanted.key collate "C" and questions.repo_id = wanted.repo_id
join uses on uses.question_id = questions.id;

-- name: linked_to
-- The questions that are linked to one of the keys $3 in a repo of $2, or anywhere to one of $4.
-- Any wildcard call to a repo of $5 is among them too.
select questions.*, repos.url, repos.name
from questions join repos on repos.id = questions.repo_id
where repos.org_id = $1 and repos.state = 'active' and questions.id in (
    select question_id
    from unnest($2::uuid[], $3::text[]) as wanted (repo_id, key)
    join links on to_repo_id = wanted.repo_id and links.key = wanted.key collate "C"
    union all
    select question_id from repos target join links on to_repo_id = target.id
    where target.org_id = $1 and links.key = any($4::text[])
    union all
    select id from questions where key = any($4::text[])
    union all
    select question_id from links where to_repo_id = any($5::uuid[]) and key like '%/**%'
);

-- name: edges
-- The edges that the questions $1 make, and whether any other question makes them too.
with made as (
    select distinct from_repo_id, to_repo_id, kind, source
    from links where question_id = any($1::uuid[]) and certainty = 'certain'
    union
    select * from unnest($2::uuid[], $3::uuid[], $4::text[], $5::text[])
)
select *, exists (
    select from links
    where (from_repo_id, to_repo_id, kind, source)
        = (made.from_repo_id, made.to_repo_id, made.kind, made.source)
      and certainty = 'certain' and question_id not in (select unnest($1::uuid[]))
) as holds_anyway
from made where from_repo_id <> to_repo_id;

-- name: heirs_in
select repo_id, path, line, via, key, component, symbol, version, traits, detail
from provides where repo_id = any($1::uuid[]) and via = 'symbol' and traits like '%"inherits"%';
