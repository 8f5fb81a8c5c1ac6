-- name: parts
-- The entries of those with the prefixes $3 only.
select prefix, size, root, case when prefix = any($3::integer[]) then entries else '' end
from tree_parts where repo_id = $1 and tree = $2;

-- name: save
insert into tree_parts values ($1, $2, $3, $4, $5, $6)
on conflict (repo_id, tree, prefix)
do update set size = excluded.size, root = excluded.root, entries = excluded.entries;

-- name: forget
delete from tree_parts where repo_id = $1;
