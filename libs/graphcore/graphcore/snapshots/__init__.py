"""Snapshots of a repository's facts, and the proofs that can be cut from them."""
