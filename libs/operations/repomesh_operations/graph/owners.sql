-- name: rules
-- The team $4 holds the repos that nobody has assigned. Deeper files come later, and so win.
select repos.name, coalesce(codeowners_handle, nullif(teams.name, $4)) as team, key, detail
from repos
join teams on teams.id = repos.team_id
left join provides on provides.repo_id = repos.id and key = any($3::text[])
where repos.org_id = $1 and repos.name = any($2::text[]) and state <> 'removed'
order by cardinality(string_to_array(path, '/')), path;
