-- Every answer lists these among its gaps.
create index repos_with_gaps on repos (org_id, name) where failure is not null or scanned_at is null;
