-- Links as answers show them: with what people decided, and without those that they called wrong.
create view judged_links as
select links.*,
       dismissals.from_repo_id is not null as dismissed,
       certainty in ('possible', 'proposed') and edge.status is distinct from 'active' as possible
from links
left join dismissals using (from_repo_id, to_repo_id)
left join repo_dependencies edge
    on certainty = 'proposed'
    and (edge.from_repo_id, edge.to_repo_id, edge.kind, edge.source)
        = (links.from_repo_id, links.to_repo_id, links.kind, links.source)
where wrong_match is not true;
