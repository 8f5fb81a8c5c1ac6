-- name: stored
select id, from_repo_id, to_repo_id, kind, source, status, confidence
from unnest($1::uuid[], $2::uuid[]) as pair (from_repo_id, to_repo_id)
join repo_dependencies using (from_repo_id, to_repo_id);

-- name: grounds
-- What speaks for and against each edge that the pairs could have.
with pair as (
    select * from unnest($1::uuid[], $2::uuid[]) as pair (from_repo_id, to_repo_id)
    where from_repo_id <> to_repo_id
), stated as (
    select from_repo_id, to_repo_id, kind, source,
           bool_or(certainty = 'certain') as established,
           max(case when certainty <> 'certain' then $3::float8
                    when presumed_by is not null then $4::float8 else 1 end) as confidence
    from pair join links using (from_repo_id, to_repo_id)
    where certainty in ('certain', 'proposed')
    group by from_repo_id, to_repo_id, kind, source
    union all
    select from_repo_id, to_repo_id, kind, source, promoted, confidence
    from pair join claims using (from_repo_id, to_repo_id)
)
select stated.*,
       array[dependent.team_id, target.team_id] <@ array(
           select team_id from consents
           where (from_repo_id, to_repo_id, kind, source)
               = (stated.from_repo_id, stated.to_repo_id, stated.kind, stated.source)
       ) as agreed,
       exists (
           select from dismissals
           where (from_repo_id, to_repo_id) = (stated.from_repo_id, stated.to_repo_id)
       ) as dismissed
from stated
join repos dependent on dependent.id = stated.from_repo_id and dependent.state = 'active'
join repos target on target.id = stated.to_repo_id and target.state = 'active';

-- name: delete
delete from repo_dependencies where id = any($1::uuid[]);

-- name: pairs_of
select from_repo_id, to_repo_id from repo_dependencies
where to_repo_id is not null and (from_repo_id = $1 or to_repo_id = $1)
union
select from_repo_id, to_repo_id from claims where from_repo_id = $1 or to_repo_id = $1;
