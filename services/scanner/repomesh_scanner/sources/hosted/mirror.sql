-- name: removed
select id from repos where state = 'removed';
