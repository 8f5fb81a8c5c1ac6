-- The repos that an active edge joins with the consent of both their teams, in both orders.
create view agreed_pairs as
select pair.repo_id, pair.other_id
from repo_dependencies edge
join repos dependent on dependent.id = edge.from_repo_id
join repos target on target.id = edge.to_repo_id
cross join lateral (values (dependent.id, target.id), (target.id, dependent.id))
    as pair (repo_id, other_id)
where edge.status = 'active' and array[dependent.team_id, target.team_id] <@ array(
    select team_id from consents
    where (from_repo_id, to_repo_id, kind, source)
        = (edge.from_repo_id, edge.to_repo_id, edge.kind, edge.source)
);
