-- name: generation
select generation from organisations where id = $1;
