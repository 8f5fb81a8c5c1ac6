-- name: add_organisation
insert into organisations (name) values ($1)
on conflict (name) do update set name = excluded.name
returning id;

-- name: repos
select id, name, url, former_urls, local_path, state from repos
where org_id = $1 order by state <> 'removed';

-- name: save
insert into repos (org_id, team_id, id, name, url, local_path)
values ($1, $2, coalesce($3, gen_random_uuid()), $4, $5, $6)
on conflict (id) do update
set name = excluded.name, url = excluded.url, local_path = excluded.local_path,
    imported_from = null,
    state = case repos.state when 'removed' then 'active' else repos.state end,
    registry_pending = true
returning id, name, url, former_urls, local_path, state;

-- name: in_folder
select name from repos where org_id = $1 and local_path = $2 and state <> 'removed';
