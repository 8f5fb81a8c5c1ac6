-- The repos that an active edge joins with the consent of both their teams, in both orders.
-- As a union, a condition on either column reaches the edges' indexes.
create view agreed_pairs as
with agreed as not materialized (
    select from_repo_id, to_repo_id
    from repo_dependencies edge
    join repos dependent on dependent.id = edge.from_repo_id
    join repos target on target.id = edge.to_repo_id
    join consents asking using (from_repo_id, to_repo_id, kind, source)
    join consents giving using (from_repo_id, to_repo_id, kind, source)
    where edge.status = 'active'
      and asking.team_id = dependent.team_id and giving.team_id = target.team_id
)
select from_repo_id as repo_id, to_repo_id as other_id from agreed
union all
select to_repo_id, from_repo_id from agreed;

create index consents_by_target on consents (to_repo_id);
