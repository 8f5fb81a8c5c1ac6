-- name: set_state
update repos set state = $2, registry_pending = true where id = $1;
