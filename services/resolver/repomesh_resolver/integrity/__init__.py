"""Prove links, verify proofs, and check the store against its own snapshots."""
