-- name: tree
select commit, value from hosted_trees where repo_id = $1;

-- name: text
select value from source_texts where repo_id = $1 and blob_id = $2;

-- name: save_tree
insert into hosted_trees (repo_id, commit, value) values ($1, $2, $3)
on conflict (repo_id) do update set commit = excluded.commit, value = excluded.value;

-- name: drop_other_texts
delete from source_texts
where repo_id = $1
  and not exists (select from unnest($2::text[]) as kept (id) where kept.id = blob_id);

-- name: save_texts
insert into source_texts (repo_id, blob_id, value)
select $1, * from unnest($2::text[], $3::bytea[])
on conflict do nothing;
