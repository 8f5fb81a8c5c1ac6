"""Questions about snapshots: roots, proofs, history and the health of the store."""
