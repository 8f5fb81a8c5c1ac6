-- A topic's name as its holes were filled, by which people ask for it. The key keeps the holes.
alter table links add column name text collate "C";
create index links_by_name on links (name) where name is not null;

create index provides_services on provides (repo_id, via)
    where via in ('http', 'grpc', 'graphql', 'message', 'data');
