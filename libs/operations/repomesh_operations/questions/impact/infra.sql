-- name: holds_code
select exists (select from files where repo_id = $1 and path = $2 and value_hash is not null);

-- name: is_offered
select exists (
    select from provides
    where repo_id = $1 and via in ('ci', 'terraform', 'helm', 'image')
      and (path = $2 or (component = $2 and via <> 'image'))
);

-- name: callers
-- The uses that reach the file or folder $2. Its own key is $3, and $4 has the folders above it.
with offered as (
    select * from provides
    where repo_id = $1 and (via in ('ci', 'terraform', 'helm', 'image', 'catalog') or key = $5)
), changed as (
    select key from offered
    where path = $2 or (starts_with(path, $2 || '/') and via <> 'image')
       -- All in a chart's folder is the chart; at the root, all that Helm renders.
       or (via = 'helm' and starts_with($2, component || '/'))
       or (via = 'helm' and path = 'Chart.yaml' and $2 ~ '^(templates/|crds/|values\.)')
       -- A Dockerfile changes the images that its component builds.
       or (via = 'image' and component in (
           select component from offered where key = $5 and path = $2
       ))
    union select $3
)
select repos.id as repo_id, repos.url, repos.name as repo, component, path, line, via, links.key,
       version, scope, dismissed, possible
from judged_links links
join questions on questions.id = links.question_id
join uses on uses.question_id = links.question_id
join repos on repos.id = links.from_repo_id
where links.to_repo_id = $1 and certainty <> 'inert'
  and links.key = any(array(select key from changed) || $4::text[])
  -- A folder below a Terraform module is another module.
  and (via <> 'terraform' or links.key <> all($4::text[]) or links.key in (select key from changed))
order by repos.name, path, line, links.key;
